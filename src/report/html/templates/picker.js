// Two selectors whose state is in the URL's query, so that a comparison can be linked to.
const MAX_OPTION_COUNT = 500;
const MIN_SEARCHABLE_COUNT = 41;
const SIDES = ["left", "right"];
const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);
const readPageData = () => JSON.parse(document.getElementById("page-data").textContent);
const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Calls `renderSelection` with both indexes into `labels`, now and after each change. */
function initializePickers(labels, defaultIndexes, renderSelection) {
  const url = new URL(location.href);
  const selection = SIDES.map((side, sideIndex) => {
    const index = Number(url.searchParams.get(side)) - 1;
    return index in labels ? index : defaultIndexes[sideIndex];
  });
  SIDES.forEach((side, sideIndex) => {
    const select = document.getElementById(side);
    const renderOptions = (filter) => {
      const pattern = filter.trim().normalize().toLowerCase();
      const matches = [...labels.keys()].filter((index) => labels[index].normalize().toLowerCase().includes(pattern));
      const indexes = matches.slice(0, MAX_OPTION_COUNT);
      if (!indexes.includes(selection[sideIndex])) indexes.unshift(selection[sideIndex]);
      select.replaceChildren(...indexes.map((index) => new Option(labels[index], index)));
      if (matches.length > MAX_OPTION_COUNT) {
        const textContent = `${formatCount(matches.length - MAX_OPTION_COUNT, "more document")}: search by name`;
        select.append(createElement("option", { textContent, disabled: true }));
      }
      select.value = selection[sideIndex];
      return matches;
    };
    const selectIndex = (index) => {
      selection[sideIndex] = index;
      const query = new URLSearchParams(SIDES.map((name, at) => [name, selection[at] + 1]));
      history.replaceState(history.state, "", `?${query}${location.hash}`);
      renderSelection(selection);
    };
    select.addEventListener("change", () => selectIndex(Number(select.value)));
    if (labels.length >= MIN_SEARCHABLE_COUNT) {
      const input = createElement("input", { type: "search", placeholder: "Search by name", autocomplete: "off" });
      input.ariaLabel = `Search for the ${side} document`;
      input.addEventListener("input", () => {
        const matches = renderOptions(input.value);
        input.ariaInvalid = matches.length === 0;
        if (matches.length === 0 || matches.includes(selection[sideIndex])) return;
        selectIndex(matches[0]);
        renderOptions(input.value);
      });
      select.before(input);
    }
    renderOptions("");
  });
  renderSelection(selection);
}
