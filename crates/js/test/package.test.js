// These run beside the installed package. REPOSITORY says where the fixtures are.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Chunker, Edits, Region, TerrainWorker, World } from "landform";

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
