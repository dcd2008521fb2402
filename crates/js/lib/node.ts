import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { RemoteWorld, type Source } from "./remote.js";
import { initSync } from "./wasm.js";

export * from "./api.js";

initSync({ module: readFileSync(new URL("./wasm_bg.wasm", import.meta.url)) });

/** A world whose simulation runs in a worker, so that this thread never waits. */
export class TerrainWorker extends RemoteWorld {
  constructor(source: Source) {
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    super(
      {
        post: (request) => worker.postMessage(request),
        listen: (receive, fail) => void worker.on("message", receive).on("error", fail),
        close: () => void worker.terminate(),
      },
      source,
    );
  }
}
