import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clickElement, countVisible, findClippedTexts, getText, getTexts, goBack, saveScreenshot, withPage,
} from "./browser.js";
import { generateParagraph, writeFiles, writeReport } from "./fixtures.js";
import { printPages } from "./pdf.js";

const NAME_CELLS = "#documents tbody td:first-child";
const WORDS_BUTTON = "#documents th ::-p-text(Words)";

async function setFilter(page, filter) {
  await page.click("input", { count: 3 });
  await page.keyboard.press("Backspace");
  await page.keyboard.type(filter);
}

async function openReport(page, id) {
  const link = await page.$(`#documents td:first-child ::-p-text("${id}")`);
  await Promise.all([page.waitForNavigation(), link.click()]);
}

test("the overview of a class shows clusters and pairs, and leads to each report", async () => {
  const [shared, other] = [generateParagraph(100, 60), generateParagraph(101, 60)];
  writeFiles({
    "class/one/essay.txt": `${generateParagraph(1, 20)} ${shared}`,
    "class/two/essay.txt": `${generateParagraph(2, 300)} ${shared}`,
    "class/100% #1.txt": `${generateParagraph(3, 100)} ${shared}`,
    "class/fourth.txt": `${other} ${generateParagraph(4, 50)}`,
    "class/fifth.txt": `${other} ${generateParagraph(5, 900)}`,
    "class/honest.txt": generateParagraph(6, 200),
    "class/note.txt": "Sorry, I was ill.",
  });
  const results = writeReport("class-reports", ["cross", "class"]);
  await withPage("class-reports/index.html", {}, async (page) => {
    const checked = results.filter((result) => result.status === "checked");
    const ids = checked.sort((a, b) => b.similarity - a.similarity).map((result) => result.document);
    assert.deepEqual(await getTexts(page, NAME_CELLS), ids);
    assert.deepEqual(await getTexts(page, "#unchecked td a"), ["class/note.txt"]);
    assert.deepEqual((await getTexts(page, "#clusters h3 small")).sort(), ["2 documents", "3 documents"]);
    assert.equal(await countVisible(page, "#pairs tbody tr"), 4);
    await saveScreenshot(page, "overview.png", { fullPage: true });
    await printPages(page, "overview.pdf");

    for (const id of ids) {
      await openReport(page, id);
      assert.equal(await getText(page, "h1"), id);
      assert.equal(await page.$('a:not([href^="#"])'), null);
      await goBack(page, "index.html");
    }
  });
});

test("a long overview sorts by keyboard, filters, and shows all rows on request", async () => {
  const essays = Array.from({ length: 600 }, (_, n) => [`batch/${n}.txt`, generateParagraph(n, 100 + n)]);
  writeFiles({ ...Object.fromEntries(essays), "known/a.txt": generateParagraph(7, 100) });
  writeReport("batch-reports", ["query", "known", "batch"]);
  await withPage("batch-reports/index.html", {}, async (page) => {
    const getFirstNames = async () => (await getTexts(page, NAME_CELLS)).slice(0, 2);
    assert.equal((await getFirstNames())[0], "batch/7.txt");
    await page.focus(WORDS_BUTTON);
    await page.keyboard.press("Enter");
    assert.deepEqual(await getFirstNames(), ["batch/599.txt", "batch/598.txt"]);
    await page.keyboard.press("Enter");
    assert.deepEqual(await getFirstNames(), ["batch/0.txt", "batch/1.txt"]);
    assert.deepEqual(await getTexts(page, '[aria-sort="ascending"]'), ["Words"]);

    assert.equal(await countVisible(page, NAME_CELLS), 500);
    await setFilter(page, "/599");
    assert.deepEqual(await getTexts(page, NAME_CELLS), ["batch/599.txt"]);
    await setFilter(page, "");
    await clickElement(page, "::-p-text(Show all 600 rows)");
    assert.equal(await countVisible(page, NAME_CELLS), 600);
  });
});

test("the overview clips nothing in a narrow window", async () => {
  const longName = "Submission_with_a_very_long_file_name_and_no_spaces_final_version_2.txt";
  const sharedText = generateParagraph(100, 60);
  writeFiles({
    [`narrow/${longName}`]: `${generateParagraph(1, 30)} ${sharedText} “${generateParagraph(101, 40)}”`,
    "narrow/second.txt": `${generateParagraph(2, 2000)} ${sharedText} ${generateParagraph(101, 40)}`,
    [`narrow/empty_${longName}`]: "Absent.",
  });
  writeReport("narrow-reports", ["cross", "narrow", "--exclude-quotes"]);
  await withPage("narrow-reports/index.html", {}, async (page) => {
    assert.equal(await countVisible(page, "#documents th"), 8);
    for (const width of [1101, 961, 768, 390, 320]) {
      await page.setViewport({ width, height: 700 });
      assert.deepEqual(await findClippedTexts(page), [], `width=${width}`);
    }
    const labels = await page.$$eval("#documents tbody tr:first-child td", (cells) =>
      cells.map((cell) => JSON.parse(getComputedStyle(cell, "::before").content)),
    );
    assert.deepEqual(labels, await getTexts(page, "#documents th"));
    await saveScreenshot(page, "overview-phone.png", { fullPage: true });
  });
});

test("the overview shows its filter, prints it, and restores it after Back and reload", async () => {
  const essays = Array.from({ length: 15 }, (_, n) => [`filter/essay-${n}.txt`, generateParagraph(n, 200 + n)]);
  writeFiles({ ...Object.fromEntries(essays), "filter-sources/a.txt": generateParagraph(7, 100) });
  writeReport("filter-reports", ["query", "filter-sources", "filter"]);
  await withPage("filter-reports/index.html", {}, async (page) => {
    const status = "6 of 15 rows match the filter “ESSAY-1”.";
    const assertFilterState = async () => {
      assert.equal(await page.$eval("input", (input) => input.value), "ESSAY-1");
      assert.equal(await getText(page, ".filter-status"), status);
      assert.deepEqual(await getTexts(page, NAME_CELLS), [14, 13, 12, 11, 10, 1].map((n) => `filter/essay-${n}.txt`));
    };
    await setFilter(page, "ESSAY-1");
    await page.click(WORDS_BUTTON);
    await assertFilterState();
    assert.ok((await printPages(page, "overview-filtered.pdf"))[0].includes(status));

    await clickElement(page, 'nav a[href="#documents"]');
    await openReport(page, "filter/essay-12.txt");
    await goBack(page, "index.html#documents");
    await assertFilterState();
    await page.reload();
    await assertFilterState();

    // 205 is a word count, and the filter is for names.
    await setFilter(page, "205");
    assert.equal(await getText(page, ".filter-status"), "None of 15 rows matches the filter “205”.");
    await setFilter(page, "");
    assert.equal(await getText(page, ".filter-status"), "");
    assert.equal(await countVisible(page, NAME_CELLS), 15);
  });
});
