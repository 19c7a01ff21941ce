/** Has the static site kept for use without a network, and offers a new release once that is kept too. */

import { scriptUrl } from "../engine/script-url.js";
import { dismiss, notify } from "./notices.js";

export async function keepOffline() {
  // Browsers have service workers only where a site is served over TLS or from this machine.
  const workers = /** @type {ServiceWorkerContainer | undefined} */ (navigator.serviceWorker);
  const url = new URL("service-worker.js", location.href);
  const registration = await workers?.register(scriptUrl(url)).catch(() => undefined);
  if (!workers || !registration) return;

  let isControlled = Boolean(workers.controller);
  workers.addEventListener("controllerchange", () => {
    // The old release's files are gone, so this page could not start another worker.
    if (isControlled) location.reload();
    isControlled = true;
  });
  const offer = () => {
    if (!registration.waiting || !workers.controller) return;
    notify("release", "A new release of Tabiya is ready. Your games stay as they are.", {
      "Use it now": () => registration.waiting?.postMessage("take over"),
      Later: () => dismiss("release"),
    });
  };
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
}
