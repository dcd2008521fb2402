// Runs a Rust test binary for wasm32-unknown-unknown. It can print nothing, so a failed test traps.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const start = performance.now();
process.exitCode = instance.exports.main(0, 0);
console.log(`exit status ${process.exitCode} after ${Math.round(performance.now() - start)} ms`);
