// Dismissing sources and passages in a report, checked against `--decisions` of the real binary.
import assert from "node:assert/strict";
import { test } from "node:test";
import { clickElement, countVisible, findClippedTexts, getText, getTexts, saveScreenshot, withPage } from "./browser.js";
import { generateParagraph, listPassages, resolveScratchPath, writeFiles, writeReport } from "./fixtures.js";
import { printPages } from "./pdf.js";

const capitalize = (text) => text[0].toUpperCase() + text.slice(1);
const generateSentence = (seed, wordCount) => capitalize(generateParagraph(seed, wordCount));
const sliceWords = (text, start, end) => text.split(" ").slice(start, end).join(" ");

// Passage 1 is in a.txt and in twin.txt, and passage 2 in b.txt alone.
const paragraphs = [1, 2, 3, 4].map((seed) => generateSentence(seed, 50));
writeFiles({
  "essay.txt": paragraphs.join("\n\n"),
  "edited.txt": `${paragraphs.join("\n\n")} More.`,
  "sources/a.txt": paragraphs[0],
  "sources/twin.txt": paragraphs[0],
  "sources/b.txt": paragraphs[2],
});
const QUERY = ["query", "sources", "essay.txt"];
writeReport("essay.html", QUERY);

const getSimilarity = (page) => page.$eval("[data-review-score]", (element) => Number(element.dataset.reviewScore));
const selectAction = (container, action) => `${container} [data-review-action="${action}"]`;
const getFocusedText = (page) => page.evaluate(() => document.activeElement.textContent);

async function dismiss(page, selector, { note = "", scope } = {}) {
  await clickElement(page, selector);
  if (scope) await page.click(`dialog [value=${scope}]`);
  await page.type("dialog [type=text]", note);
  await page.click(selectAction("dialog", "confirm"));
}

/** Presses "Save decisions", writes the download to `path`, and returns its name and content. */
async function saveDecisions(page, path) {
  const download = await page.evaluate(async (selector) => {
    let blob, name;
    URL.createObjectURL = (object) => ((blob = object), "");
    HTMLAnchorElement.prototype.click = function () {
      name = this.download;
    };
    document.querySelector(selector).click();
    return { name, content: await blob.text() };
  }, selectAction("#review", "save"));
  writeFiles({ [path]: download.content });
  return download;
}

/** Returns the page's message about the file. */
async function loadDecisions(page, path) {
  await page.$eval("#review [role=status]", (status) => status.replaceChildren());
  await (await page.$("#review [type=file]")).uploadFile(resolveScratchPath(path));
  await page.waitForFunction(() => document.querySelector("#review [role=status]").textContent);
  return getText(page, "#review [role=status]");
}

test("dismisses a source, names the source that still covers it, and undoes that", () =>
  withPage("essay.html", {}, async (page) => {
    await dismiss(page, selectAction("#s1", "dismiss-source"), { note: "Own draft" });
    assert.equal(await getSimilarity(page), 0.5);
    assert.match(await getText(page, "#p1 .review"), /reviewerOwn draft.*Still counted: 50 words.*twin\.txt/);
    assert.deepEqual(await getTexts(page, ".sources [data-review-share]"), ["0%", "25%"]);
    assert.match(await getText(page, "[data-review-unlisted]"), /^Another 25% counts/);
    assert.equal(await countVisible(page, ".text .in.dismissed"), 0);
    await saveScreenshot(page, "review-covered.png");

    await dismiss(page, selectAction("#p1", "dismiss-source"));
    assert.equal(await getText(page, "[data-review-score]"), "25%");
    assert.equal(await getText(page, "[data-review-figure] dd"), "50%");
    assert.equal(await countVisible(page, ".text .in.dismissed"), 1);

    await clickElement(page, selectAction("#s1", "undo"));
    assert.equal(await getSimilarity(page), 0.5);
    assert.equal(await countVisible(page, ".text .dismissed"), 0);
  }));

