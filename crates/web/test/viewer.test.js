// Drives the built site in Chromium. SITE is its folder, and LANDFORM the command.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { GPU, LAND, setUp, SHARE, SLIDER, Tab } from "./tab.js";

const { SITE, LANDFORM } = process.env;
const RECIPE = `// <b>Mine</b>
World(
    version: 3,
    map: (extent: 1024, size: 257),
    height: [Noise(size: 700, range: (20, 150)), Erode(cell: 16, area: (extent: 1500))],
    exports: [(file: "height.png")],
)
`;
const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
/** Places on that phone's screen. */
const [FILE, TOOLS, PANEL, RAISE, SAVE] = [
  [28, 18],
  [130, 18],
  [355, 18],
  [217, 122],
  [60, 254],
];

const meanDifference = (a, b) =>
  a.reduce((sum, value, index) => sum + Math.abs(value - b[index]), 0) / a.length;

test("the download is under 4 MB", () => {
  const files = readdirSync(SITE, { recursive: true }).map((name) => join(SITE, name));
  const sizes = files
    .filter((path) => statSync(path).isFile())
    .map((path) => gzipSync(readFileSync(path)).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 4e6);
});

test("a recipe is edited, kept, shared and exported", async (context) => {
  const { address, profile, troubles, run, path } = await setUp(context);
  const tab = await Tab.showing(await profile(), address, "mine.ron", RECIPE);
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
  const friend = await Tab.open(await profile(), link);
  await friend.titled("mine.ron");
  assert.ok((await friend.land()).equals(sculpted));

  await friend.download(path("saved.zip"), () => friend.press("Control+s"));
  // The first export needs nothing more from the network.
  await friend.page.context().setOffline(true);
  await friend.download(path("maps.zip"), () => friend.press("Control+e", "Enter"));
  run("unzip", "saved.zip");
  run("unzip", "maps.zip", "-d", "browser");
  run(LANDFORM, "export", "saved.zip", "--out-dir", "command");
  const [theirs, ours] = ["command", "browser"].map((name) =>
    readFileSync(path(`${name}/height.png`)),
  );
  assert.ok(ours.equals(theirs) && ours.length > 10000);
  assert.match(readFileSync(path("mine.ron"), "utf8"), /<b>Mine<\/b>/);

  // A link that was cut short shows a message, and leaves the work as it is.
  await tab.page.keyboard.press("Escape");
  await tab.page.goto(link.slice(0, -40));
  await tab.says(/link is damaged/);
  await tab.press("Escape");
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
  assert.deepEqual(troubles, []);
});

test("a GeoTIFF opens by itself, and a cut-off one of its name replaces nothing", async (context) => {
  const { address, profile, troubles, run, path } = await setUp(context);
  const alps =
    "World(version: 3, map: (extent: 9000, size: 129), height: [Noise(size: 5000, range: (1500, 3500))])";
  writeFileSync(path("alps.ron"), alps);
  run(LANDFORM, "export", "alps.ron", "-o", "plain.tif");
  const corners = ["400000", "5109000", "409000", "5100000"];
  run(
    "gdal_translate",
    "-q",
    "-a_srs",
    "EPSG:32632",
    "-a_ullr",
    ...corners,
    "plain.tif",
    "dem.tif",
  );
  const dem = readFileSync(path("dem.tif"));

  const tab = await Tab.open(await profile(), address);
  await tab.titled("island");
  await tab.drop({ "dem.tif": dem });
  await tab.rest();
  await tab.press("Enter");
  await tab.titled("dem.tif");
  await tab.rest();
  const shown = await tab.land({ x: 700, y: 130, width: 140, height: 90 });
  assert.ok(new Set(shown).size > 50, "it is lit and coloured");
  assert.ok(shown.filter((value) => value > 225).length < shown.length / 10, "it is not white");
  await tab.drop({ "dem.tif": dem.subarray(0, dem.length / 2) });
  await tab.says(/Nothing was replaced/);
  await tab.page.reload();
  await tab.titled("dem.ron");
  await tab.download(path("saved.zip"), () => tab.press("Control+s"));
  const height = JSON.parse(run(LANDFORM, "sample", "saved.zip", "0,0", "--json")).height;
  const surveyed = Number(run("gdallocationinfo", "-valonly", "dem.tif", "64", "64"));
  assert.ok(Math.abs(height - surveyed) < 0.01, `${height} is not ${surveyed}`);
  assert.deepEqual(troubles, []);
});

