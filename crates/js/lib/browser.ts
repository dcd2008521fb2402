import { RemoteWorld, type Reply, type Source } from "./remote.js";
import init from "./wasm.js";

export * from "./api.js";

await init();

/** A world whose simulation runs in a worker, so that this thread never waits. */
export class TerrainWorker extends RemoteWorld {
  constructor(source: Source) {
    const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
    super(
      {
        post: (request) => worker.postMessage(request),
        listen(receive, fail) {
          worker.onmessage = (event: MessageEvent<Reply>) => receive(event.data);
          worker.onerror = (event) =>
            fail(new Error(event.message || "the worker could not be loaded"));
        },
        close: () => worker.terminate(),
      },
      source,
    );
  }
}
