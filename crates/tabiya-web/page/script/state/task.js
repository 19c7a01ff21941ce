/** Background work that follows the state: it restarts when what it depends on changes. */

import { fail, on } from "./events.js";

export class Task {
  /** @type {string | false} */
  #key = false;
  #controller = new AbortController();
  #hasFailed = false;

  constructor() {
    on("retried", () => {
      if (this.#hasFailed) this.#key = false;
    });
  }

  /**
   * Starts `work` and gives up the earlier one, unless the key is the same as last time.
   * @param {string | false} key All that the work depends on, or false if none is wanted.
   * @param {(signal: AbortSignal) => Promise<unknown>} work
   */
  follow(key, work) {
    if (key === this.#key) return;
    this.#controller.abort();
    [this.#key, this.#controller, this.#hasFailed] = [key, new AbortController(), false];
    if (key === false) return;
    const { signal } = this.#controller;
    work(signal).catch((error) => {
      if (signal.aborted) return;
      this.#hasFailed = true;
      fail(error);
    });
  }
}
