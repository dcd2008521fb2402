// Runs a simulation in a worker, with a helper for each further core.

import { Step } from "./wasm.js";

/** More helpers would wait for this worker, and take too much memory. */
const MAX_HELPERS = 7;
/** A helper has this many jobs at once, so that it does not idle while this worker makes a tile. */
const JOBS = 2;
/** Each helper decodes the world's files for itself, so together they get at most this many bytes of them. */
const MAX_COPIED = 64e6;

let helpers;

function start() {
  const count = Math.min(navigator.hardwareConcurrency - 1, MAX_HELPERS);
  // A browser whose workers cannot start others does without.
  if (typeof Worker === "undefined") return [];
  return Array.from({ length: count }, () => new Worker("helper.js", { type: "module" }));
}

/** `order` has the module, the order's text and its files, from which each helper makes the world. */
export async function simulate(simulation, order) {
  helpers ??= start();
  const { port1, port2 } = new MessageChannel();
  let wake;
  port1.onmessage = () => wake();
  const size = order.files.reduce((sum, [, bytes]) => sum + bytes.length, 1);
  const teams = helpers.slice(0, MAX_COPIED / size).map((helper) => {
    const ids = new Set();
    const receive = (id, bytes) => ids.delete(id) && simulation.receive(id, bytes);
    helper.onmessage = ({ data: { id, bytes } }) => {
      receive(id, bytes);
      wake?.();
    };
    helper.onerror = (event) => {
      event.preventDefault();
      helper.terminate();
      helpers = helpers.filter((other) => other !== helper);
      for (const id of ids) receive(id, new Uint8Array());
      wake?.();
    };
    return { helper, ids, hasOrder: false };
  });
  for (;;) {
    teams.forEach((team, index) => {
      const { helper, ids } = team;
      while (ids.size < JOBS && helpers.includes(helper)) {
        const [id, ...needs] = simulation.lend(index) ?? [];
        if (!id) break;
        if (!team.hasOrder) helper.postMessage(order);
        team.hasOrder = true;
        ids.add(id);
        helper.postMessage(
          { id, needs },
          needs.map((bytes) => bytes.buffer),
        );
      }
    });
    const step = simulation.step();
    if (step === Step.Ended) break;
    // The helpers' messages are heard only while this waits.
    if (step === Step.Advanced) port2.postMessage(null);
    await new Promise((resolve) => (wake = resolve));
  }
  for (const { ids } of teams) ids.clear();
  port1.close();
  simulation.free();
}
