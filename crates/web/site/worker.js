// The other end of a lane.

import { simulate } from "./helpers.js";
import { initSync, work } from "./wasm.js";

/** How often the worker checks whether its order is still wanted, in milliseconds. */
const PATIENCE = 100;

function exists(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  try {
    request.send();
    return true;
  } catch {
    return false;
  }
}

async function carryOut({ module, address, order, files }) {
  // Initialising does nothing the second time.
  initSync({ module });
  let isWanted = exists(address);
  let looked = performance.now();
  globalThis.worker = {
    post: (message, runs) =>
      postMessage(
        { address, message, runs },
        runs.map((run) => run.buffer),
      ),
    isWanted() {
      if (isWanted && performance.now() > looked + PATIENCE) {
        isWanted = exists(address);
        looked = performance.now();
      }
      return isWanted;
    },
  };
  const simulation = isWanted && work(order, files);
  if (simulation) await simulate(simulation, { module, order, files });
}

let turn = Promise.resolve();
onmessage = ({ data }) => {
  turn = turn.then(() => carryOut(data)).catch(reportError);
};
