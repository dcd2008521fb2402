// Keeps each tab's work over a reload. A new tab starts with the latest of any.

const KEPT = 8;

function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

let database;

async function store() {
  if (!database) {
    const request = indexedDB.open("landform");
    request.onupgradeneeded = () => request.result.createObjectStore("work");
    database = finished(request);
  }
  return (await database).transaction("work", "readwrite").objectStore("work");
}

export async function recall() {
  const work = await store();
  const latest = (await finished(work.getAllKeys())).at(-1) ?? 0;
  return (
    (await finished(work.get(Number(sessionStorage.getItem("work"))))) ?? finished(work.get(latest))
  );
}

// The keys are times, so the oldest work comes first.
let own;

export async function remember(files) {
  const work = await store();
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const before = own ?? (isReload ? Number(sessionStorage.getItem("work")) : 0);
  own = Date.now() + Math.random();
  sessionStorage.setItem("work", own);
  work.delete(before);
  work.put(files, own);
  for (const key of (await finished(work.getAllKeys())).slice(0, -KEPT)) work.delete(key);
}
