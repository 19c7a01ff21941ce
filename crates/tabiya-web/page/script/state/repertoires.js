/** The repertoires, each with the progress made in drilling it. */

import { checkRepertoire } from "./format.js";
import { Store } from "./store.js";

/** @import { Repertoire } from "../types.js" */

export class Repertoires {
  // In the games' database, a new store would lock out a tab that still runs an earlier release.
  #store = new Store("tabiya.repertoires", "repertoires");
  /** @type {Map<string, Repertoire>} Those that the browser would not store. They last as long as the tab. */
  #unsaved = new Map();

  /**
   * Throws if what is stored cannot be used, so that nothing is written over it.
   * @param {string} id
   * @returns {Promise<Repertoire | undefined>}
   */
  async get(id) {
    const found = this.#unsaved.get(id) ?? (await this.#store.transact("readonly", (store) => store.get(id)).catch(() => undefined));
    if (found) checkRepertoire(found);
    return found;
  }

  /** The last drilled first. */
  async all() {
    /** @type {Repertoire[]} */
    const stored = await this.#store.transact("readonly", (store) => store.getAll()).catch(() => []);
    return [...stored.filter(({ id }) => !this.#unsaved.has(id)), ...this.#unsaved.values()].sort((a, b) => b.changed - a.changed);
  }

  /**
   * Whether the last save of this repertoire reached the browser's storage.
   * @param {string} id
   */
  isStored(id) {
    return !this.#unsaved.has(id);
  }

  /** @param {Repertoire} repertoire */
  async save(repertoire) {
    try {
      await this.#store.transact("readwrite", (store) => store.put(repertoire));
      this.#unsaved.delete(repertoire.id);
    } catch {
      this.#unsaved.set(repertoire.id, repertoire);
    }
  }

  /** @param {string} id */
  async remove(id) {
    const wasUnsaved = this.#unsaved.delete(id);
    await this.#store.transact("readwrite", (store) => store.delete(id)).catch((error) => {
      if (!wasUnsaved) throw error;
    });
  }
}
