/** Keeps one release of the static site for use without a network. `.ci/site` fills in the two constants. */

const RELEASE = "";
/** @type {string[]} */
const FILES = [];

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Other sites may share the origin, and with it the caches. */
const PREFIX = `tabiya ${worker.registration.scope} `;
const CACHE = PREFIX + RELEASE;

async function keep() {
  const cache = await caches.open(CACHE);
  // A release's own files are in a folder named after it, so only the page can be stale in the browser's cache.
  const page = await fetch("./", { cache: "reload" });
  if (!(await page.clone().text()).includes(RELEASE)) throw new Error("The host has another release's page.");
  await cache.addAll(FILES);
  await cache.put("./", page);
}

async function dropOthers() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const url = request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  return (await caches.match(url, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
worker.addEventListener("fetch", (event) => event.request.method === "GET" && event.respondWith(answer(event.request)));
// The page asks for this when the player accepts the new release.
worker.addEventListener("message", () => worker.skipWaiting());
