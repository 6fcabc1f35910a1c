// Where passages are relative to the viewport. A passage is named by its number, from 1. It extends
// from the badge `#dN` to the marker `#eN` in the text, and has the card `#pN`.
const getById = (id) => document.getElementById(id);
const inspector = document.querySelector(".inspector");
const passageNumbers = Array.from(document.querySelectorAll(".passage"), (_, index) => index + 1);

/** Whether the inspector lies over the bottom of the text, not beside it. */
const isInspectorDocked = () => getComputedStyle(inspector).top === "auto";

const getViewportTop = () => Math.max(0, document.querySelector(".top").getBoundingClientRect().bottom);

/** Returns a function that gives -1 for an element above the viewport, 0 within it and 1 below it. */
function createViewportComparator() {
  const viewportTop = getViewportTop();
  const compareBounds = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom <= viewportTop ? -1 : Number(top >= innerHeight);
  };
  // Measuring an element inside a distant block would force the layout of that block.
  return (element) => compareBounds(element.closest(".text > div") ?? element) || compareBounds(element);
}

function isInTextViewport(number, compare) {
  return compare(getById(`d${number}`)) <= 0 && compare(getById(`e${number}`)) >= 0;
}

/** Whether any part of the passage is in view, in the text or as a card. */
function isPassageVisible(number) {
  const compare = createViewportComparator();
  return isInTextViewport(number, compare) || compare(getById(`p${number}`)) === 0;
}

/** The first passage that starts in view, or else the innermost one that continues into view. */
function findVisiblePassage() {
  const compare = createViewportComparator();
  const visibleNumbers = passageNumbers.filter((number) => isInTextViewport(number, compare));
  return visibleNumbers.find((number) => compare(getById(`d${number}`)) === 0) ?? visibleNumbers.at(-1);
}

/** The number of passages that start above the viewport. */
function countPassagesAbove() {
  const compare = createViewportComparator();
  return passageNumbers.findLast((number) => compare(getById(`d${number}`)) < 0) ?? 0;
}

/** Scrolls `element` to the top of the viewport. */
function revealElement(element) {
  element.scrollIntoView();
  if (isInspectorDocked() || !element.closest(".text")) return;
  // Near the end of the text, that pushes the inspector's buttons under the top bar.
  const offset = inspector.getBoundingClientRect().top - parseFloat(getComputedStyle(inspector).top);
  if (offset < 0) scrollBy(0, offset);
}

/** Scrolls so that a docked inspector does not cover the line at the viewport coordinate `y`. */
function uncoverLine(y) {
  const MARGIN_PIXELS = 32;
  const overlap = y + MARGIN_PIXELS - (innerHeight - inspector.offsetHeight);
  if (isInspectorDocked() && overlap > 0) scrollBy(0, overlap);
}
