import assert from "node:assert/strict";
import { test } from "node:test";
import {
  browserName, countVisible, findClippedTexts, getText, getTexts, goBack, isOnScreen, saveScreenshot, withPage,
} from "./browser.js";
import { generateParagraph, writeFiles, writeReport } from "./fixtures.js";
import { printPages } from "./pdf.js";

const STATUS = '#compare [role="status"]';
const essay = generateParagraph(1, 300);
const formatId = (number) => `class/student-${String(number).padStart(2, "0")}.txt`;
const editedWords = essay.split(" ").with(100, "EDITED");

// Students 1 to 15 share one essay, 14 to 26 a short passage, and three pairs have more.
const files = {};
for (let number = 1; number <= 30; number++) {
  const parts = [generateParagraph(100 + number, number <= 15 ? 20 : 400)];
  if (number <= 15) parts.push(number === 7 ? editedWords.join(" ").toUpperCase() : essay);
  if (number >= 14 && number <= 26) parts.push(generateParagraph(200 + number, 40), generateParagraph(2, 40));
  if (number === 20 || number === 24) parts.unshift(generateParagraph(3, 200));
  if (number === 24 || number === 27) parts.push(generateParagraph(300 + number, 40), generateParagraph(4, 50));
  if (number === 28 || number === 29) parts.push(generateParagraph(5, 120));
  files[formatId(number)] = parts.join("\n\n");
}
writeFiles({ ...files, "library/book.txt": generateParagraph(5, 120) });
writeReport("class-reports", ["cross", "class"]);

async function selectDocuments(page, ...ids) {
  for (const [index, selector] of ["#left", "#right"].entries()) {
    const findValue = (options, id) => options.find((option) => option.text.endsWith(id)).value;
    await page.select(selector, await page.$$eval(`${selector} option`, findValue, ids[index]));
  }
}

const followLink = (page, selector) => Promise.all([page.waitForNavigation(), page.click(selector)]);

test("the overview puts the ring first, draws each group as a hub, and lists no pair for it", async () => {
  await withPage("class-reports/index.html", {}, async (page) => {
    assert.deepEqual(await getTexts(page, "#groups td:nth-child(3)"), ["15", "13"]);
    assert.deepEqual(await getTexts(page, ".hub text"), ["G1", "G2"]);
    const lineCounts = await page.$$eval(".spokes", (paths) => paths.map((it) => it.getAttribute("d").split("M").length - 1));
    assert.deepEqual(lineCounts, [15, 13]);
    assert.equal(await countVisible(page, ".arc"), 3);
    assert.equal(await countVisible(page, "#pairs tbody tr"), 3);
    assert.equal(await countVisible(page, ".graph circle"), 29);
    assert.equal(await getText(page, "#documents td:nth-child(3)"), "group 1 of 15 documents");
    await saveScreenshot(page, "groups-overview.png", { fullPage: true });
    assert.ok((await printPages(page, "groups-overview.pdf")).join().includes("G1"));
    await page.setViewport({ width: 320, height: 700 });
    assert.deepEqual(await findClippedTexts(page), []);
    await saveScreenshot(page, "groups-overview-phone.png", { fullPage: true });
  });
});

test("the overview leads to any two documents side by side", async () => {
  await withPage("class-reports/index.html", {}, async (page) => {
    await selectDocuments(page, formatId(3), formatId(30));
    assert.equal(await getText(page, STATUS), "These two documents share no listed passage.");

    await selectDocuments(page, formatId(14), formatId(15));
    assert.equal(await countVisible(page, `${STATUS} a`), 2);

    await selectDocuments(page, formatId(28), formatId(29));
    await followLink(page, `${STATUS} a`);
    assert.ok(await isOnScreen(page, ".source:target h3"));
    const ids = [await getText(page, "h1"), await getText(page, ".source:target h3 bdi")];
    assert.deepEqual(ids.sort(), [formatId(28), formatId(29)]);
    await goBack(page, "index.html?left=28&right=29");
    assert.match(await getText(page, STATUS), /1 passage as a pair/);

    await selectDocuments(page, formatId(12), formatId(7));
    await followLink(page, `${STATUS} a`);
    assert.deepEqual(await getTexts(page, "#texts h3 bdi"), [`12. ${formatId(12)}`, `7. ${formatId(7)}`]);
  });
});

test("a group's page marks the shared words of the two members that its URL names", async () => {
  await withPage("class-reports/group-1.html", { hash: "?left=12&right=7" }, async (page) => {
    const expectedRuns = [editedWords.slice(0, 100).join(" "), editedWords.slice(101).join(" ").slice(0, -1)];
    assert.deepEqual(await getTexts(page, "article:first-child mark"), expectedRuns);
    assert.deepEqual(await getTexts(page, "article + article mark"), expectedRuns.map((run) => run.toUpperCase()));
    assert.equal(await getText(page, "article blockquote"), essay);
    await saveScreenshot(page, "group.png", { fullPage: true });
    assert.ok((await printPages(page, "group.pdf"))[0].includes(`7. ${formatId(7)}`));

    await selectDocuments(page, formatId(2), formatId(3));
    await page.reload();
    assert.deepEqual(await getTexts(page, "#texts h3"), [2, 3].map((n) => `${n}. ${formatId(n)} 100% marked`));
    await page.setViewport({ width: 320, height: 700 });
    assert.deepEqual(await findClippedTexts(page), []);
  });
  await withPage("class-reports/group-1.html", { hash: "?left=99&right=x" }, async (page) => {
    assert.deepEqual(await getTexts(page, "#texts h3 bdi"), [`1. ${formatId(1)}`, `2. ${formatId(2)}`]);
  });
});

test("a group's page shows its passage and its members without scripts", { skip: browserName !== "chromium" }, async () => {
  await withPage("class-reports/group-1.html", { hasScripts: false }, async (page) => {
    assert.equal(await getText(page, "article blockquote"), essay);
    assert.equal(await countVisible(page, "#occurrences tbody tr"), 15);
    assert.equal(await countVisible(page, "select"), 0);
  });
});

test("--among links two documents whose passage is attributed to the index", async () => {
  writeReport("among-reports", ["query", "library", "class", "--among"]);
  await withPage("among-reports/index.html", {}, async (page) => {
    assert.deepEqual(await getTexts(page, ".hub text"), ["G1", "G2"]);
    await selectDocuments(page, formatId(28), formatId(29));
    assert.match(await getText(page, STATUS), /^They share 1 passage/);
    assert.ok(!(await getText(page, "#clusters")).includes("book"));
  });
});

test("a large group is drawn in part, and each member can be found by name", async () => {
  const records = Array.from({ length: 600 }, (_, n) => JSON.stringify({ id: `copy-${n}`, text: generateParagraph(1, 40) }));
  writeFiles({ "copies/all.jsonl": records.join("\n") });
  writeReport("copy-reports", ["cross", "copies", "--groups"]);
  await withPage("copy-reports/index.html", {}, async (page) => {
    assert.equal(await getText(page, ".omissions"), "Drawn, starting from the strongest links: 16 of 600 documents.");
    await saveScreenshot(page, "groups-large.png", { fullPage: true });
    await followLink(page, "#groups a");
    assert.equal(await page.$$eval("#right option", (options) => options.length), 501);
    await page.type(".picker + .picker input", "COPY-99");
    assert.equal((await getTexts(page, "#texts h3 bdi"))[1], "600. copy-99");
  });
});
