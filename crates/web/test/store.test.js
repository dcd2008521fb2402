// No work is lost in the browser's store, and none leaks from it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { setUp, SHARE, Tab } from "./tab.js";

const recipe = (seed, step = "Noise(size: 700, range: (20, 150))") =>
  `World(version: 3, seed: ${seed}, map: (extent: 1024), height: [${step}])`;
const tile = (x) => `ncols 2 nrows 2 xllcorner ${x} yllcorner 0 cellsize 300 50 60 70 80`;
/** Places in the window: the menu and its item, the first two buttons of the list, and of the question. */
const [FILE, RECENT] = [
  { x: 22, y: 12 },
  { x: 60, y: 76 },
];
const OPEN_SECOND = { x: 390, y: 204 };
const DISCARD = { x: 614, y: 166 };

const seedOf = async (tab) => /seed: (\d+)/.exec((await tab.files())["mine.ron"])[1];

async function listed(tab) {
  await tab.click(FILE);
  await tab.click(RECENT);
  return (await tab.messages()).match(/^\w+\.ron, (not )?saved/gm) ?? [];
}

test("two tabs keep their own work, and what a closed one left is listed", async (context) => {
  const { address, profile, troubles } = await setUp(context);
  const shared = await profile();
  const first = await Tab.showing(shared, address, "mine.ron", recipe(1));
  await first.typeSeed("11");

  const second = await Tab.open(shared, address);
  for (let visit = 0; visit < 9; visit++) {
    await second.page.goto(`${address}?visit=${visit}`);
    await second.titled("mine.ron *");
  }
  await second.typeSeed("22");
  await second.press("Enter");
  await first.page.reload();
  await first.titled("mine.ron *");
  assert.deepEqual([await seedOf(first), await seedOf(second)], ["11", "22"]);

  await first.page.close();
  assert.deepEqual(await listed(second), ["mine.ron, not saved", "mine.ron, not saved"]);
  await second.click(OPEN_SECOND);
  assert.equal(await seedOf(second), "11");

  // Only the user lets work go.
  await second.drop({ "other.ron": recipe(3) });
  await second.says(/Save your changes/);
  await second.rest();
  await second.click(DISCARD);
  await second.titled("other.ron");
  assert.deepEqual(await listed(second), ["other.ron, saved", "mine.ron, not saved"]);
  assert.deepEqual(troubles, []);
});

test("when the store is full it says so, and leaving asks first", async (context) => {
  const { address, profile } = await setUp(context);
  const tab = await Tab.open(await profile(), address);
  const devTools = await tab.page.context().newCDPSession(tab.page);
  const origin = new URL(address).origin;
  await devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 2e6 });
  await tab.titled("island");
  const noise = Buffer.from(Float32Array.from({ length: 1400 ** 2 }, Math.random).buffer);
  const step = 'Heightmap(file: "large.r32", spacing: 1)';
  await tab.drop({ "mine.ron": recipe(1, step), "large.r32": noise });
  await tab.says(/cannot keep your work, since its store is full/);

  await tab.typeSeed("5");
  const asked = tab.page.waitForEvent("dialog");
  await tab.page.close({ runBeforeUnload: true });
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();
  await devTools.send("Storage.overrideQuotaForOrigin", { origin });
  await tab.typeSeed("6");
  await tab.says(/^(?!.*cannot keep)/s);
  await tab.page.reload();
  await tab.titled("mine.ron *");
  assert.equal(await seedOf(tab), "6");
});

test("a link holds what shows and only what is read, and opens beside unsaved work", async (context) => {
  const { address, profile, troubles, run, path } = await setUp(context);
  const shared = await profile();
  const tab = await Tab.open(shared, address);
  await tab.titled("island");
  await tab.drop({ "private.asc": tile(9000) });
  await tab.says(/Use it as the land/);
  await tab.press("Enter");
  await tab.titled("private.asc");
  await tab.rest();
  const step = 'Heightmap(file: "tiles/*.asc")';
  await tab.drop({ "mine.ron": recipe(1, step), "a.asc": tile(0), "diary.txt": "private" });
  await tab.titled("mine.ron");
  await tab.drop({ "b.asc": tile(600) });
  await tab.says(/Read tiles\/b.asc/);

  // As on plain HTTP.
  await tab.page.evaluate(() => delete Navigator.prototype.clipboard);
  await tab.typeSeed("77");
  await tab.click(SHARE);
  const link = await tab.page.getByRole("textbox", { name: "Copy the link" }).inputValue();
  writeFileSync(path("link.zip"), Buffer.from(link.split("=")[1], "base64url"));
  assert.equal(run("unzip", "-Z1", "link.zip"), "mine.ron\ntiles/a.asc\ntiles/b.asc\n");
  assert.equal(run("unzip", "-p", "link.zip", "mine.ron"), recipe(77, step));
  await tab.page.close();

  const later = await Tab.open(shared, link);
  await later.titled("mine.ron");
  await later.rest();
  assert.deepEqual(await listed(later), [
    "mine.ron, saved",
    "mine.ron, not saved",
    "private.ron, saved",
  ]);
  await later.press("Escape", "Control+Shift+s", "Control+a");
  await later.page.keyboard.type("ours");
  assert.equal(await later.download(path("saved.zip"), () => later.press("Enter")), "ours.zip");
  assert.equal(run("unzip", "-Z1", "saved.zip"), "ours.ron\ntiles/a.asc\ntiles/b.asc\n");
  assert.deepEqual(troubles, []);
});

test("what a released version stored or linked opens whole", async (context) => {
  const { address, profile, troubles, run, path } = await setUp(context);
  const good = recipe(1, 'Heightmap(file: "tiles/*.asc")');
  const typed = good.replace("seed:", "sede");
  // Those versions kept rasters with no folders.
  const stored = { "mine.ron": good, "a.asc": tile(0), "/typed": typed, "/unsaved": "" };
  const shared = await profile();
  const tab = await Tab.open(shared, `${address}store.js`);
  await tab.page.evaluate(async (stored) => {
    const encode = ([name, text]) => [name, new TextEncoder().encode(text)];
    const request = indexedDB.open("landform");
    request.onupgradeneeded = () =>
      request.result
        .createObjectStore("work")
        .put(Object.entries(stored).map(encode), 1.7e12 + 0.5);
    await new Promise((resolve) => (request.onsuccess = resolve));
  }, stored);
  await tab.page.goto(address);
  await tab.titled("mine.ron * (has a mistake)");
  await tab.says(/This is the last good world/);
  await tab.download(path("saved.zip"), () => tab.press("Control+s"));
  assert.equal(run("unzip", "-p", "saved.zip"), typed + tile(0));

  writeFileSync(path("old.ron"), good);
  writeFileSync(path("a.asc"), tile(0));
  run("python3", "-m", "zipfile", "-c", "link.zip", "old.ron", "a.asc");
  await tab.page.goto(`${address}#world=${readFileSync(path("link.zip"), "base64url")}`);
  await tab.titled("old.ron");
  assert.deepEqual(troubles, []);
});
