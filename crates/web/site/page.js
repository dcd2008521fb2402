// What the viewer asks of the page. Its `browser/page.rs` says what each function does.

import { Lane } from "./lane.js";
import { recall, remember } from "./store.js";

const PREFIX = "#world=";
const MOST_BYTES = 512 * 2 ** 20;

export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export async function makePage(module, wake) {
  const news = [];
  const tell = (...item) => {
    news.push(item);
    wake();
  };

  async function give(files) {
    if (files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
      return tell(
        "notice",
        "A browser takes at most 512 MiB of files. The desktop viewer takes more.",
      );
    }
    const read = async (file) => [file.name, new Uint8Array(await file.arrayBuffer())];
    try {
      tell("files", await Promise.all(files.map(read)));
    } catch (error) {
      tell(
        "notice",
        `A file could not be read. Give files or a zip, not a folder.\n(${error.message})`,
      );
    }
  }

  // The link leaves the address, or a reload would put it in place of the work that came of it.
  function follow() {
    if (!location.hash.startsWith(PREFIX)) return;
    tell("link", location.hash.slice(PREFIX.length));
    history.replaceState(null, "", location.pathname + location.search);
  }

  const work = await recall().catch(() => undefined);
  if (work) tell("work", work);
  follow();
  addEventListener("hashchange", follow);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener(
    "drop",
    (event) => {
      event.preventDefault();
      event.stopPropagation();
      give([...event.dataTransfer.files]);
    },
    { capture: true },
  );
  addEventListener(
    "keydown",
    (event) => {
      const isOurs =
        event.ctrlKey || event.metaKey ? /^[eyz]$/.test(event.key) : event.key === "F1";
      if (isOurs) event.preventDefault();
    },
    { capture: true },
  );

  const lanes = {};
  let canRemember = true;
  return {
    take: () => news.shift(),
    download,
    link: (payload) => location.href.split("#")[0] + PREFIX + payload,
    setTitle: (title) => (document.title = title),
    order: (lane, ...order) => (lanes[lane] ??= new Lane(module, wake)).order(...order),
    pick() {
      const input = Object.assign(document.createElement("input"), {
        type: "file",
        multiple: true,
      });
      input.onchange = () => give([...input.files]);
      input.click();
    },
    remember(files) {
      remember(files).catch((error) => {
        if (canRemember)
          tell(
            "notice",
            `Unsaved work will not survive a reload here, so save it.\n(${error.message})`,
          );
        canRemember = false;
      });
    },
  };
}
