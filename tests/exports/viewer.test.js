// Steps through the exported page in Chromium.

import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import {
  HOSTILE_NAME,
  contentOf,
  exported,
  foundLoss,
  launch,
  openFile,
  sample,
} from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const browser = await launch();

/**
 * @param {string} trace
 * @param {import("playwright-core").BrowserContextOptions} options
 */
const view = (trace, hash = "", options = {}) =>
  openFile(browser, exported(trace, "html"), hash, options);

/**
 * @param {Page} page
 * @param {string} selector
 */
const texts = (page, selector) => page.locator(selector).allTextContents();

/** @param {Page} page */
const position = (page) => page.locator("#position").textContent();

describe("the page", () => {
  after(() => browser.close());

  it("steps with keys, buttons and clicks, and keeps the step in the address", async () => {
    const { page, problems } = await view(sample("loss"));
    for (const [key, step] of Object.entries({ ArrowUp: 0, ArrowRight: 1, End: 6, ArrowLeft: 5 })) {
      await page.keyboard.press(key);
      assert.equal(await position(page), `Step ${step} of 6`);
    }
    await page.click("#previous");
    assert.equal(await page.textContent("#caption"), "FAULT broker 1 is killed");
    await page.click("#steps >> text=broker 2 fetches m1");
    await page.waitForURL(/#step=3$/);
    await page.reload();
    assert.equal(await position(page), "Step 3 of 6");
    assert.deepEqual(await texts(page, "[aria-current=step] .arrow"), ["fetch 12", "m1"]);
    await page.evaluate(() => (location.hash = "#step=999"));
    await page.waitForURL(/#step=6$/);
    assert.deepEqual(problems, []);
  });

  it("shows each log with its marks and badges", async () => {
    const { page } = await view(sample("loss"), "#step=2");
    const broker = '[data-party="broker 1"]';
    assert.deepEqual(await texts(page, `${broker} .badge`), ["leader", "ISR"]);
    assert.deepEqual(await texts(page, `${broker} .cell b`), ["…", "m1", "m2"]);
    assert.deepEqual(await texts(page, `${broker} .end`), ["LEO 14", "HW 12"]);
    const hw = await page.locator(`${broker} .hw`).boundingBox();
    const firstUncommitted = await page.locator(`${broker} .cell`).nth(1).boundingBox();
    assert.ok(hw && firstUncommitted && Math.abs(hw.x - firstUncommitted.x) < 8);
    await page.keyboard.press("End");
    assert.deepEqual(await texts(page, `${broker} .cell.lost.gone b`), ["m2"]);
    assert.deepEqual(await texts(page, ".offsets .lost"), ["13 ✕"]);
  });

  it("steps through the loss of offsets 14 and 15 that a check finds", async () => {
    const trace = foundLoss();
    const { page, problems } = await view(trace);
    for (const { text } of contentOf(trace).steps) {
      await page.keyboard.press("ArrowRight");
      assert.equal((await page.textContent("#caption"))?.replace(/^FAULT /, ""), text);
    }
    assert.deepEqual(await texts(page, ".offsets .lost"), ["14 ✕", "15 ✕"]);
    assert.deepEqual(await texts(page, ".cell.lost.gone b"), ["m3", "m4"]);
    assert.equal(await page.locator(".cell:not(.gone)", { hasText: "m2" }).count(), 3);
    assert.deepEqual(problems, []);
  });

  it("goes round a lasso of a model without logs", async () => {
    const { page, problems } = await view(sample("lasso"), "#step=3");
    await page.keyboard.press("ArrowRight");
    assert.equal(await position(page), "Step 2 of 3");
    assert.deepEqual(await texts(page, "#state .changed"), ["inside no→yes"]);
    assert.deepEqual(problems, []);
  });

  it("keeps markup in names as text", async () => {
    const { page, problems } = await view(sample("hostile"), "#step=1");
    assert.equal(await page.title(), `${HOSTILE_NAME} is violated · replicheck`);
    assert.deepEqual(await texts(page, "#lane-names b"), [HOSTILE_NAME, "end"]);
    assert.deepEqual(await texts(page, ".cell.differs b"), [HOSTILE_NAME]);
    assert.match((await texts(page, "#demand"))[0], /<b>x<\/b> &amp; .* {{trace}} <!--/);
    assert.deepEqual(problems, []);
  });

  it("follows a dark theme and fits a phone", async () => {
    const viewport = { width: 360, height: 740 };
    const { page } = await view(sample("loss"), "#step=5", { colorScheme: "dark", viewport });
    const [background, width] = await page.evaluate(() => [
      getComputedStyle(document.body).backgroundColor,
      document.documentElement.scrollWidth,
    ]);
    assert.equal(background, "rgb(18, 21, 26)");
    assert.equal(width, viewport.width);
    const next = await page.locator("#next").boundingBox();
    assert.ok(next && next.y + next.height <= viewport.height);
    await page.click("#next");
    const lastLog = await page.locator('[data-party="broker 3"]').boundingBox();
    assert.ok(lastLog && lastLog.y + lastLog.height <= next.y);
  });

  it("lists the steps when scripts are off", async () => {
    const { page } = await view(sample("loss"), "", { javaScriptEnabled: false });
    assert.equal((await texts(page, "li"))[3], "FAULT: broker 1 is killed");
  });
});
