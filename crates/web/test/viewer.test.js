// Drives the built site in Chromium. SITE is its folder, and LANDFORM the command.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { pixels, serve } from "../../js/test/browser.js";

const { SITE, LANDFORM } = process.env;
const RECIPE = `// <b>Mine</b>
World(
    version: 2,
    map: (extent: 1024, size: 257),
    height: [Noise(size: 700, range: (20, 150)), Erode(cell: 16, area: (extent: 1500))],
    exports: [(file: "height.png")],
)
`;
const LAND = { x: 500, y: 150, width: 300, height: 90 };
const SLIDER = { x: 160, y: 171 };
const SHARE = { x: 1074, y: 12 };

async function until(what, holds) {
  for (const end = Date.now() + 150000; !(await holds()); await sleep(200)) {
    assert.ok(Date.now() < end, `it never happened: ${what}`);
  }
}

class Tab {
  static async open(browser, address) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({
      viewport: { width: 1200, height: 320 },
      permissions,
    });
    const tab = Object.assign(new Tab(), { page: await context.newPage(), troubles: [] });
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(address).origin)
        tab.troubles.push(request.url());
    });
    tab.page.on("pageerror", (error) => tab.troubles.push(error));
    // The viewer draws only while something changes, or a worker is busy.
    await context.addInitScript(() => {
      const gl = WebGL2RenderingContext.prototype;
      const clear = gl.clear;
      gl.clear = function (mask) {
        globalThis.drawn = performance.now();
        clear.call(this, mask);
      };
    });
    await tab.page.goto(address);
    return tab;
  }

  titled(title) {
    return until(title, async () => (await this.page.title()) === `${title} - Landform`);
  }

  async land() {
    await sleep(300);
    await until("rest", () =>
      this.page.evaluate(() => performance.now() - globalThis.drawn > 1500),
    );
    return pixels(this.page, LAND);
  }

  drop(name, text) {
    return this.page.evaluate(
      ([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document
          .querySelector("canvas")
          .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [name, text],
    );
  }

  async drag({ x, y }, by) {
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + by, y, { steps: 3 });
    await this.page.mouse.up();
  }

  async download(path, ...keys) {
    const download = this.page.waitForEvent("download", { timeout: 150000 });
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.land();
    }
    await (await download).saveAs(path);
  }
}

test("the download is under 4 MB", () => {
  const sizes = readdirSync(SITE).map((name) => gzipSync(readFileSync(join(SITE, name))).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 4e6);
});

test("a recipe is edited, kept, shared and exported", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "landform-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder });
  const [address, browser] = await serve(context, SITE);
  const tab = await Tab.open(browser, address);
  await tab.titled("island");
  await tab.drop("mine.ron", RECIPE);
  await tab.titled("mine.ron");
  const first = await tab.land();
  assert.ok(new Set(first).size > 50);

  await tab.drag(SLIDER, 30);
  await tab.titled("mine.ron *");
  assert.ok(!(await tab.land()).equals(first));
  await tab.page.keyboard.press("Control+z");
  await tab.titled("mine.ron");
  assert.ok((await tab.land()).equals(first));

  // A stroke of the brush makes a raster, which must go wherever the recipe does.
  await tab.page.keyboard.press("b");
  await tab.land();
  await tab.drag({ x: 620, y: 210 }, 60);
  await tab.land();
  await tab.page.keyboard.press("Escape");
  const sculpted = await tab.land();
  assert.ok(!sculpted.equals(first));
  await tab.page.reload();
  await tab.titled("mine.ron *");
  assert.ok((await tab.land()).equals(sculpted));

  await tab.page.mouse.click(SHARE.x, SHARE.y);
  await tab.land();
  const link = await tab.page.evaluate(() => navigator.clipboard.readText());
  const friend = await Tab.open(browser, link);
  await friend.titled("mine.ron");
  assert.ok((await friend.land()).equals(sculpted));

  await friend.download(join(folder, "saved.zip"), "Control+s");
  await friend.download(join(folder, "maps.zip"), "Control+e", "Enter");
  run("unzip", "saved.zip");
  run("unzip", "maps.zip", "-d", "browser");
  run(LANDFORM, "export", "mine.ron", "--out-dir", "command");
  const [theirs, ours] = ["command", "browser"].map((name) =>
    readFileSync(join(folder, name, "height.png")),
  );
  assert.ok(ours.equals(theirs) && ours.length > 10000);
  assert.match(readFileSync(join(folder, "mine.ron"), "utf8"), /<b>Mine<\/b>/);

  // A link that was cut short shows a message, and leaves the work as it is.
  await tab.page.keyboard.press("Escape");
  await tab.page.goto(link.slice(0, -40));
  assert.ok(!(await tab.land()).equals(sculpted));
  await tab.page.keyboard.press("Escape");
  assert.ok((await tab.land()).equals(sculpted));

  await tab.page.evaluate(() =>
    document
      .querySelector("canvas")
      .getContext("webgl2")
      .getExtension("WEBGL_lose_context")
      .loseContext(),
  );
  await tab.page.getByText("dropped this page's picture").waitFor();
  await tab.page.getByRole("button", { name: "Reload" }).click();
  await tab.titled("mine.ron *");
  assert.deepEqual([...tab.troubles, ...friend.troubles], []);
});

test("with no WebGL 2 it says so", async (context) => {
  const [address, browser] = await serve(context, SITE, ["--disable-webgl2"]);
  const page = await browser.newPage();
  await page.goto(address);
  assert.match(await page.getByText("needs WebGL 2").textContent(), /hardware acceleration/);
});
