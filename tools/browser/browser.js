// Opens pages in the browser that BROWSER_NAME names, and inspects them.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { resolveScratchPath } from "./fixtures.js";

export const browserName = process.env.BROWSER_NAME;
export const getOutputPath = (name) => join(process.env.SCREENSHOTS, browserName, name);
const DESKTOP_VIEWPORT = { width: 1280, height: 900 };

// The pages are local files, so Firefox gets no name resolution, proxy, telemetry or updates.
const FIREFOX_PREFERENCES = {
  "app.normandy.enabled": false,
  "app.update.auto": false,
  "browser.region.network.url": "",
  "datareporting.healthreport.documentServerURI": "",
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.webservice.discoverURL": "",
  "network.captive-portal-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.sntp.pools": "",
  "network.trr.mode": 5,
  "toolkit.telemetry.server": "",
  "toolkit.telemetry.unified": false,
};

// Without the back/forward cache, Back loads the page again, so the page must restore its own state.
const LAUNCH_OPTIONS = {
  chromium: {
    browser: "chrome",
    executablePath: process.env.CHROMIUM,
    // The sandbox does not start as root, which is the usual user in a container.
    args: ["--no-sandbox", "--disable-features=BackForwardCache"],
    pipe: true,
  },
  firefox: {
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    extraPrefsFirefox: { ...FIREFOX_PREFERENCES, "browser.sessionhistory.max_total_viewers": 0 },
  },
};

let browser;
before(async () => {
  mkdirSync(getOutputPath(""), { recursive: true });
  browser = await puppeteer.launch(LAUNCH_OPTIONS[browserName]);
});
after(() => browser?.close());

/** Returns `checkPage(page)`. Fails if the page logs a message or loads another resource. */
export async function withPage(file, { hash = "", viewport = DESKTOP_VIEWPORT, hasScripts = true }, checkPage) {
  const context = await browser.createBrowserContext();
  const problems = [];
  try {
    const page = await context.newPage();
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => problems.push(message.text()));
    // Firefox reports a built-in font of its form controls as a request.
    const isExpected = (request) => request.isNavigationRequest() || request.url().startsWith("data:font/");
    page.on("request", (request) => isExpected(request) || problems.push(request.url()));
    await page.setViewport(viewport);
    if (!hasScripts) await page.setJavaScriptEnabled(false);
    await page.goto(pathToFileURL(resolveScratchPath(file)).href + hash);
    const result = await checkPage(page);
    assert.deepEqual(problems, []);
    return result;
  } finally {
    await context.close();
  }
}

export const saveScreenshot = (page, name, options) => page.screenshot({ path: getOutputPath(name), ...options });

export const getText = (page, selector) => page.$eval(selector, (element) => element.textContent);

export const getTexts = (page, selector) =>
  page.$$eval(selector, (elements) => elements.map((element) => element.textContent));

export const countVisible = (page, selector) =>
  page.$$eval(selector, (elements) => elements.filter((element) => element.checkVisibility()).length);

/** Clicks the element as a user would, once it is in view and at rest. */
export async function clickElement(page, selector) {
  await page.$eval(selector, (element) => element.scrollIntoView({ block: "nearest" }));
  await waitForLayout(page);
  await page.click(selector);
  await waitForLayout(page);
}

export async function pressKey(page, key) {
  await page.keyboard.press(key);
  await waitForLayout(page);
}

/** Goes back in the history, and waits until the URL ends with `expectedSuffix`. */
export async function goBack(page, expectedSuffix) {
  await page.evaluate(() => void setTimeout(() => history.back()));
  await page.waitForFunction(
    (suffix) => location.href.endsWith(suffix) && document.readyState === "complete",
    {},
    expectedSuffix,
  );
  await waitForLayout(page);
}

/** Waits until scrolling, and the layout and the events that follow from it, are complete. */
export const waitForLayout = (page) =>
  page.evaluate(async () => {
    for (let stableFrameCount = 0, previous; stableFrameCount < 6; previous = scrollY) {
      await new Promise(requestAnimationFrame);
      stableFrameCount = scrollY === previous ? stableFrameCount + 1 : 0;
    }
  });

/** Whether the start of the element is in the viewport, and no other element covers it. */
export async function isOnScreen(page, selector) {
  await waitForLayout(page);
  return page.$eval(selector, (element) => {
    const { left, top, width, height } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(left + width / 2, top + Math.min(height / 2, 10)));
  });
}

/** The texts that extend sideways beyond the viewport, a card, or an element that clips them. */
export const findClippedTexts = (page) =>
  page.evaluate(() => {
    for (const element of document.body.querySelectorAll("*")) element.style.contentVisibility = "visible";
    const clippedTexts = document.documentElement.scrollWidth > innerWidth ? ["the page"] : [];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const range = new Range();
    while (walker.nextNode()) {
      const node = walker.currentNode;
      // Spaces at the end of a line hang outside their box.
      range.setStart(node, 0);
      range.setEnd(node, node.data.trimEnd().length);
      const { left, right, width } = range.getBoundingClientRect();
      for (let box = node.parentElement; box && width > 0; box = box.parentElement) {
        if (!box.matches("body, .card") && getComputedStyle(box).overflowX === "visible") continue;
        const bounds = box.getBoundingClientRect();
        if (left < bounds.left - 1 || right > bounds.right + 1) clippedTexts.push(node.data);
      }
    }
    return clippedTexts;
  });
