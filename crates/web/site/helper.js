// Makes single tiles for the worker that runs a simulation.

import { Helper, initSync } from "./wasm.js";

let helper;

onmessage = ({ data: { module, order, files, id, needs } }) => {
  if (module) {
    // Initialising does nothing the second time.
    initSync({ module });
    helper?.free();
    helper = new Helper(order, files);
  } else {
    const bytes = helper.make(id, needs);
    postMessage({ id, bytes }, [bytes.buffer]);
  }
};