test("dismisses a passage for all sources or for one", () =>
  withPage("essay.html", {}, async (page) => {
    await dismiss(page, selectAction("#p1", "dismiss-passage"), { scope: "match" });
    assert.equal(await getSimilarity(page), 0.5);
    await clickElement(page, selectAction("#p1", "undo"));
    await clickElement(page, "#d1");
    await dismiss(page, selectAction(".inspector", "dismiss-passage"));
    assert.equal(await getSimilarity(page), 0.25);
    assert.match(await getText(page, ".inspector .review"), /Not counted: reviewer/);
  }));

test("a passage inside a dismissed one keeps its colour", () => {
  writeFiles({ "nested/draft.txt": paragraphs.join("\n\n"), "nested/b.txt": paragraphs[2] });
  writeReport("nested.html", ["query", "nested", "essay.txt"]);
  return withPage("nested.html", {}, async (page) => {
    await dismiss(page, selectAction("#s1", "dismiss-source"));
    assert.equal(await getSimilarity(page), 0.25);
    assert.equal((await getTexts(page, ".text .in:not(.dismissed)")).join(""), paragraphs[2]);
  });
});

test("works with the keyboard at 320 px, and typing triggers no shortcut", () =>
  withPage("essay.html", { viewport: { width: 320, height: 640 } }, async (page) => {
    const note = `jkjj ${"long".repeat(30)} <img src=x> </script>`;
    await page.focus(selectAction("#p2", "dismiss-passage"));
    await page.keyboard.press("Enter");
    const url = page.url();
    await page.keyboard.type(note);
    assert.deepEqual([await page.$eval("dialog [type=text]", (input) => input.value), page.url()], [note, url]);
    assert.equal(await getText(page, "dialog p"), "Similarity changes from 50% to 25%.");
    await saveScreenshot(page, "review-dialog-320.png");
    await page.keyboard.press("Enter");
    assert.deepEqual([await getText(page, "#p2 q"), await getFocusedText(page)], [note, "Undo"]);
    await page.$eval("#review details", (details) => (details.open = true));
    assert.deepEqual(await findClippedTexts(page), []);
    await saveScreenshot(page, "review-320.png", { fullPage: true });

    await page.keyboard.press("Enter");
    assert.equal(await getFocusedText(page), "Dismiss passage");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Escape");
    assert.deepEqual([await countVisible(page, "dialog"), await getSimilarity(page)], [0, 0.5]);
  }));

test("keeps decisions across a reload, and prints them with their notes", () =>
  withPage("essay.html", {}, async (page) => {
    await dismiss(page, selectAction("#p2", "dismiss-passage"), { note: "Properly cited" });
    await page.reload();
    assert.equal(await getSimilarity(page), 0.25);
    const text = (await printPages(page, "review.pdf")).join(" ");
    assert.match(text, /Not counted: reviewer .Properly cited.*Passage 2 .Properly cited.*The check gave 50%/);
    assert.doesNotMatch(text, /Dismiss |Undo|Save decisions/);
  }));

test("a report made with the saved file can undo its decisions", async () => {
  await withPage("essay.html", {}, async (page) => {
    await dismiss(page, selectAction("#p1", "dismiss-passage"), { note: "</script> A definition" });
    await dismiss(page, selectAction("#s2", "dismiss-source"));
    assert.equal((await saveDecisions(page, "both.json")).name, "essay.txt.decisions.json");
  });
  const [report] = writeReport("decided.html", [...QUERY, "--decisions", "both.json"]);
  assert.deepEqual(listPassages(report).map((passage) => passage.excluded), ["reviewer", "reviewer"]);
  await withPage("decided.html", {}, async (page) => {
    assert.deepEqual([await getSimilarity(page), await getText(page, "#p1 q")], [0, "</script> A definition"]);
    await clickElement(page, selectAction(".decisions", "undo"));
    await clickElement(page, selectAction(".decisions", "undo"));
    await page.reload();
    assert.equal(await getSimilarity(page), 0.5);
    assert.equal(await countVisible(page, ".dismissed, .text .excluded, .passage .off"), 0);
  });
});

