// The document report on a phone, and at 200% zoom.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clickElement, countVisible, findClippedTexts, getText, isOnScreen, pressKey, saveScreenshot, waitForLayout, withPage,
} from "./browser.js";
import { generateParagraph, writeFiles, writeReport } from "./fixtures.js";
import { writeThesisReport } from "./reports.js";

const passages = writeThesisReport();

async function assertShownWithSource(page, number) {
  assert.equal(await getText(page, ".steps b"), `Passage ${number} of ${passages.length}`);
  assert.equal(await getText(page, ".inspector h3 bdi"), passages[number - 1].id);
  for (const selector of [`#d${number}`, ".inspector h3 bdi", '[data-step="1"]', '[data-step="-1"]']) {
    assert.ok(await isOnScreen(page, selector), `${selector} is on screen for passage ${number}`);
  }
}

test("a report clips nothing in a narrow window", async () => {
  const longName = "Submission_with_a_very_long_file_name_and_no_spaces_final_version_2";
  const [copiedText, quotedText] = [generateParagraph(1, 60), generateParagraph(2, 40)];
  writeFiles({
    [`long-names/${longName}_a.txt`]: copiedText,
    [`long-names/${longName}_b.txt`]: copiedText,
    "long-names/quoted.txt": quotedText,
    [`${longName}.html`]: `<p>${copiedText}<p>${generateParagraph(3, 1200)} “${quotedText}” A pаrk.<p hidden>${longName}`,
  });
  writeReport("narrow.html", ["query", "long-names", `${longName}.html`, "--exclude-quotes"]);
  for (const width of [961, 640, 390, 320]) {
    await withPage("narrow.html", { viewport: { width, height: 700 } }, async (page) => {
      await saveScreenshot(page, `summary-${width}.png`);
      await pressKey(page, "j");
      assert.equal(await countVisible(page, "#exclusions, #flags, .shown"), 3);
      assert.deepEqual(await findClippedTexts(page), [], `width=${width}`);
    });
  }
});

test("a tap on a badge or on highlighted text shows the passage with its own source", () =>
  withPage("thesis.html", { viewport: { width: 390, height: 750, hasTouch: true } }, async (page) => {
    for (const [selector, number] of [["#d9", 9], ['.in[data-passage="20"] mark', 20]]) {
      // The inspector opens over this part of the viewport.
      await page.$eval(`#d${number}`, (badge) => badge.scrollIntoView());
      await waitForLayout(page);
      await page.evaluate(() => scrollBy(0, -330));
      await waitForLayout(page);
      assert.equal(await countVisible(page, ".shown"), 0);
      await page.tap(selector);
      await waitForLayout(page);
      await assertShownWithSource(page, number);
    }
    await saveScreenshot(page, "phone.png");
    await page.tap('[data-step="1"]');
    await waitForLayout(page);
    await assertShownWithSource(page, 21);

    await clickElement(page, ".inspector .more");
    assert.ok(await isOnScreen(page, "#p21 .origin bdi"));
    assert.equal(await getText(page, "#p21 .origin bdi"), passages[20].id);
    await saveScreenshot(page, "phone-card.png");
  }));

test("at 200% zoom, J shows each passage with its own source, and Close uncovers the text", () =>
  withPage("thesis.html", { viewport: { width: 640, height: 360, deviceScaleFactor: 2 } }, async (page) => {
    for (const [key, expectedNumber] of [["k", 60], ["j", 1], ["j", 2]]) {
      await pressKey(page, key);
      await assertShownWithSource(page, expectedNumber);
    }
    await saveScreenshot(page, "zoom.png");
    await page.click("[data-close]");
    assert.equal(await countVisible(page, ".shown"), 0);
    assert.ok(await isOnScreen(page, '[data-step="1"]'));
  }));
