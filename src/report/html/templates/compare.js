// Finds the pages that show two documents of the overview side by side.
const [documents, pairs, groups] = readPageData();

function createLinkParagraph(description, href, linkText) {
  const paragraph = createElement("p", { textContent: `${description} ` });
  paragraph.append(createElement("a", { href, textContent: linkText }));
  return paragraph;
}

function describeSharing(left, right) {
  if (left === right) return [createElement("p", { textContent: "Choose two different documents." })];
  const paragraphs = [];
  for (const [number, fileName, documentCount, occurrences] of groups) {
    const [leftNumber, rightNumber] = [left, right].map((member) => occurrences.indexOf(member) + 1);
    if (!leftNumber || !rightNumber) continue;
    const description = `Both are in group ${number} of ${formatCount(documentCount, "document")}.`;
    const href = `${encodeURIComponent(fileName)}?left=${leftNumber}&right=${rightNumber}`;
    paragraphs.push(createLinkParagraph(description, href, "Show side by side"));
  }
  const pair = pairs.find(([members]) => members.includes(left) && members.includes(right));
  if (pair) {
    const [, [fileName, sourceNumber], passageCount, isDirect] = pair;
    const passages = formatCount(passageCount, "passage");
    const href = `${encodeURIComponent(fileName)}#s${sourceNumber}`;
    paragraphs.push(
      isDirect
        ? createLinkParagraph(`They share ${passages} as a pair.`, href, "Show side by side")
        : createLinkParagraph(`They share ${passages} with a third source.`, href, "Show beside that source"),
    );
  }
  const textContent = "These two documents share no listed passage.";
  return paragraphs.length ? paragraphs : [createElement("p", { textContent })];
}

const initialMembers = groups.length ? [...new Set(groups[0][3])] : (pairs[0]?.[0] ?? []);
initializePickers(
  documents.map(([, id]) => id),
  [0, 1].map((side) => Math.max(0, documents.findIndex(([member]) => member === initialMembers[side]))),
  (selection) => {
    const paragraphs = describeSharing(...selection.map((index) => documents[index][0]));
    document.querySelector('#compare [role="status"]').replaceChildren(...paragraphs);
  },
);
