// Right-to-left scripts, and scripts without spaces.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getText, getTexts, pressKey, saveScreenshot, withPage } from "./browser.js";
import { writeFiles, writeReport } from "./fixtures.js";

const HEBREW =
  "Python היא שפת תכנות נפוצה, ותלמידים רבים לומדים אותה בשנה הראשונה, כי קל לקרוא אותה וקל לכתוב בה " +
  "תוכניות קצרות שמעבדות טקסט, מציירות תרשימים ובודקות השערות.";
const ARABIC =
  "تبقى المدن الكبيرة دافئة في الليل لأن الحجر والإسمنت يخزنان حرارة الشمس طوال النهار ثم " +
  "يطلقانها ببطء بعد الغروب، ولأن المباني العالية تحجب السماء عن الشوارع الضيقة.";
const ENGLISH =
  "שלום is the usual greeting, and visitors hear it in every shop and on every bus from early in the " +
  "morning until the streets are empty at night.";
const CHINESE =
  "大城市在夜里仍然很热，因为砖石和水泥在白天吸收了大量阳光，天黑以后才慢慢把热量放出来。" +
  "高楼又挡住了街道上方的天空，热量只能在墙壁之间来回传递，很难散到空中去。";

/** For each element, the direction in which the first two words of its text are laid out. */
const measureDirections = (page, selector) =>
  page.$$eval(selector, (elements) =>
    elements.map((element) => {
      const node = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
      const [firstLeft, secondLeft] = [1, node.data.indexOf(" ") + 1].map((offset) => {
        const range = new Range();
        range.setStart(node, offset);
        range.setEnd(node, offset + 1);
        return range.getBoundingClientRect().left;
      });
      return firstLeft < secondLeft ? "ltr" : "rtl";
    }),
  );

test("a paragraph and its excerpts have the direction of its main script", async () => {
  const text = `${HEBREW}\n\n${ENGLISH}\nهذا رأيي أنا. ${ARABIC}\n\n“CPU הוא המעבד הראשי של המחשב.”`;
  writeFiles({ "rtl/עברית.txt": HEBREW, "rtl/مدن.txt": ARABIC, "rtl/english.txt": ENGLISH, "rtl.txt": text });
  writeReport("rtl.html", ["query", "rtl", "rtl.txt", "--exclude-quotes"]);
  await withPage("rtl.html", { viewport: { width: 1280, height: 2400 } }, async (page) => {
    assert.equal(await getText(page, ".text"), text);
    for (const [index, expected] of ["rtl", "ltr", "rtl"].entries()) {
      await pressKey(page, "j");
      const selector = `.in[data-passage="${index + 1}"], #p${index + 1} blockquote, .shown .sides > :last-child blockquote`;
      assert.deepEqual(await measureDirections(page, selector), Array(4).fill(expected));
    }
    assert.deepEqual(await measureDirections(page, "#exclusions bdi"), ["rtl"]);
    await saveScreenshot(page, "rtl.png");
  });
});

test("Chinese excerpts gain no spaces at line breaks, and the unit of word counts is stated", async () => {
  const wrapLines = (width) => CHINESE.replace(RegExp(`.{${width}}`, "g"), "$&\n");
  writeFiles({ "chinese.txt": wrapLines(15), "chinese-source.txt": wrapLines(11) });
  writeReport("chinese.html", ["compare", "chinese.txt", "chinese-source.txt"]);
  await withPage("chinese.html", {}, async (page) => {
    assert.deepEqual(await getTexts(page, "#p1 blockquote"), [CHINESE, CHINESE]);
    const wordCount = Math.ceil(CHINESE.match(/\p{Script=Han}/gu).length / 2);
    assert.match(await getText(page, "#p1 .facts"), RegExp(`${wordCount} of ${wordCount} words shared`));
    for (const selector of ["#summary .unit", "#p1 .unit"]) {
      assert.match(await getText(page, selector), /Two Chinese characters count as one word/);
    }
  });
});
