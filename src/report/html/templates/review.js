// Lets a reviewer dismiss sources and passages, and shows the result of the decisions.
{
  const MAX_NAMED_SOURCES = 3;
  const section = document.getElementById("review");
  const data = JSON.parse(section.querySelector("script").textContent);
  const scorer = new ReviewScorer(data);
  const store = new DecisionStore(data, section.dataset.storageKey);
  const dialog = section.querySelector("dialog");
  const fileInput = section.querySelector("[type=file]");
  const noteInput = dialog.querySelector("[type=text]");
  const selectAll = (selector) => [...document.querySelectorAll(selector)];

  // By passage number. A passage that is excluded for another reason has no match.
  const listedMatches = new Map();
  for (const source of data.sources) {
    for (const match of source.matches) {
      match.source = source;
      if (match.passage) listedMatches.set(match.passage[0], match);
    }
  }
  const listedSources = new Map(data.sources.filter((source) => source.number).map((it) => [it.number, it]));
  const unlistedSources = data.sources.filter((source) => !source.number);
  unlistedSources.forEach((source, index) => (source.name ||= `Unlisted source ${index + 1}`));
  const unreviewed = scorer.evaluateDecisions([]);

  /** The evaluation of the current decisions. */
  let result;
  /** While the dialog is open: its source, its match if it has one, and the element that opened it. */
  let request;
  /** The decisions before the last load. */
  let replacedDecisions;

  // Wording

  function formatPercent(share) {
    const percent = Math.round(share * 100);
    if (percent === 0 && share > 0) return "<1%";
    return percent === 100 && share < 1 ? ">99%" : `${percent}%`;
  }
  const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  const formatSize = (size) => formatCount(Math.ceil(size / data.wordSize), "word");
  // As `printable` does, so that an id cannot reorder the text around it.
  const formatName = (name) =>
    name.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (it) => `\\u{${it.codePointAt(0).toString(16)}}`);

  function createElement(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children.filter(Boolean));
    return element;
  }
  const createName = (name) => createElement("bdi", {}, formatName(name));
  const createNote = ({ note }) => note && createElement("q", { dir: "auto" }, formatName(note));

  // An action is in attributes, not in a listener, because the inspector clones a passage's card.
  function createButton(label, action, argument, ariaLabel = null) {
    const button = createElement("button", { type: "button", ariaLabel }, label);
    Object.assign(button.dataset, { reviewAction: action, reviewArgument: argument });
    return button;
  }
  const createUndoButton = (decision) => createButton("Undo", "undo", store.decisions.indexOf(decision));
  const createSourceButton = (source, label) =>
    createButton(label, "dismiss-source", source.key, `Dismiss the source ${source.name}`);

  // Queries

  /** The decisions that dismiss `match`, or a part of it. */
  function findDecisions(match) {
    return store.decisions.filter((decision) => {
      const isForSource = result.dismissedMatches.has(match) && !match.isGroup && ReviewScorer.namesSource(decision, match.source);
      if (ReviewScorer.hasSource(decision) && !isForSource) return false;
      return scorer.measureMatch(match, (word) => scorer.containsWord(decision, word)) > 0;
    });
  }

  const findSourceDecision = (source) =>
    store.decisions.find((decision) => decision.offset === undefined && ReviewScorer.namesSource(decision, source));

  const measureCountedWords = (match) => scorer.measureMatch(match, (word) => result.isCountedWord[word]);

  /** The other sources that have a counted match of some of the counted words of `match`. */
  function findCoveringSources(match) {
    const words = new Set();
    scorer.measureMatch(match, (word) => result.isCountedWord[word] && words.add(word));
    const [start, end] = [match.blocks[0][0], match.blocks.at(-1)[1]];
    const isCovering = (other) =>
      other.blocks[0]?.[0] < end &&
      other.blocks.at(-1)[1] > start &&
      !result.dismissedMatches.has(other) &&
      scorer.measureMatch(other, (word) => words.has(word)) > 0;
    return data.sources.filter((source) => source !== match.source && source.matches.some(isCovering));
  }

  // Rendering

  function renderDecisionLine(label, decision) {
    const tag = createElement("span", { className: "tag off" }, label);
    return createElement("div", {}, tag, createNote(decision), createUndoButton(decision));
  }

  function renderCoverage(match) {
    const sources = measureCountedWords(match) > 0 ? findCoveringSources(match) : [];
    if (sources.length === 0) return [];
    const renderSource = (source) =>
      createElement("div", {}, createName(source.name), createSourceButton(source, "Dismiss source"));
    const remainingCount = sources.length - MAX_NAMED_SOURCES;
    return [
      createElement("div", {}, `Still counted: ${formatSize(measureCountedWords(match))}, also in`),
      ...sources.slice(0, MAX_NAMED_SOURCES).map(renderSource),
      remainingCount > 0 && createElement("div", {}, `and in ${formatCount(remainingCount, "more source")}`),
    ];
  }

  function renderPassageControls(number) {
    const match = listedMatches.get(number);
    if (!match) return [];
    const decisions = findDecisions(match);
    if (result.dismissedMatches.has(match)) {
      return [...decisions.map((it) => renderDecisionLine("Not counted: reviewer", it)), ...renderCoverage(match)];
    }
    const renderPart = (decision) => {
      const size = scorer.measureMatch(match, (word) => scorer.containsWord(decision, word));
      return renderDecisionLine(`${formatSize(size)} not counted: reviewer`, decision);
    };
    const isStillCounted = match.isGroup && findSourceDecision(match.source);
    return [
      ...decisions.map(renderPart),
      isStillCounted && createElement("div", {}, "Still counted: the other documents of its group have it too."),
      createButton("Dismiss passage", "dismiss-passage", number, `Dismiss passage ${number}`),
    ];
  }

  function renderSourceControls(source, label) {
    const decision = findSourceDecision(source);
    return decision ? renderDecisionLine("Not counted: reviewer", decision) : createSourceButton(source, label);
  }

  function renderDecisionItem(decision, passageNumbers) {
    const source = data.sources.find((it) => ReviewScorer.namesSource(decision, it));
    const name = createName(source?.name ?? decision.source ?? "an anonymous source");
    const range = `characters ${decision.offset + 1}–${decision.offset + decision.length}`;
    let title = ["The source ", name];
    if (decision.offset !== undefined) {
      title = ReviewScorer.hasSource(decision) ? ["The match with ", name, ` at ${range}`] : [`The text at ${range}`];
    }
    const links = passageNumbers.flatMap((number) => [", ", createElement("a", { href: `#p${number}` }, `${number}`)]);
    const passages = links.length > 0 && createElement("small", {}, links.length > 2 ? "Passages " : "Passage ", ...links.slice(1));
    const description = createElement("div", {}, createElement("b", {}, ...title), passages, createNote(decision));
    return createElement("li", {}, description, createUndoButton(decision));
  }

  function renderDecisionList() {
    const passageNumbers = new Map(store.decisions.map((decision) => [decision, []]));
    for (const [number, match] of [...listedMatches].sort(([a], [b]) => a - b)) {
      for (const decision of findDecisions(match)) passageNumbers.get(decision).push(number);
    }
    section.querySelector(".decisions").replaceChildren(...[...passageNumbers].map((it) => renderDecisionItem(...it)));
    section.classList.toggle("changed", store.isChanged);
    const runSimilarity = store.isChanged && scorer.evaluateDecisions(data.decisions).similarity;
    section.querySelector(".review-summary").textContent = store.isChanged
      ? `Similarity is ${formatPercent(result.similarity)} after the changes in this browser. The check gave ${formatPercent(runSimilarity)}.`
      : "";
  }

  function renderUnlistedSources() {
    const details = section.querySelector(".review-unlisted");
    details.hidden = unlistedSources.length === 0;
    details.firstChild.textContent = `${formatCount(unlistedSources.length, "other source")} with matching text`;
    const renderItem = (source) => {
      const decision = findSourceDecision(source);
      const share = decision ? "not counted: reviewer" : `${formatPercent(result.computeShare(source.matches))} of the document`;
      const description = createElement("div", {}, createName(source.name), " ", createElement("small", {}, share));
      return createElement("li", {}, description, decision ? createUndoButton(decision) : createSourceButton(source, "Dismiss"));
    };
    details.lastChild.replaceChildren(...(details.open ? unlistedSources.map(renderItem) : []));
  }

  function renderScores() {
    const score = document.querySelector("[data-review-score]");
    score.textContent = formatPercent(result.similarity);
    score.dataset.reviewScore = result.similarity;
    document.querySelector(".gauge .counted").setAttribute("stroke-dasharray", `${result.similarity.toFixed(4)} 2`);
    document.querySelector("[data-review-lexical]")?.replaceChildren(formatPercent(result.lexicalSimilarity));
    const figure = document.querySelector("[data-review-figure]");
    figure.hidden = store.decisions.length === 0;
    figure.lastChild.textContent = formatPercent(unreviewed.similarity);
    const unlistedShare = result.similarity - result.computeShare([...listedMatches.values()]);
    document.querySelector("[data-review-unlisted]").textContent =
      store.isChanged && unlistedShare > 0 ? `Another ${formatPercent(unlistedShare)} counts through sources that are not in this list.` : "";

    for (const element of selectAll("[data-review-share]")) {
      const source = listedSources.get(Number(element.dataset.reviewShare));
      if (!source) continue;
      const share = result.computeShare(source.matches.filter((match) => match.passage));
      element.textContent = formatPercent(share);
      const row = element.closest(".sources li");
      row?.classList.toggle("dismissed", share === 0 && Boolean(findSourceDecision(source)));
      row?.querySelector(".bar").replaceChildren(share > 0 ? createElement("i", { style: `width:${share * 100}%` }) : "");
    }
  }

  /** Greys the text between two passage boundaries if most of its matched words no longer count. */
  function renderText() {
    // In document order. The `offset` of a passage that is excluded for another reason is unknown.
    const elements = selectAll(".text [data-passage]").map((element) => {
      const [, offset, length] = listedMatches.get(Number(element.dataset.passage))?.passage ?? [];
      const isBoundary = offset !== undefined && !element.matches(".in");
      return { element, boundary: isBoundary ? offset + (element.matches(".end") ? length : 0) : undefined };
    });
    const boundaries = elements.map(({ boundary }) => boundary).filter((boundary) => boundary !== undefined);
    const lostShares = scorer.computeLostShares(boundaries, unreviewed, result);
    let boundaryCount = 0;
    for (const { element, boundary } of elements) {
      if (boundary !== undefined) boundaryCount++;
      if (element.matches(".in")) element.classList.toggle("dismissed", lostShares[boundaryCount] > 0.5);
    }
  }

  function renderMarks() {
    const isDismissed = (number) => result.dismissedMatches.has(listedMatches.get(Number(number)));
    for (const badge of selectAll(".text .badge")) badge.classList.toggle("dismissed", isDismissed(badge.dataset.passage));
    for (const mark of selectAll(".map a")) mark.classList.toggle("dismissed", isDismissed(mark.hash.slice("#d".length)));
    const dismissedNames = new Set(data.sources.filter(findSourceDecision).map((source) => formatName(source.name)));
    for (const tag of selectAll(".others .tag")) tag.classList.toggle("dismissed", dismissedNames.has(tag.textContent));
  }

  function renderPage() {
    result = scorer.evaluateDecisions(store.decisions);
    for (const slot of selectAll("[data-review-passage]")) {
      slot.replaceChildren(...renderPassageControls(Number(slot.dataset.reviewPassage)).filter(Boolean));
    }
    for (const slot of selectAll("[data-review-source]")) {
      const source = listedSources.get(Number(slot.dataset.reviewSource));
      if (source) slot.replaceChildren(renderSourceControls(source, "Dismiss source"));
    }
    renderScores();
    renderText();
    renderMarks();
    renderDecisionList();
    renderUnlistedSources();
    showStatus(
      store.isPersistent
        ? "This browser keeps the decisions. Save them to pass them on, or to apply them to a later check."
        : "This window cannot keep the decisions, so save them. In a notebook, open the report as a file first.",
    );
  }

  const showStatus = (...nodes) => section.querySelector("[role=status]").replaceChildren(...nodes);

  // Actions

  /** Rendering replaces the `button` that had the focus, so its successor gets it. */
  function updateDecisions(decisions, button) {
    const container = button?.closest(".review, .review-unlisted ul, .decisions");
    const index = [...(container?.querySelectorAll("button") ?? [])].indexOf(button);
    store.setDecisions(decisions);
    renderPage();
    const buttons = container?.querySelectorAll("button") ?? [];
    const successor = buttons[index] ?? buttons[0] ?? section.querySelector(".review-tools button");
    successor.focus({ preventScroll: true });
  }

  function buildDecision() {
    const { source, match } = request;
    const decision = {};
    if (!match || dialog.querySelector("[value=match]").checked) {
      if (!data.isAnonymous) decision.source = source.name;
      decision.source_key = source.key;
    }
    if (match) [, decision.offset, decision.length] = match.passage;
    if (noteInput.value.trim()) decision.note = noteInput.value.trim().toWellFormed();
    return decision;
  }

  function renderPreview() {
    const { similarity } = scorer.evaluateDecisions([...store.decisions, buildDecision()]);
    dialog.querySelector("p").textContent =
      similarity === result.similarity
        ? `Similarity stays at ${formatPercent(similarity)}: other sources have the text too.`
        : `Similarity changes from ${formatPercent(result.similarity)} to ${formatPercent(similarity)}.`;
  }

  function openDialog(button, source, match) {
    request = { button, source, match };
    const title = match ? [`Dismiss passage ${match.passage[0]}`] : ["Dismiss the source ", createName(source.name)];
    dialog.querySelector("h2").replaceChildren(...title);
    dialog.querySelector("fieldset").hidden = !match || match.isGroup || findCoveringSources(match).length === 0;
    dialog.querySelector("[value=text]").checked = true;
    noteInput.value = "";
    renderPreview();
    dialog.showModal();
    noteInput.focus();
  }

  function saveFile() {
    const href = URL.createObjectURL(new Blob([store.formatFile()], { type: "application/json" }));
    const name = data.document.replace(/^\.|[\\/:*?"<>|\p{Cc}]/gu, "_").slice(-100) || "document";
    createElement("a", { href, download: `${name}.decisions.json` }).click();
  }

  function loadFile(file) {
    // Unlike `Blob.text`, a reader decodes UTF-16 by its byte order mark.
    const reader = new FileReader();
    reader.addEventListener("loadend", () => {
      try {
        if (reader.error) throw reader.error;
        const decisions = store.parseFile(reader.result);
        replacedDecisions = store.decisions;
        updateDecisions(decisions);
        showStatus(`Loaded ${formatCount(decisions.length, "decision")}. `);
        if (replacedDecisions.length > 0) section.querySelector("[role=status]").append(createButton("Undo loading", "unload", ""));
      } catch (error) {
        showStatus(createElement("b", {}, createName(file.name), ` was not loaded: ${formatName(error.message)}.`));
      }
    });
    reader.readAsText(file);
  }

  const actions = {
    "dismiss-source": (button, key) => openDialog(button, data.sources.find((source) => source.key === key)),
    "dismiss-passage": (button, number) => {
      const match = listedMatches.get(Number(number));
      openDialog(button, match.source, match);
    },
    confirm: () => {
      dialog.close();
      updateDecisions([...store.decisions, buildDecision()], request.button);
    },
    cancel: () => dialog.close(),
    undo: (button, index) => updateDecisions(store.decisions.toSpliced(Number(index), 1), button),
    save: saveFile,
    load: () => fileInput.click(),
    unload: () => updateDecisions(replacedDecisions),
  };

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-review-action]");
    if (button) actions[button.dataset.reviewAction](button, button.dataset.reviewArgument);
  });
  dialog.addEventListener("keydown", (event) => {
    // The page's shortcuts must not see what is typed here.
    event.stopPropagation();
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    actions.confirm();
  });
  dialog.querySelector("fieldset").addEventListener("change", renderPreview);
  section.querySelector(".review-unlisted").addEventListener("toggle", renderUnlistedSources);
  fileInput.addEventListener("change", () => {
    if (fileInput.files.length > 0) loadFile(fileInput.files[0]);
    fileInput.value = "";
  });
  // Another tab has changed the decisions.
  addEventListener("storage", () => {
    store.restoreDecisions();
    renderPage();
  });
  renderPage();
}
