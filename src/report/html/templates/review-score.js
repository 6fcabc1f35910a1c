// Computes the similarity under a list of decisions, by the rules of collector/review/dismissal.rs.
// Sizes are integers, so the result is exactly the command's.
class ReviewScorer {
  #data;
  #wordOffsets;

  constructor(data) {
    this.#data = data;
    let offset = 0;
    this.#wordOffsets = data.wordSteps.map((step) => (offset += step));
  }

  static hasSource(decision) {
    return decision.source !== undefined || decision.source_key !== undefined;
  }

  /** Whether `decision` names `source`. An id takes precedence over a key. */
  static namesSource(decision, source) {
    return decision.source === undefined ? decision.source_key === source.key : decision.source === source.name;
  }

  /** The size of the words of `match` for which `predicate` holds. */
  measureMatch(match, predicate) {
    let size = 0;
    for (const [start, end] of match.blocks) {
      for (let word = start; word < end; word++) {
        if (predicate(word)) size += this.#data.wordSizes[word];
      }
    }
    return size;
  }

  /** A word is in a range if its first character is. A decision without a range has all words. */
  containsWord({ offset = 0, length = Infinity }, word) {
    return this.#wordOffsets[word] >= offset && this.#wordOffsets[word] < offset + length;
  }

  /** For each interval that the sorted offsets `boundaries` delimit, the share of the words that count `before` and not `after`. */
  computeLostShares(boundaries, before, after) {
    const intervals = Array.from({ length: boundaries.length + 1 }, () => ({ size: 0, lostSize: 0 }));
    let index = 0;
    this.#wordOffsets.forEach((offset, word) => {
      // In reading order, offsets decrease only at a footnote or the like.
      while (boundaries[index] <= offset) index++;
      while (boundaries[index - 1] > offset) index--;
      const size = before.isCountedWord[word] ? this.#data.wordSizes[word] : 0;
      intervals[index].size += size;
      if (!after.isCountedWord[word]) intervals[index].lostSize += size;
    });
    return intervals.map(({ size, lostSize }) => lostSize / Math.max(size, 1));
  }

  /** The dismissed matches, the words that count, both similarities, and a function for the share of some matches. */
  evaluateDecisions(decisions) {
    const { sources, minSize, totalSize } = this.#data;
    const forAllSources = decisions.filter((decision) => !ReviewScorer.hasSource(decision));
    const isDismissedWord = this.#wordOffsets.map((_, word) => forAllSources.some((it) => this.containsWord(it, word)));
    const dismissedMatches = new Set();
    for (const source of sources) {
      const forSource = decisions.filter((decision) => ReviewScorer.namesSource(decision, source));
      for (const match of source.matches) {
        const forMatch = match.isGroup ? [] : forSource;
        const isRemaining = (word) => !isDismissedWord[word] && !forMatch.some((it) => this.containsWord(it, word));
        const size = this.measureMatch(match, () => true);
        const remainingSize = this.measureMatch(match, isRemaining);
        const isSignificant = remainingSize >= minSize || 2 * remainingSize > size;
        if (remainingSize < size && !isSignificant) dismissedMatches.add(match);
      }
    }

    // A word is counted once: `visits` holds the number of the last union that had it.
    const visits = new Uint32Array(isDismissedWord.length);
    let unionCount = 0;
    const computeShare = (matches) => {
      unionCount++;
      const visitWord = (word) => !isDismissedWord[word] && visits[word] !== unionCount && (visits[word] = unionCount);
      const counted = matches.filter((match) => !dismissedMatches.has(match));
      return counted.reduce((size, match) => size + this.measureMatch(match, visitWord), 0) / totalSize;
    };
    const matches = sources.flatMap((source) => source.matches);
    const similarity = computeShare(matches);
    const isCountedWord = visits.slice();
    const lexicalSimilarity = computeShare(matches.filter((match) => !match.isSemantic));
    return { dismissedMatches, isCountedWord, similarity, lexicalSimilarity, computeShare };
  }
}
