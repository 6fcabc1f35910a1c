// Selecting passages: by pointer, keyboard, link and history.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  browserName, clickElement, countVisible, getText, getTexts, goBack, isOnScreen, pressKey, saveScreenshot,
  waitForLayout, withPage,
} from "./browser.js";
import { generateParagraph, writeFiles, writeReport } from "./fixtures.js";
import { OVERLAP_REPORT, writeOverlapReport, writeThesisReport } from "./reports.js";

const passages = writeThesisReport();
const getHash = (page) => page.evaluate(() => location.hash);

/** Asserts that the inspector, the URL and the text all show the passage `number`. */
async function assertSelected(page, number) {
  assert.ok(await isOnScreen(page, `#d${number}`), `passage ${number} is on screen`);
  assert.equal(await getText(page, ".steps b"), `Passage ${number} of ${passages.length}`);
  assert.equal(await getText(page, ".inspector h3 bdi"), passages[number - 1].id);
  assert.equal(await getHash(page), `#d${number}`);
  assert.deepEqual(await page.$$eval(".badge.selected", (badges) => badges.map(({ id }) => id)), [`d${number}`]);
}

describe("the inspector, the URL and the text agree", () => {
  test("after stepping and reloading", () =>
    withPage("thesis.html", {}, async (page) => {
      for (let count = 0; count < 31; count++) await page.keyboard.press("j");
      await assertSelected(page, 31);
      await page.reload();
      await assertSelected(page, 31);
    }));

  test("after following links and going back", () =>
    withPage("thesis.html", { hash: "#d31" }, async (page) => {
      await assertSelected(page, 31);
      await clickElement(page, ".inspector .more");
      assert.ok(await isOnScreen(page, "#p31 h4"));
      await clickElement(page, "#p38 .facts a");
      await assertSelected(page, 38);
      await goBack(page, "#p31");
      assert.ok(await isOnScreen(page, "#p31 h4"));
      await goBack(page, "#d31");
      await assertSelected(page, 31);
    }));

  test("after opening a link to a card", () =>
    withPage("thesis.html", { hash: "#p45" }, async (page) => {
      assert.ok(await isOnScreen(page, "#p45 h4"));
      await pressKey(page, "j");
      await assertSelected(page, 46);
    }));

  test("after scrolling and pressing Next", () =>
    withPage("thesis.html", { hash: "#d3" }, async (page) => {
      await assertSelected(page, 3);
      await page.$eval("#d40", (badge) => badge.scrollIntoView());
      await assertSelected(page, 40);
      await page.click('[data-step="1"]');
      await assertSelected(page, 41);

      await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
      await waitForLayout(page);
      assert.equal(await getHash(page), "");
    }));

  test("when the URL names no passage", () =>
    withPage("thesis.html", { hash: "#d999" }, async (page) => {
      assert.equal(await getText(page, ".steps b"), "60 passages");
      assert.equal(await countVisible(page, ".selected, .shown"), 0);
    }));
});

test("J starts at passage 1, and J and K wrap around", () =>
  withPage("thesis.html", {}, async (page) => {
    for (const [key, expectedNumber] of [["j", 1], ["J", 2], ["k", 1], ["k", 60], ["j", 1]]) {
      await pressKey(page, key);
      await assertSelected(page, expectedNumber);
      assert.equal(await page.evaluate(() => document.activeElement.id), `d${expectedNumber}`);
    }
  }));

test("J and K work on other keyboard layouts, and not in a text field", () =>
  withPage("thesis.html", {}, async (page) => {
    const dispatchKey = (selector, key, code) =>
      page.$eval(selector, (target, init) => target.dispatchEvent(new KeyboardEvent("keydown", init)), {
        key, code, bubbles: true,
      });
    // Hebrew, Russian, Hebrew, Dvorak's J, and Dvorak's H in the position of J.
    const cases = [["ח", "KeyJ", 1], ["о", "KeyJ", 2], ["ל", "KeyK", 1], ["j", "KeyC", 2], ["h", "KeyJ", 2]];
    for (const [key, code, expectedNumber] of cases) {
      await dispatchKey("body", key, code);
      await assertSelected(page, expectedNumber);
    }
    await page.$eval("footer", (footer) => footer.append(document.createElement("input")));
    await dispatchKey("footer input", "j", "KeyJ");
    await assertSelected(page, 2);
  }));

