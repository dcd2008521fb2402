// Reads the name of a library from each line, and answers with its seconds for eight octaves.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import FastNoiseLite from "fastnoise-lite";
import { createNoise2D } from "simplex-noise";

const SIDE = 640;
const OCTAVES = 8;
const SIZE = 256;
const values = new Float32Array(SIDE * SIDE);

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const simplex = createNoise2D();
const lite = new FastNoiseLite();
lite.SetNoiseType(FastNoiseLite.NoiseType.OpenSimplex2);
lite.SetFractalType(FastNoiseLite.FractalType.FBm);
lite.SetFractalOctaves(OCTAVES);
lite.SetFrequency(1 / SIZE);

const work = {
  landform: () => instance.exports.main(0, 0),
  "simplex-noise": () => {
    for (let z = 0; z < SIDE; z++) {
      for (let x = 0; x < SIDE; x++) {
        let sum = 0;
        for (let octave = 0, scale = 1; octave < OCTAVES; octave++, scale *= 2) {
          sum += simplex((x * scale) / SIZE, (z * scale) / SIZE) / scale;
        }
        values[z * SIDE + x] = sum;
      }
    }
  },
  "fastnoise-lite": () => {
    for (let z = 0; z < SIDE; z++) {
      for (let x = 0; x < SIDE; x++) {
        values[z * SIDE + x] = lite.GetNoise(x, z);
      }
    }
  },
};

for await (const name of createInterface({ input: process.stdin })) {
  const start = performance.now();
  work[name]();
  console.log((performance.now() - start) / 1000);
}
