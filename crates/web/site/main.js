// Loads the viewer, and says so if it cannot run.

import { download, makePage } from "./page.js";
import initUnpacker, { Unpacker } from "./unpack/wasm.js";
import init, { icons, start, wake } from "./wasm.js";

const cover = document.querySelector("main");
const canvas = document.querySelector("canvas");
let hasFailed = false;

function fail(message) {
  if (hasFailed) return;
  hasFailed = true;
  const keeper = globalThis.page?.keeper;
  const work =
    keeper?.isKept === false
      ? "Your latest work is not kept in this browser, so download it now."
      : "Your work is kept in this browser.";
  cover.querySelector("p").textContent = `${message} ${work}`;
  cover.querySelector("#rescue").hidden = !keeper?.files.length;
  cover.querySelector("progress").hidden = true;
  cover.querySelector("div").hidden = cover.hidden = false;
}

document.querySelector("#reload").onclick = () => location.reload();
document.querySelector("#rescue").onclick = () => {
  for (const [name, bytes] of globalThis.page.keeper.files) download(name, bytes);
};

async function fetchModule() {
  const [response] = await Promise.all([fetch("wasm_bg.wasm.xz"), initUnpacker()]);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const unpacker = Unpacker.start();
  const unpack = new TransformStream({
    transform(bytes, stream) {
      cover.querySelector("progress").value += bytes.length;
      stream.enqueue(unpacker.push(bytes));
    },
    flush: () => unpacker.free(),
  });
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(unpack), { headers }));
}

async function run() {
  const gl = canvas.getContext("webgl2", { antialias: false, alpha: false, depth: false });
  if (!gl?.getExtension("EXT_color_buffer_float")) {
    return fail(
      "The viewer needs WebGL 2. Turn on hardware acceleration in the browser's settings, or use a newer browser.",
    );
  }
  canvas.addEventListener("webglcontextlost", () =>
    fail("The graphics card has dropped this page's picture. Reload to go on."),
  );
  const module = await fetchModule();
  await init({ module_or_path: module });
  globalThis.page = await makePage(module, wake);
  addEventListener("error", (event) =>
    fail(`The viewer has stopped (${event.message}). It may have run out of memory.`),
  );
  await start(canvas, icons());
  cover.hidden = !hasFailed;
  canvas.focus();
}

run().catch((error) => fail(`The viewer could not start (${error.message ?? error}).`));