test("Tab and Enter select a passage", () =>
  withPage("thesis.html", {}, async (page) => {
    for (let count = 0; count < 40 && !(await page.$("#d2:focus")); count++) await page.keyboard.press("Tab");
    await pressKey(page, "Enter");
    await assertSelected(page, 2);
  }));

test("a passage inside another, or the fifth at one offset, has its extent marked", async () => {
  const text = writeOverlapReport();
  await withPage(OVERLAP_REPORT, {}, async (page) => {
    const excerpts = new Set();
    for (let number = 1; number <= 7; number++) {
      await pressKey(page, "j");
      const highlights = await page.evaluate(() => Array.from(CSS.highlights.get("selected"), String));
      assert.deepEqual(highlights, await getTexts(page, `#p${number} .sides > :first-child blockquote`));
      assert.ok(text.includes(highlights[0]));
      assert.ok(await isOnScreen(page, `#d${number}`));
      excerpts.add(highlights[0]);
    }
    assert.equal(excerpts.size, 7);
    await saveScreenshot(page, "nested.png");
  });
});

const skip = browserName === "firefox" && "Firefox ESR lacks the command emulation.setScriptingEnabled";
test("without scripts, a badge leads to both sides", { skip }, () =>
  withPage("thesis.html", { hasScripts: false }, async (page) => {
    assert.equal(await countVisible(page, ".inspector"), 0);
    await page.click("#d1");
    assert.equal(await countVisible(page, "#p1:target"), 1);
  }));

test("links stay on the page inside a notebook's frame", () =>
  withPage("thesis.html", {}, async (page) => {
    const content = await page.content();
    await page.setContent('<iframe width="760" height="460"></iframe>');
    await page.$eval("iframe", (frame, html) => (frame.srcdoc = html), content);
    const frame = await page.waitForFrame((frame) => frame.url() === "about:srcdoc");
    await frame.waitForSelector("footer");
    await clickElement(frame, "#d2");
    await clickElement(frame, ".inspector .more");
    assert.ok(await isOnScreen(frame, "#p2 h4"));
    assert.equal(frame.url(), "about:srcdoc");
  }));

test("a 1,000-page book with 2,000 passages is laid out only where it is read", async () => {
  const files = { "book.txt": "" };
  for (let index = 0; index < 2000; index++) {
    const [copiedText, source] = [generateParagraph(2 * index, 60), `library/${index % 200}.txt`];
    const words = copiedText.split(" ").map((word, position) => (index % 2 && position % 5 === 3 ? "changed" : word));
    files["book.txt"] += `${generateParagraph(2 * index + 1, 160)} ${words.join(" ")}\n\n`;
    files[source] = `${files[source] ?? ""}${copiedText}\n`;
  }
  writeFiles(files);
  writeReport("book.html", ["query", "library", "book.txt"]);
  await withPage("book.html", {}, async (page) => {
    assert.equal(await countVisible(page, ".passage"), 2000);
    await pressKey(page, "k");
    assert.ok(await isOnScreen(page, "#d2000"));
    const renderedCount = await page.$$eval(
      ".text .badge, .passage h4",
      (elements) => elements.filter((element) => element.checkVisibility({ contentVisibilityAuto: true })).length,
    );
    assert.ok(renderedCount < 100, `renderedCount=${renderedCount}`);
    await page.click(".inspector .more");
    assert.ok(await isOnScreen(page, "#p2000 h4"));
  });
});
