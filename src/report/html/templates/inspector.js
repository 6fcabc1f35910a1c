// Displays the selection: its extent in the text, and its source in the inspector.

/** Marks the passage `number` in the text. A highlight can span the elements of other passages. */
function highlightPassage(number) {
  for (const element of document.querySelectorAll(".selected")) element.classList.remove("selected");
  CSS.highlights.delete("selected");
  if (!number) return;
  for (const element of document.querySelectorAll(`[data-passage="${number}"]`)) element.classList.add("selected");
  const badge = getById(`d${number}`);
  badge.closest(".text").style.setProperty("--selection", getComputedStyle(badge).getPropertyValue("--strong"));
  const range = new Range();
  range.setStartAfter(badge);
  range.setEndBefore(getById(`e${number}`));
  CSS.highlights.set("selected", new Highlight(range));
}

/** Shows the passage `number`, or no passage if that is undefined. */
function renderInspector(number) {
  const shown = inspector.querySelector(".shown");
  const passageCount = passageNumbers.length;
  inspector.classList.toggle("open", Boolean(number));
  inspector.querySelector(".steps b").textContent = number
    ? `Passage ${number} of ${passageCount}`
    : `${passageCount} ${passageCount === 1 ? "passage" : "passages"}`;
  shown.replaceChildren();
  if (!number) return;
  const passage = getById(`p${number}`);
  const source = passage.closest(".source");
  const parts = [source.querySelector("h3"), ...passage.children, source.querySelector(".plot")];
  shown.className = `shown ${source.className.match(/\bc\d+/)}`;
  shown.append(...parts.map((part) => part.cloneNode(true)));
  shown.scrollTop = 0;
  inspector.querySelector(".more").href = `#p${number}`;
}
