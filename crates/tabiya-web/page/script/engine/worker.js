/** Runs in a worker, and answers one request at a time. */

import { answer, instantiate } from "./instance.js";

/** @type {import("./instance.js").Exports | undefined} */
let instance;

addEventListener("message", async ({ data: { module, route, body } }) => {
  try {
    instance ??= await instantiate(module);
    const bytes = body instanceof Blob ? new Uint8Array(await body.arrayBuffer()) : new TextEncoder().encode(body);
    postMessage(answer(instance, route, bytes));
  } catch (error) {
    postMessage({ failure: String(error) });
  }
});
