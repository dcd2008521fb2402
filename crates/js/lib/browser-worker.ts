import type { Request } from "./remote.js";
import { serve } from "./service.js";
import init from "./wasm.js";

init().then(() => {
  const answer = serve((reply, transfer) => postMessage(reply, { transfer }));
  onmessage = (event: MessageEvent<Request>) => answer(event.data);
}, reportError);