test("a road that cannot be built is named on the banner", async (context) => {
  const { address, profile } = await setUp(context);
  const text = `World(version: 3, map: (extent: 1000), height: [Constant(value: 20), Lake(radius: 200, level: 19),
    Road(points: [(600, 0), (0, 0)])])`;
  const tab = await Tab.showing(await profile(), address, "road.ron", text);
  await tab.says(/Line 2: this road cannot be built at 0,0/);
});

test("on an upright phone the land fills the screen, and is sculpted and saved by touch", async (context) => {
  const { address, profile, troubles, path } = await setUp(context);
  const text =
    "World(version: 3, map: (extent: 1000), height: [Noise(size: 400, range: (20, 150))])";
  const tab = await Tab.showing(await profile(PHONE), address, "mine.ron", text);
  const tap = async (x, y) => {
    await tab.page.touchscreen.tap(x, y);
    await tab.rest();
  };
  const isLand = async (y) => {
    const row = await tab.land({ x: 0, y, width: 390, height: 1 });
    return row.every((value, index) => index % 3 !== 1 || value > 45);
  };
  assert.ok((await isLand(110)) && (await isLand(680)));
  await tap(...PANEL);
  assert.ok((await isLand(110)) && !(await isLand(680)));
  await tap(...PANEL);

  await tap(...TOOLS);
  await tap(...RAISE);
  const finger = await tab.page.context().newCDPSession(tab.page);
  for (const [type, x] of [
    ["touchStart", 120],
    ["touchMove", 180],
    ["touchMove", 240],
    ["touchEnd"],
  ]) {
    await finger.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [{ x, y: 400 }] : [] });
  }
  await tab.titled("mine.ron *");
  await tap(...FILE);
  assert.equal(await tab.download(path("saved"), () => tap(...SAVE)), "mine.zip");
  assert.deepEqual(troubles, []);
});

/** Makes WebGL what it is on a modest phone. */
function limitWebGl() {
  const [HIDDEN, LARGEST] = ["OES_texture_float_linear", 4096];
  const gl = WebGL2RenderingContext.prototype;
  const wrap = (name, change) => {
    const original = gl[name];
    gl[name] = function (...args) {
      return change(() => original.apply(this, args), ...args);
    };
  };
  wrap("getSupportedExtensions", (call) => call().filter((name) => name !== HIDDEN));
  wrap("getExtension", (call, name) => (name === HIDDEN ? null : call()));
  wrap("getParameter", (call, name) => (name === gl.MAX_TEXTURE_SIZE ? LARGEST : call()));
  wrap("texStorage2D", (call, ...args) => (Math.max(...args.slice(3)) > LARGEST ? null : call()));
}

test("with no filtering of floats and small textures, the land is the same", async (context) => {
  const { address, profile, troubles } = await setUp(context);
  const usual = await Tab.showing(await profile(), address, "mine.ron", RECIPE);
  const expected = await usual.land();
  await usual.page.close();

  const limited = await profile();
  await limited.addInitScript(limitWebGl);
  const tab = await Tab.showing(limited, address, "mine.ron", RECIPE);
  assert.ok((await tab.land()).equals(expected));
  await tab.click(GPU);
  await tab.says(/differ from the CPU's by (0|0\.0\d*) m/);
  assert.ok(meanDifference(await tab.land(LAND), expected) < 1);
  assert.deepEqual(troubles, []);
});

test("with no WebGL 2 it says so", async (context) => {
  const { address, browser } = await setUp(context, ["--disable-webgl2"]);
  const page = await browser.newPage();
  await page.goto(address);
  assert.match(await page.getByText("needs WebGL 2").textContent(), /hardware acceleration/);
});