test("loads only the file of its own document", async () => {
  writeReport("edited.html", ["query", "sources", "edited.txt"]);
  writeFiles({ "copy.txt": paragraphs.join("\n\n"), "other.json": "[]" });
  writeReport("copy.html", ["query", "sources", "copy.txt"]);
  await withPage("essay.html", {}, async (page) => {
    await saveDecisions(page, "empty.json");
    await dismiss(page, selectAction("#s2", "dismiss-source"));
    await saveDecisions(page, "one.json");
    assert.match(await loadDecisions(page, "other.json"), /not a valid decision file/);
    assert.match(await loadDecisions(page, "empty.json"), /Loaded 0 decisions/);
    assert.equal(await getSimilarity(page), 0.5);
    await clickElement(page, selectAction("#review", "unload"));
    assert.equal(await getSimilarity(page), 0.25);
  });
  for (const [file, expected] of [["edited.html", /a different text/], ["copy.html", /another document/]]) {
    await withPage(file, {}, async (page) => {
      assert.match(await loadDecisions(page, "one.json"), expected);
      assert.deepEqual(await getTexts(page, ".decisions li"), []);
    });
  }
});

test("an anonymous report and its file hold no source id", async () => {
  await withPage("essay.html", {}, async (page) => {
    await dismiss(page, selectAction("#s2", "dismiss-source"));
    await saveDecisions(page, "named.json");
  });
  writeReport("anonymous.html", [...QUERY, "--anonymous-sources"]);
  await withPage("anonymous.html", {}, async (page) => {
    await loadDecisions(page, "named.json");
    await dismiss(page, selectAction("#s1", "dismiss-source"));
    await dismiss(page, selectAction("#p1", "dismiss-source"));
    const { content } = await saveDecisions(page, "anonymous.json");
    assert.doesNotMatch(content + (await page.content()), /sources\/|\b(a|b|twin)\.txt/);
  });
  const [report] = writeReport("named.html", [...QUERY, "--decisions", "anonymous.json"]);
  assert.deepEqual([report.similarity, report.decisions.length], [0, 3]);
});

test("in a cross, a group's passage counts until its text is dismissed", async () => {
  for (let index = 0; index < 5; index++) {
    writeFiles({ [`class/${index}.txt`]: `${paragraphs[0]} ${generateSentence(10 + index, 50)}` });
  }
  const cross = ["cross", "class", "--group-threshold", "2"];
  writeReport("cross", cross);
  await withPage("cross/class_0.txt.html", {}, async (page) => {
    for (const [selector, expected] of [
      [selectAction("#s1 header", "dismiss-source"), 0.5],
      [selectAction("#p1", "dismiss-passage"), 0],
    ]) {
      await dismiss(page, selector);
      await saveDecisions(page, "cross.json");
      const [report] = writeReport("cross-decided", [...cross, "--decisions", "cross.json"]);
      assert.deepEqual([await getSimilarity(page), report.similarity], [expected, expected]);
    }
  });
});

function createRandom(seed) {
  let state = seed;
  return (limit) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % limit;
}

