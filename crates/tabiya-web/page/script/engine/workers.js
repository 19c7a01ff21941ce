/** The transport to the engine as WebAssembly, in workers. */

import { Refusal } from "./refusal.js";
import { scriptUrl } from "./script-url.js";

/** @typedef {{ answer?: string, refusal?: string, failure?: string }} Outcome */

/** A new worker starts with an empty table, so an unwanted search gets this long to end by itself. */
const GRACE_MS = 200;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  try {
    const response = await fetch(new URL("../../tabiya.wasm", import.meta.url));
    // Compiling from the stream would need the host to know the file's media type.
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (cause) {
    compiled = undefined;
    throw new Error("The engine could not be loaded. It needs a connection once, and a recent browser.", { cause });
  }
}

/** One worker and the requests that wait for it. */
class Lane {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @type {import("../types.js").Transport} */
  ask = (route, body, signal) => {
    const answer = this.#last.then(async () => {
      const module = await (compiled ??= compile());
      signal?.throwIfAborted();
      const outcome = await this.#run({ module, route, body }, signal);
      if (outcome.failure !== undefined) {
        this.#worker?.terminate();
        this.#worker = undefined;
      }
      signal?.throwIfAborted();
      if (outcome.answer !== undefined) return JSON.parse(outcome.answer);
      throw outcome.refusal ? new Refusal(outcome.refusal) : new Error(`The engine failed: ${outcome.failure}`);
    });
    this.#last = answer.catch(() => {});
    return answer;
  };

  /**
   * A searching worker hears no message, and without special headers it shares no memory with the
   * page. So the only way to stop it is to replace it.
   * @param {object} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<Outcome>}
   */
  #run(request, signal) {
    const worker = (this.#worker ??= new Worker(scriptUrl(new URL("worker.js", import.meta.url)), { type: "module" }));
    return new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => resolve({ failure: "its worker did not start" });
      signal?.addEventListener("abort", () => setTimeout(() => resolve({ failure: "stopped" }), GRACE_MS));
      worker.postMessage(request);
    });
  }
}

// The board's own requests never wait for a search, nor the opponent for a review.
const [rules, play, analysis, review, openings] = [new Lane(), new Lane(), new Lane(), new Lane(), new Lane()];
/** @type {Record<string, Lane>} */
const LANES = {
  ...{ setup: rules, view: rules, parse: rules, create: rules, edit: rules, analyse: analysis, review },
  // One worker holds the explorer's tree.
  ...{ index: openings, explore: openings, openings, repertoire: openings, drill: openings },
};

/** @type {import("../types.js").Transport} */
export const askWorker = (route, body, signal) => (LANES[route.replace(/\/.*/, "")] ?? play).ask(route, body, signal);
