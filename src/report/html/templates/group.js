// Shows two occurrences of the group, and marks the runs of words that both have.
const { minRunSize, tokens, texts, occurrences, labels } = readPageData();

/** The shortest run of at least `minRunSize` that starts at each word, as `[start, end, key]`. */
function* iterateShingles(words) {
  for (let start = 0, end = 0, size = 0; start < words.length; size -= words[start++].size) {
    while (end < words.length && size < minRunSize) size += words[end++].size;
    if (size < minRunSize) return;
    yield [start, end, words.slice(start, end).map((word) => word.key).join()];
  }
}

/** For each of `words`, 1 if a shingle of `otherWords` covers it. */
function findSharedWords(words, otherWords) {
  const otherKeys = new Set(iterateShingles(otherWords).map(([, , key]) => key));
  const isShared = new Uint8Array(words.length);
  for (const [start, end, key] of iterateShingles(words)) {
    if (otherKeys.has(key)) isShared.fill(1, start, end);
  }
  return isShared;
}

function renderSide(article, occurrenceIndex, words, isShared) {
  const [, direction] = occurrences[occurrenceIndex];
  const runs = [{ isMarked: false, text: "" }];
  const appendText = (text, isMarked) => {
    if (runs.at(-1).isMarked === isMarked) runs.at(-1).text += text;
    else runs.push({ isMarked, text });
  };
  let sharedSize = 0;
  let totalSize = 0;
  words.forEach(({ gap, text, size }, index) => {
    appendText(gap, Boolean(isShared[index] && isShared[index - 1]));
    appendText(text, Boolean(isShared[index]));
    sharedSize += size * isShared[index];
    totalSize += size;
  });
  const blockquote = createElement("blockquote", { dir: direction, lang: "" });
  for (const { isMarked, text } of runs) blockquote.append(isMarked ? createElement("mark", { textContent: text }) : text);
  article.querySelector("blockquote").replaceWith(blockquote);
  article.querySelector("bdi").textContent = labels[occurrenceIndex];
  // Rounding down keeps "100%" for a text whose words are all shared.
  article.querySelector("small").textContent = `${Math.floor((100 * sharedSize) / (totalSize || 1))}% marked`;
}

function renderComparison(selection) {
  const sides = selection.map((index) =>
    texts[occurrences[index][0]].map((token) => {
      const [gap, text, key, size] = tokens[token];
      return { gap, text, key, size };
    }),
  );
  document.querySelectorAll("#texts article").forEach((article, side) => {
    renderSide(article, selection[side], sides[side], findSharedWords(sides[side], sides[1 - side]));
  });
}

initializePickers(labels, [0, Math.min(1, occurrences.length - 1)], renderComparison);
