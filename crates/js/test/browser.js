// A folder on localhost, and Chromium to look at it.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Starts Chromium, which the caller must close. */
export function launch(args = []) {
  return chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader", ...args],
  });
}

/** Gives the address of a folder, which is served until the test ends. */
export async function host(context, folder) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = await readFile(join(folder, path)).catch(() => undefined);
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" })
      .end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  context.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Gives the folder's address, and a browser. Both end with the test. */
export async function serve(context, folder, args = []) {
  const browser = await launch(args);
  context.after(() => browser.close());
  return [await host(context, folder), browser];
}

/** The pixels of part of a page. */
export async function pixels(page, clip) {
  const png = await page.screenshot({ clip, timeout: 120000 });
  return execFileSync("convert", ["png:-", "-depth", "8", "rgb:-"], {
    input: png,
    maxBuffer: 1 << 26,
  });
}
