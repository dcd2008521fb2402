// These run beside the installed package. REPOSITORY says where the fixtures are.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Chunker, Edits, Region, Streamer, TerrainWorker, World } from "landform";

const read = (path) => readFileSync(`${process.env.REPOSITORY}/crates/${path}`, "utf8");
const HILLS = `World(version: 2, scatter: [(name: "pine", spacing: 12)],
  height: [Noise(size: 900, range: (20, 200)), Erode(cell: 20)])`;

function fnv(words) {
  const bytes = new Uint8Array(BigUint64Array.from(words, BigInt).buffer);
  const mix = (hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return bytes.reduce(mix, 0xcbf29ce484222325n);
}

for (const [folder, name] of [
  ["version1", "island"],
  ["version2", "rivers"],
  ["version3", "villages"],
]) {
  test(`${folder}'s heights have their frozen hashes`, () => {
    const lines = read(`landform/tests/${folder}/hashes.txt`)
      .split("\n")
      .map((line) => line.split(/ +/));
    const world = World.fromRon(read(`landform/tests/${folder}/${name}.ron`));
    const near = world.heights(
      world.center.map((at) => at - world.extent / 8),
      world.extent / 256,
      [65, 65],
    );
    const far = world.heights([1e9, -1e9], 0.37, [17, 17]);
    const hash = fnv([near, far].map((grid) => fnv(new Uint32Array(grid.buffer))));
    assert.equal(hash, BigInt(`0x${lines.find((line) => line[0] === name)[1]}`));
  });
}

test("the page runs", async () => {
  const blocks = [...read("js/README.md").matchAll(/```js\n(.*?)```/gs)].map((found) => found[1]);
  writeFileSync(new URL("page.mjs", import.meta.url), `${blocks.join("")}export { scene };`);
  assert.ok((await import("./page.mjs")).scene.size > 10);
});

test("points, rays, chunks, rivers and files agree", () => {
  const world = World.fromRon(HILLS);
  const height = world.heightAt(18, 24);
  assert.equal(world.heights([10, 20], 2, [5, 3])[14], height);
  assert.equal(world.points("height", [18, 24])[0], height);
  assert.ok(Math.abs(world.raycast([18, 900, 24], [0, -1, 0]).position[1] - height) < 0.01);
  assert.equal(world.raycast([18, 900, 24], [0, 1, 0]), undefined);
  assert.equal(
    new Chunker(world, { cells: 16, spacing: 2 }).chunk(0, 0).heights[12 * 17 + 9],
    height,
  );
  const [river] = world.rivers([-1000, -1000], [1000, 1000]);
  assert.ok(river.points[0].position[1] >= river.points.at(-1).position[1]);
  assert.equal(world.withSeed(5).fingerprint, world.withSeed(5n).fingerprint);
  const files = { "a.r32": new Uint8Array(Float32Array.of(7, 7, 7, 7).buffer) };
  assert.equal(
    World.fromRon('World(height: [Heightmap(file: "a.r32", spacing: 9)])', files).heightAt(0, 0),
    7,
  );
});

test("a recipe cannot read the disk", () => {
  writeFileSync("private.r32", new Uint8Array(16));
  const recipe = 'World(height: [Heightmap(file: "private.r32", spacing: 9)])';
  assert.throws(() => World.fromRon(recipe), { name: "RecipeError" });
});

test("every coordinate of an edit keeps its bits", () => {
  for (let index = 1; index <= 200; index++) {
    const center = [1000 * Math.sin(index), 1000 * Math.cos(index)];
    const edits = new Edits();
    edits.raise(Region.circle(center, 5), 1);
    const bits = Buffer.from(Float64Array.from(center).buffer);
    assert.ok(Buffer.from(edits.toBytes()).includes(bits), `${center}`);
  }
});

test("mistakes say what and where, from a worker too", async () => {
  const recipe = "World(height: [\n  Nois()])";
  const mistake = { name: "RecipeError", line: 2, column: 3, message: /`Noise`/ };
  assert.throws(() => World.fromRon(recipe), mistake);
  const terrain = new TerrainWorker({ recipe });
  await assert.rejects(terrain.points("height", [0, 0]), mistake);
  terrain.close();
  await assert.rejects(terrain.settled(), /closed/);

  const world = World.fromRon(HILLS);
  assert.throws(() => new Chunker(world, { cell: 8 }), /unknown field `cell`/);
  assert.throws(() => world.heights([0], 1, [2, 2]), /`origin`/);
  assert.throws(() => world.heights([0, 0], 1, [60000, 60000]), /in parts|too many/);
  assert.throws(() => world.withSeed(-1), /`seed`/);
});

test("a worker replaces only what an edit changes", async (context) => {
  const terrain = new TerrainWorker({ recipe: HILLS });
  context.after(() => terrain.close());
  const scene = new Map();
  let count = 0;
  const show = ({ removed, added }) => {
    removed.forEach((id) => assert.ok(scene.delete(id)));
    added.forEach((chunk) => scene.set(chunk.id, chunk));
    count += added.length;
  };
  await terrain.stream(show, { cells: 16, spacing: 4, scatterLevels: 1 }, { viewDistance: 500 });
  await assert.rejects(terrain.follow([NaN, 0, 0]), /outside/);
  await terrain.follow([1, (await terrain.points("height", [1, 1]))[0], 1]);
  await terrain.settled();
  const whole = count;
  const trees = scene.get("0,0,0").instances;

  const edits = new Edits();
  edits.remove(trees[0].id, trees[0].position);
  edits.flatten(Region.circle([0, 0], 0.5), 240);
  await terrain.setEdits(edits);
  await terrain.settled();
  assert.ok(count - whole < whole / 4);
  assert.equal(scene.get("0,0,0").heights[0], 240);
  assert.deepEqual(scene.get("0,0,0").instances, trees.slice(1));
});

test("lakes, sites, roads and paths agree with the ground, from a worker too", async (context) => {
  const recipe = read("landform/tests/version3/villages.ron");
  const world = World.fromRon(recipe);
  const [from, to] = [
    [-1000, -1000],
    [1000, 1000],
  ];
  const [lake] = world.lakes(from, to).sort((a, b) => b.area - a.area);
  assert.equal(world.waterLevelAt(...lake.deepest), lake.level);
  const site = world.nearestSite(0, 0, 1000, "village");
  assert.ok(world.roads(from, to).some((road) => [road.fromSite, road.toSite].includes(site.id)));
  const [x, , z] = world.nearest("road", site.position[0] + 100, site.position[2], 1000);
  assert.ok(world.samples(["height", "road"], [x, z])[1][0] > 0.9);
  assert.throws(() => world.findSite(x, z, { slope: 1 }), /unknown field `slope`/);
  const spawn = world.findSite(x, z, { radius: 4, maxSlope: 12 });
  assert.deepEqual(world.findPath([x, z], [spawn[0], spawn[2]], { maxSlope: 45 }).at(-1), spawn);
  const search = world.startPath([spawn[0], spawn[2]], lake.deepest);
  while (!search.advance(1000));
  assert.equal(search.failure.barrier, "water");

  const terrain = new TerrainWorker({ recipe, memoryMib: 128 });
  context.after(() => terrain.close());
  assert.deepEqual(await terrain.ask("nearestSite", 0, 0, 1000), site);
  assert.deepEqual(await terrain.ask("siteKinds"), ["village"]);
  await assert.rejects(terrain.ask("ponds"), /no `ponds`/);
});

test("edits apply in the order of their keys", () => {
  const [level, dig, server] = [new Edits(), new Edits(), new Edits()];
  level.flatten(Region.circle([0, 0], 5), 30);
  dig.dig(Region.circle([0, 0], 5), 2);
  const late = { layer: 0, time: 2n ** 63n + 1n, author: 1 };
  server.insert(late, new Edits(dig.toBytes()));
  server.insert({ ...late, time: 2n ** 63n }, level);
  assert.equal(World.fromRon(HILLS).withEdits(server).heightAt(0, 0), 28);
  assert.deepEqual(server.describe()[1].key, late);
});

test("the caller can run the jobs of several foci", () => {
  const options = { cells: 16, spacing: 4, fields: ["height"] };
  const streamer = new Streamer(new Chunker(World.fromRon(HILLS), options), { ownJobs: true });
  const foci = [0, 900].map((x) => ({ position: [x, 99, 0], radius: 50 }));
  const added = [];
  while (!streamer.isSettled) {
    added.push(...streamer.update(foci).added);
    streamer.nextJob()?.run();
  }
  assert.ok(added.some((chunk) => chunk.origin[0] > 800));
  assert.deepEqual(added[0].fields, added[0].heights);
});
