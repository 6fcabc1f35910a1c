// The document report on paper. The tests read the text of a printed PDF, which has no colour.
import assert from "node:assert/strict";
import { test } from "node:test";
import { browserName, withPage } from "./browser.js";
import { generateParagraph, listPassages, writeFiles, writeReport } from "./fixtures.js";
import { printPages } from "./pdf.js";
import { OVERLAP_REPORT, writeOverlapReport } from "./reports.js";

const splitWords = (text) => text.match(/[a-z]+/g);

/** The words of `text` that `printedText` has fewer than `expectedCount` times. */
function findMissingWords(printedText, text, expectedCount) {
  const occurrences = Map.groupBy(splitWords(printedText), (word) => word);
  return splitWords(text).filter((word) => (occurrences.get(word)?.length ?? 0) < expectedCount);
}

const printReport = (file, pdfName) => withPage(file, {}, (page) => printPages(page, pdfName));

test("a long passage is printed whole, and each page names the document and the source", async () => {
  const [longText, adjacentText] = [generateParagraph(1, 2000), generateParagraph(2, 50)];
  const documentName = 'a "long" <essay>\\1.txt';
  writeFiles({
    "long/first.txt": longText,
    "long/second.txt": adjacentText,
    [documentName]: `${generateParagraph(3, 50)} ${longText} ${adjacentText}`,
  });
  const [report] = writeReport("long.html", ["query", "long", documentName]);
  assert.deepEqual(listPassages(report).map(({ id }) => id), ["long/first.txt", "long/second.txt"]);
  const pages = await printReport("long.html", "long.pdf");

  // The text and both sides.
  assert.deepEqual(findMissingWords(pages.join(" "), longText, 3), []);
  assert.doesNotMatch(pages.join(" "), /omitted|Previous|Next/);
  assert.match(pages.join(" "), /end S1 P1 ?S2 P2/);
  const distinctiveWords = splitWords(longText).filter((word) => word.length > 6);
  for (const [index, pageText] of pages.entries()) {
    // Firefox has no page margin boxes. Its print dialog adds the title, which has the name.
    if (browserName !== "firefox") assert.ok(pageText.includes(documentName), `page ${index + 1} names the document`);
    if (distinctiveWords.some((word) => pageText.includes(word))) {
      assert.match(pageText, /S1 P1|Passage 1 1 long\/first\.txt/, `page ${index + 1} names the source`);
    }
  }
});

test("each of several overlapping passages has a label at its start and at its end", async () => {
  writeOverlapReport();
  const printedText = (await printReport(OVERLAP_REPORT, "overlap.pdf")).join(" ");
  for (let number = 1; number <= 7; number++) assert.match(printedText, RegExp(`S\\d P${number}.*end S\\d P${number}`));
});

test("all hidden texts and exclusions are printed, and each cut says how much is missing", async () => {
  const generateParagraphs = (seed, wordCount) =>
    Array.from({ length: 30 }, (_, index) => generateParagraph(seed + index, wordCount));
  const [hiddenTexts, quotations] = [generateParagraphs(100, 70), generateParagraphs(200, 40)];
  const markup = quotations.map((text, index) => `<p>They say “${text}”<p hidden>${hiddenTexts[index]}`);
  writeFiles({ "notes-source.txt": generateParagraph(1, 50), "notes-essay.html": markup.join("") });
  writeReport("notes.html", ["compare", "notes-essay.html", "notes-source.txt", "--exclude-quotes"]);
  const printedText = (await printReport("notes.html", "notes.pdf")).join(" ");

  assert.deepEqual(findMissingWords(printedText, hiddenTexts.join(" "), 1), []);
  const items = [...printedText.matchAll(/“?([a-z ]+) \[\.\.\. (\d+) words omitted\]/g)];
  const wordCounts = items.map(([, head, omittedCount]) => splitWords(head).length + Number(omittedCount));
  assert.deepEqual(wordCounts, Array(30).fill(40));
});
