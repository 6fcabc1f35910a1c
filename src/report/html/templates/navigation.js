// Keeps the selected passage, the URL and the scroll position consistent. Without scripts, a
// passage's badge is a link to its card.
const STEP_KEYS = { j: 1, k: -1 };
// In a notebook's `srcdoc` frame, a link to a fragment would load the notebook itself.
const hasOwnUrl = location.protocol !== "about:";
let selectedNumber;

/** The passage that the element `id` belongs to, if it is a badge or a card. */
function parsePassageNumber(id) {
  return /^[dp]\d+$/.test(id) && getById(id) ? Number(id.slice(1)) : undefined;
}

function setSelection(number) {
  selectedNumber = number;
  highlightPassage(number);
  renderInspector(number);
  // A restored offset can be that of another passage, since distant blocks have estimated heights.
  if (hasOwnUrl) history.scrollRestoration = number ? "manual" : "auto";
}

/** Selects the passage `number`, or none, and records that in the current history entry. */
function selectPassage(number) {
  setSelection(number);
  if (hasOwnUrl) history.replaceState(history.state, "", number ? `#d${number}` : location.href.split("#")[0]);
}

/** Selects what the link target `id` names. */
function applyFragment(id) {
  const number = parsePassageNumber(id);
  setSelection(number);
  if (number) requestAnimationFrame(() => revealElement(getById(id)));
}

/** Selects the next passage for `step` 1 and the previous one for -1, and scrolls to it. */
function stepToPassage(step) {
  const passageCount = passageNumbers.length;
  const origin =
    selectedNumber && isPassageVisible(selectedNumber) ? selectedNumber : countPassagesAbove() + Number(step < 0);
  selectPassage(((origin - 1 + step + passageCount) % passageCount) + 1);
  revealElement(getById(`d${selectedNumber}`));
}

/** Replaces a selection that has left the viewport. A docked inspector never opens by itself. */
function handleScrollEnd() {
  if (selectedNumber && isPassageVisible(selectedNumber)) return;
  const number = isInspectorDocked() ? undefined : findVisiblePassage();
  if (number !== selectedNumber) selectPassage(number);
}

function handleClick(event) {
  const findTarget = (selector) => event.target.closest(selector);
  const [stepButton, passage, link] = ["[data-step]", "[data-passage]", 'a[href^="#"]'].map(findTarget);
  if (stepButton) {
    stepToPassage(Number(stepButton.dataset.step));
  } else if (findTarget("[data-close]")) {
    selectPassage(undefined);
  } else if (passage) {
    event.preventDefault();
    selectPassage(Number(passage.dataset.passage));
    // A click from the keyboard has no coordinates.
    uncoverLine(event.detail ? event.clientY : passage.getBoundingClientRect().top);
  } else if (link && !hasOwnUrl) {
    event.preventDefault();
    const id = link.getAttribute("href").slice(1);
    getById(id).scrollIntoView();
    applyFragment(id);
  }
}

function handleKeyDown(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select")) return;
  if (event.key === "Escape") return selectPassage(undefined);
  // A layout without Latin letters has no J or K, so the key's position stands in for the letter.
  const letter = /^[ -~]$/.test(event.key) ? event.key : event.code.replace(/^Key/, "");
  const step = STEP_KEYS[letter.toLowerCase()];
  if (!step) return;
  stepToPassage(step);
  getById(`d${selectedNumber}`).focus({ preventScroll: true });
}

document.addEventListener("click", handleClick);
document.addEventListener("keydown", handleKeyDown);
document.addEventListener("scrollend", handleScrollEnd);
// Unlike `hashchange`, this event precedes the scrolling that a link causes.
addEventListener("popstate", () => applyFragment(location.hash.slice(1)));
applyFragment(location.hash.slice(1));
