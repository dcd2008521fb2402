import assert from "node:assert/strict";
import { test } from "node:test";
import { pixels, serve } from "./browser.js";

test("the example shows land in Chromium", async (context) => {
  const [address, browser] = await serve(context, ".");
  const page = await browser.newPage({ viewport: { width: 800, height: 450 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(address);
  await page.waitForSelector("body.settled", { timeout: 200000 });
  await page.screenshot({ path: "example.png", timeout: 120000 });
  const ground = await pixels(page, { x: 0, y: 300, width: 800, height: 150 });
  assert.ok(new Set(ground).size > 100);
  assert.deepEqual(errors, []);
});
