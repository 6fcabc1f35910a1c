// The content of the document report.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { clickElement, countVisible, getText, getTexts, saveScreenshot, withPage } from "./browser.js";
import { generateParagraph, listPassages, samplesDirectory, writeFiles, writeReport } from "./fixtures.js";

const SAMPLE_QUERY = ["query", `${samplesDirectory}/sources`, `${samplesDirectory}/essay.txt`, "--exclude-quotes"];
const essay = readFileSync(`${samplesDirectory}/essay.txt`, "utf8");
const [report] = writeReport("essay.html", SAMPLE_QUERY);
const passages = listPassages(report);
const splitWords = (texts) => texts.join(" ").match(/\w+/g);

test("the report shows what the JSON says", () =>
  withPage("essay.html", { viewport: { width: 1280, height: 1090, deviceScaleFactor: 1.5 } }, async (page) => {
    assert.equal(await getText(page, ".gauge strong"), `${Math.round(report.similarity * 100)}%`);
    assert.deepEqual(await getTexts(page, ".sources a"), report.sources.map((source) => source.id));
    assert.equal(await getText(page, ".text"), essay);
    assert.deepEqual(passages.map((passage) => passage.kind), ["verbatim", "edited", "verbatim"]);
    const getMarkedWords = async (selector) => splitWords(await getTexts(page, `${selector} mark`));
    for (const [index, { id, stretches }] of passages.entries()) {
      const source = readFileSync(`${samplesDirectory}/${id}`, "utf8");
      const documentWords = splitWords(stretches.map((s) => essay.slice(s.offset, s.offset + s.length)));
      const sourceWords = splitWords(stretches.map((s) => source.slice(s.source_offset, s.source_offset + s.source_length)));
      assert.deepEqual(await getMarkedWords(`.text [data-passage="${index + 1}"]`), documentWords);
      assert.deepEqual(await getMarkedWords(`#p${index + 1} .sides > :first-child`), documentWords);
      assert.deepEqual(new Set(await getMarkedWords(`#p${index + 1} .sides > :last-child`)), new Set(sourceWords));
    }
    assert.match((await getTexts(page, ".text .excluded")).join(""), /A young tree/);
    assert.deepEqual(await getTexts(page, "#p3 .off"), ["Not counted: quotation"]);
    assert.equal(await page.$(".unit"), null);
    const plotWidths = await page.$$eval(".source .dots", (paths) => paths.map((path) => path.getBBox().width));
    assert.deepEqual(plotWidths.map((width) => width > 5), [true, true, true]);
    await page.click('.text .in[data-passage="2"] mark');
    assert.equal(await getText(page, ".inspector h3 bdi"), passages[1].id);
    await saveScreenshot(page, "report.png");
  }));

test("a passage that is partly a quotation says how many of its words count", async () => {
  const [head, quotation, tail] = [generateParagraph(1, 40), generateParagraph(2, 30), generateParagraph(3, 40)];
  writeFiles({
    "quoting.txt": `${generateParagraph(4, 90)} ${head} “${quotation}” ${tail}`,
    "quoted.txt": `${head} ${quotation} ${tail}`,
  });
  const [{ similarity }] = writeReport("quoting.html", ["compare", "quoting.txt", "quoted.txt", "--exclude-quotes"]);
  assert.equal(similarity, 80 / 200);
  await withPage("quoting.html", { hash: "#d1" }, async (page) => {
    for (const container of ["#p1", ".inspector"]) {
      assert.match(await getText(page, `${container} .facts`), /110 of 110 words shared, 80 counted/);
      assert.equal(await getText(page, `${container} .facts .off`), "30 not counted: quotation");
    }
    assert.deepEqual(splitWords(await getTexts(page, "#p1 .excluded")), splitWords([quotation]));
    await saveScreenshot(page, "quotation.png", { fullPage: true });
  });
});

test("markup in a document or a name stays text", async () => {
  const markup = `${generateParagraph(1, 15)} </div><script>console.log(1)</script><img src=x> ${generateParagraph(2, 15)}`;
  const text = `${markup}\n\nA pаrk and a gar\u200bden.\n`;
  writeFiles({ "markup/<img src=y>.txt": markup, "markup/same.txt": markup, "<i>.txt": text });
  writeReport("markup.html", ["query", "markup", "<i>.txt"]);
  await withPage("markup.html", {}, async (page) => {
    assert.deepEqual(await getTexts(page, "h1, .text"), ["<i>.txt", text]);
    assert.equal(await page.$("img"), null);
    assert.match(await getText(page, "#p1 .others"), /^Equally in markup\//);
    assert.deepEqual(await getTexts(page, "#flags h3 small"), ["1 item", "1 item"]);
  });
});

test("an anonymous report shows only the document's words in source excerpts", async () => {
  writeReport("anonymous.html", [...SAMPLE_QUERY, "--anonymous-sources"]);
  await withPage("anonymous.html", {}, async (page) => {
    const excerpts = await getTexts(page, ".passage .sides > :last-child blockquote");
    assert.equal(excerpts.length, passages.length);
    assert.match(await getText(page, "#p2 .sides > :last-child blockquote"), /\[…\]/);
    for (const segment of excerpts.flatMap((excerpt) => excerpt.split("[…]"))) {
      assert.ok(essay.includes(segment.trim()), segment);
    }
    await clickElement(page, "#d2");
    assert.equal(await countVisible(page, ".inspector .redaction"), 1);
    await saveScreenshot(page, "anonymous.png");
  });
});
