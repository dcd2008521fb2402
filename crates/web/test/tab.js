// A tab that shows the built site, whose folder is SITE.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pixels, serve } from "../../js/test/browser.js";

/** A low window keeps the software renderer quick. The places below are those in it. */
export const DESK = { viewport: { width: 1200, height: 320 } };
export const LAND = { x: 500, y: 150, width: 300, height: 90 };
export const SEED = { x: 100, y: 66 };
export const SLIDER = { x: 174, y: 171 };
export const GPU = { x: 945, y: 12 };
export const SHARE = { x: 1109, y: 12 };

export async function until(what, holds) {
  for (const end = Date.now() + 150000; !(await holds()); await sleep(200)) {
    assert.ok(Date.now() < end, `it never happened: ${await what()}`);
  }
}

/** The site, a browser, and a folder in which programs run. All end with the test. */
export async function setUp(test, args) {
  const folder = mkdtempSync(join(tmpdir(), "landform-"));
  test.after(() => rmSync(folder, { recursive: true }));
  const [address, browser] = await serve(test, process.env.SITE, args);
  const troubles = [];
  /** Tabs of one profile share their store. */
  async function profile(options = DESK) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ permissions, ...options });
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(address).origin) troubles.push(request.url());
    });
    context.on("weberror", (error) => troubles.push(error.error()));
    // The viewer draws only while something changes, or a worker is busy.
    await context.addInitScript(() => {
      const gl = WebGL2RenderingContext.prototype;
      const clear = gl.clear;
      gl.clear = function (mask) {
        globalThis.drawn = performance.now();
        clear.call(this, mask);
      };
    });
    return context;
  }
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
  return { address, browser, profile, troubles, run, path: (name) => join(folder, name) };
}

export class Tab {
  static async open(context, address) {
    const tab = Object.assign(new Tab(), { page: await context.newPage() });
    await tab.page.goto(address);
    return tab;
  }

  /** Opens a tab on the first screen, and drops a recipe on that. */
  static async showing(context, address, name, text) {
    const tab = await Tab.open(context, address);
    await tab.titled("island");
    await tab.drop({ [name]: text });
    await tab.titled(name);
    await tab.rest();
    return tab;
  }

  titled(title) {
    const what = async () => `${title}, not ${await this.page.title()}: ${await this.messages()}`;
    return until(what, async () => (await this.page.title()) === `${title} - Landform`);
  }

  /** What the banner, the dialog and the status bar say. */
  messages() {
    return this.page.locator("#messages").textContent();
  }

  says(pattern) {
    const what = async () => `${pattern}, but ${await this.messages()}`;
    return until(what, async () => pattern.test(await this.messages()));
  }

  async rest() {
    await sleep(300);
    const isResting = () => performance.now() - globalThis.drawn > 1200;
    await until(
      () => "rest",
      () => this.page.evaluate(isResting),
    );
  }

  async land(clip = LAND) {
    await this.rest();
    return pixels(this.page, clip);
  }

  /** Takes texts or buffers by their names. */
  drop(files) {
    const encode = ([name, data]) => [name, Buffer.from(data).toString("base64")];
    return this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, data] of files) {
        const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], name));
      }
      const event = new DragEvent("drop", { dataTransfer, bubbles: true });
      document.querySelector("canvas").dispatchEvent(event);
    }, Object.entries(files).map(encode));
  }

  async click({ x, y }) {
    await this.page.mouse.click(x, y);
    await this.rest();
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.rest();
    }
  }

  async drag({ x, y }, by) {
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + by, y, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Types a seed, and stays in its box. */
  async typeSeed(seed) {
    await this.click(SEED);
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.type(seed);
    await this.rest();
  }

  /** Gives the name of the file that `act` downloads. */
  async download(path, act) {
    const started = this.page.waitForEvent("download", { timeout: 150000 });
    await act();
    const download = await started;
    await download.saveAs(path);
    return download.suggestedFilename();
  }

  /** The texts of the document's files, by their names. */
  async files() {
    const texts = () =>
      globalThis.page.keeper.files.map(([name, bytes]) => [name, new TextDecoder().decode(bytes)]);
    return Object.fromEntries(await this.page.evaluate(texts));
  }
}