/** An essay with overlapping, edited, quoted and common passages, a mosaic inside a draft, and Chinese. */
function writeRandomCorpus(directory, seed) {
  const random = createRandom(seed);
  const body = Array.from({ length: 16 }, (_, index) => generateSentence(seed * 100 + index, 30)).join(" ");
  const mosaic = Array.from({ length: 12 }, (_, index) => generateSentence(seed * 100 + 20 + index, 13));
  const chinese = Array.from({ length: 120 }, () => String.fromCodePoint(0x4e00 + random(3000))).join("");
  const common = generateSentence(seed * 100 + 40, 40);
  const quoted = `${sliceWords(body, 0, 100)} “${sliceWords(body, 100, 125)}” ${sliceWords(body, 125)}`;
  const files = {
    "essay.txt": ["😀", quoted, mosaic.join(" "), chinese, common].join("\r\n\r\n"),
    "sources/draft.txt": `${sliceWords(body, 400)} ${mosaic.slice(0, 9).join(" ")}`,
    "sources/chinese.txt": chinese.slice(0, 91),
    "sources/chinese-2.txt": chinese.slice(50),
  };
  mosaic.forEach((sentence, index) => {
    files[`sources/mosaic-${index}.txt`] = `${generateSentence(seed * 100 + 50 + index, 40)} ${sentence}`;
  });
  for (let index = 0; index < 25; index++) files[`sources/common-${index}.txt`] = sliceWords(common, random(12));
  for (let index = 0; index < 16; index++) {
    const start = random(440);
    const words = sliceWords(body, start, start + 22 + random(80)).split(" ");
    const text = words.map((word) => (index % 2 && random(9) === 0 ? "changed" : word)).join(" ");
    files[`${index < 12 ? "sources" : "later"}/part-${index}.txt`] = text;
  }
  writeFiles(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${directory}/${name}`, text])));
}

/** Presses a random button that dismisses or undoes something, and confirms with a random scope. */
const makeRandomDecision = (page, random) =>
  page.evaluate(
    ([actionChoice, buttonChoice, scopeChoice]) => {
      const selectors = ["#passages [data-review-action=dismiss-passage]", "#passages [data-review-action=dismiss-source]",
        "#review [data-review-action=dismiss-source]", "[data-review-action=undo]"];
      const buttons = document.querySelectorAll(selectors[[0, 0, 1, 1, 2, 3][actionChoice]]);
      buttons[buttonChoice % buttons.length]?.click();
      if (!document.querySelector("dialog").open) return;
      document.querySelectorAll("dialog [type=radio]")[scopeChoice].checked = true;
      document.querySelector("[data-review-action=confirm]").click();
    },
    [random(6), random(1000), random(2)],
  );

for (const [seed, flags] of [
  [1, []],
  [2, ["--exclude-quotes", "--anonymous-sources"]],
  [3, ["--exclude-common", "2"]],
  [4, ["--min-source-similarity", "4", "--max-also-in", "0"]],
  [5, ["--exclude-source", "*/part-1*", "--min-words", "12"]],
]) {
  test(`the page's similarity is the command's under random decisions: seed ${seed} ${flags.join(" ")}`, async () => {
    const [directory, random, similarities] = [`random-${seed}`, createRandom(seed), new Set()];
    writeRandomCorpus(directory, seed);
    const query = ["query", `${directory}/sources`, `${directory}/essay.txt`, ...flags];
    const decisionsPath = `${directory}/decisions.json`;
    const reviewPage = async (page) => {
      await clickElement(page, "#review summary");
      for (let round = 0; round < 5; round++) {
        for (let count = 0; count < 3; count++) await makeRandomDecision(page, random);
        await saveDecisions(page, decisionsPath);
        const [report] = writeReport(`${directory}/decided.html`, [...query, "--decisions", decisionsPath]);
        assert.equal(await getSimilarity(page), report.similarity);
        similarities.add(report.similarity);
      }
    };
    const [report] = writeReport(`${directory}/first.html`, query);
    await withPage(`${directory}/first.html`, {}, async (page) => {
      assert.equal(await getSimilarity(page), report.similarity);
      await reviewPage(page);
    });

    // With more sources, the saved ranges no longer coincide with passages.
    query.push("--index", `${directory}/later`);
    const [grown] = writeReport(`${directory}/grown.html`, [...query, "--decisions", decisionsPath]);
    await withPage(`${directory}/grown.html`, {}, async (page) => {
      assert.equal(await getSimilarity(page), grown.similarity);
      await reviewPage(page);
    });
    assert.ok(similarities.size >= 5, `only ${similarities.size} different similarities`);
  });
}
