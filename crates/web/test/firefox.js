// The site in Firefox, which Playwright cannot drive. `.ci/packages` runs this beside Puppeteer, with a display.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "puppeteer-core";
import { host, pixels } from "../../js/test/browser.js";

const MIDDLE = { x: 450, y: 150, width: 400, height: 200 };

test("the first screen shows an island", async (context) => {
  const browser = await launch({
    browser: "firefox",
    executablePath: execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim(),
    headless: false,
    defaultViewport: { width: 1100, height: 480 },
    extraPrefsFirefox: { "webgl.force-enabled": true },
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(await host(context, process.env.SITE));

  const greenShare = async () => {
    const rgb = await pixels(page, MIDDLE);
    const isGreen = (_, at) => at % 3 === 1 && rgb[at] > Math.max(rgb[at - 1], rgb[at + 1]) + 10;
    return (3 * rgb.filter(isGreen).length) / rgb.length;
  };
  for (const end = Date.now() + 150000; (await greenShare()) < 0.05; await sleep(1000)) {
    assert.ok(
      Date.now() < end,
      `there is no land: ${await page.evaluate("document.body.innerText")}`,
    );
  }
  assert.equal(await page.title(), "island - Landform");
  assert.deepEqual(errors, []);
});
