// Sorts and filters the tables. The style sheet hides the rows past the first 500, until asked.
"use strict";
{
  const INITIAL_ROW_COUNT = 500;
  const MIN_FILTERED_ROW_COUNT = 11;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const formatCount = (count) => count.toLocaleString("en");
  const normalizeText = (text) => text.normalize().toLowerCase();

  // The filter and sort order of each table, by section id. Back and reload restore the entry.
  const states = history.state ?? {};
  const saveStates = () => history.replaceState(states, "");
  addEventListener("hashchange", saveStates);

  function filterRows(rows, filter) {
    const pattern = normalizeText(filter.trim());
    const isMatch = (cell) => !cell.dataset.value && normalizeText(cell.textContent).includes(pattern);
    return pattern ? rows.filter((row) => [...row.cells].some(isMatch)) : rows;
  }

  function sortRows(rows, { column, isNumeric, direction }) {
    const getKey = (cell) => (isNumeric ? Number(cell.dataset.value) : cell.textContent);
    const compareKeys = isNumeric ? (a, b) => a - b : collator.compare;
    return rows
      .map((row) => [getKey(row.cells[column]), row])
      .sort(([a], [b]) => (direction === "descending" ? compareKeys(b, a) : compareKeys(a, b)))
      .map(([, row]) => row);
  }

  function describeFilter(filter, matchCount, rowCount) {
    if (!filter.trim()) return "";
    const shown = matchCount ? `${formatCount(matchCount)} of` : "None of";
    return `${shown} ${formatCount(rowCount)} rows ${matchCount > 1 ? "match" : "matches"} the filter “${filter}”.`;
  }

  function initializeTable(table) {
    const section = table.closest("section");
    const body = table.tBodies[0];
    const headers = [...table.tHead.rows[0].cells];
    const rows = [...body.rows];
    const state = (states[section.id] ??= { filter: "" });

    // With `autocomplete`, the browser would restore the box on its own, without the rows.
    const input = createElement("input", { type: "search", placeholder: "Filter by name", autocomplete: "off" });
    Object.assign(input, { ariaLabel: `Filter ${table.ariaLabel}`, value: state.filter });
    const status = createElement("p", { className: "filter-status", role: "status" });
    const expandButton = createElement("button", { type: "button", className: "all" });

    const renderTable = () => {
      let shownRows = filterRows(rows, state.filter);
      if (state.order) shownRows = sortRows(shownRows, state.order);
      if (shownRows.length !== body.rows.length || shownRows.some((row, index) => row !== body.rows[index])) {
        const fragment = document.createDocumentFragment();
        body.replaceChildren();
        for (const row of shownRows) fragment.append(row);
        body.append(fragment);
      }
      headers.forEach((header, column) => {
        header.ariaSort = column === state.order?.column ? state.order.direction : null;
      });
      status.textContent = describeFilter(state.filter, shownRows.length, rows.length);
      table.classList.toggle("whole", Boolean(state.isExpanded));
      expandButton.hidden = state.isExpanded || shownRows.length <= INITIAL_ROW_COUNT;
      expandButton.textContent = `Show all ${formatCount(shownRows.length)} rows`;
    };
    const updateState = (changes) => {
      Object.assign(state, changes);
      renderTable();
      saveStates();
    };

    input.addEventListener("input", () => updateState({ filter: input.value }));
    expandButton.addEventListener("click", () => updateState({ isExpanded: true }));
    headers.forEach((header, column) => {
      const isNumeric = header.classList.contains("numeric");
      // A narrow window stacks the cells of a row, each under its column's label.
      table.style.setProperty(`--label-${column + 1}`, JSON.stringify(header.textContent));
      const button = createElement("button", { type: "button", textContent: header.textContent });
      header.replaceChildren(button);
      button.addEventListener("click", () => {
        const isDescending = header.ariaSort ? header.ariaSort === "ascending" : isNumeric;
        updateState({ order: { column, isNumeric, direction: isDescending ? "descending" : "ascending" } });
      });
    });
    if (rows.length >= MIN_FILTERED_ROW_COUNT || state.filter) section.querySelector(".heading").append(input);
    table.before(status);
    table.after(expandButton);
    renderTable();
  }

  document.querySelectorAll("table").forEach(initializeTable);
}
