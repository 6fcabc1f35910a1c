// Holds a page's decisions: in the browser's storage, and as the file that `--decisions` reads.
class DecisionStore {
  static #FORMAT_VERSION = 1;
  #data;
  #storageKey;
  /** False where the browser denies storage, as in a notebook's frame. */
  isPersistent = true;

  constructor(data, storageKey) {
    this.#data = data;
    this.#storageKey = `plagindex decisions ${storageKey}`;
    this.restoreDecisions();
  }

  /** Whether the decisions differ from those that the run applied. */
  get isChanged() {
    return JSON.stringify(this.decisions) !== JSON.stringify(this.#data.decisions);
  }

  restoreDecisions() {
    this.decisions = this.#data.decisions;
    this.#accessStorage(() => {
      const json = localStorage.getItem(this.#storageKey);
      if (json) this.decisions = this.parseFile(json);
    });
  }

  setDecisions(decisions) {
    this.decisions = decisions;
    this.#accessStorage(() => {
      if (this.isChanged) localStorage.setItem(this.#storageKey, this.formatFile());
      else localStorage.removeItem(this.#storageKey);
    });
  }

  formatFile() {
    const { document, sha256 } = this.#data;
    const file = { plagindex_decisions: DecisionStore.#FORMAT_VERSION, document, sha256, decisions: this.decisions };
    return `${JSON.stringify(file, null, 2)}\n`;
  }

  /** The decisions of a file. Throws if the command would not apply it to this document. */
  parseFile(json) {
    const file = JSON.parse(json, (_, value) => value ?? undefined);
    const isValid =
      file?.plagindex_decisions === DecisionStore.#FORMAT_VERSION &&
      typeof file.document === "string" &&
      Array.isArray(file.decisions) &&
      Array.from(file.decisions).every(DecisionStore.#isValidDecision);
    if (!isValid) throw new Error("it is not a valid decision file");
    if (file.sha256 !== this.#data.sha256) {
      throw new Error(`it was saved for a different text (“${file.document}”)`);
    }
    const [shortId, longId] = [file.document, this.#data.document].sort((a, b) => a.length - b.length);
    if (shortId && !`/${longId}`.endsWith(`/${shortId}`)) {
      throw new Error(`it was saved for “${file.document}”, another document with the same text`);
    }
    if (!this.#data.isAnonymous) return file.decisions;
    return file.decisions.map(({ source, ...decision }) => {
      if (source === undefined || decision.source_key !== undefined) return decision;
      throw new Error("it names a source only by its id, which an anonymous report lacks");
    });
  }

  static #isValidDecision(decision) {
    const { source = "", source_key = "", note = "", offset, length, ...unknownFields } = decision ?? {};
    const hasRange = Number.isInteger(offset) && Number.isInteger(length) && offset >= 0 && length > 0;
    return (
      Object.keys(unknownFields).length === 0 &&
      [source, source_key, note].every((value) => typeof value === "string") &&
      (hasRange || (offset === undefined && length === undefined && ReviewScorer.hasSource(decision ?? {})))
    );
  }

  #accessStorage(access) {
    try {
      access();
    } catch {
      this.isPersistent = false;
    }
  }
}
