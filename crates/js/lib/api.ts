// The exports that Node and browsers share.

export { Chunker, Edits, Job, Jobs, PathSearch, presets, Region, Streamer, World } from "./wasm.js";
export type * from "./wasm.js";
export type { Source } from "./remote.js";
