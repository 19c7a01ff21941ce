/** The history of games, in IndexedDB. No write here replaces moves that this tab has not seen. */

import { emit } from "./events.js";
import { newId } from "./games.js";
import { Store } from "./store.js";

/** @import { Game } from "../types.js" */

export class Library {
  #store = new Store("tabiya", "games");
  /** @type {Map<string, string>} Each game's PGN as this tab first read it, or last wrote it. */
  #seen = new Map();
  /** @type {Map<string, Game>} Games that the browser would not store. They last as long as the tab. */
  #unsaved = new Map();

  /**
   * @param {string} id
   * @returns {Promise<Game | undefined>}
   */
  async get(id) {
    if (this.#unsaved.has(id)) return this.#unsaved.get(id);
    const game = await this.#store.transact("readonly", (store) => store.get(id)).catch(() => undefined);
    if (game && !this.#seen.has(id)) this.#seen.set(id, game.pgn);
    return game;
  }

  /**
   * Whether the last save of this game reached the browser's storage.
   * @param {string} id
   */
  isStored(id) {
    return !this.#unsaved.has(id);
  }

  /** The history, latest first. */
  async all() {
    /** @type {Game[]} */
    const stored = await this.#store.transact("readonly", (store) => store.getAll()).catch(() => []);
    const games = [...stored.filter(({ id }) => !this.#unsaved.has(id)), ...this.#unsaved.values()];
    return games.filter((game) => !game.isDraft).sort((a, b) => b.changed - a.changed);
  }

  /**
   * Stores a game, and returns it. If another tab has changed it meanwhile, it gets a new id, so
   * that both versions last.
   * @param {Game} game
   */
  async save(game) {
    const saved = await this.#write(game);
    if (!saved) this.#unsaved.set(game.id, game);
    else for (const earlier of [...this.#unsaved.values()]) await this.#write(earlier);
    this.#report();
    return saved ?? game;
  }

  /** @param {string} id */
  async remove(id) {
    const wasUnsaved = this.#unsaved.delete(id);
    this.#report();
    await this.#store.transact("readwrite", (store) => store.delete(id)).catch((error) => {
      if (!wasUnsaved) throw error;
    });
  }

  /**
   * Removes a game if no tab has done anything to it.
   * @param {string} id
   */
  async discardDraft(id) {
    if (this.#unsaved.get(id)?.isDraft) this.#unsaved.delete(id);
    await this.#store.withStored(id, (stored, store) => stored?.isDraft && store.delete(id)).catch(() => {});
  }

  #report() {
    emit("unsaved", [...this.#unsaved.values()].filter((game) => !game.isDraft));
  }

  /**
   * @param {Game} game
   * @returns {Promise<Game | undefined>} Nothing if the browser refuses.
   */
  async #write(game) {
    const seen = this.#seen.get(game.id);
    let saved = game;
    try {
      await this.#store.withStored(game.id, (stored, store) => {
        if (stored && stored.pgn !== seen && stored.pgn !== game.pgn) {
          // This tab is behind, but has nothing of the user's to add.
          if (game.pgn === seen) return;
          saved = { ...game, id: newId() };
        }
        store.put(saved);
      });
    } catch {
      return undefined;
    }
    this.#unsaved.delete(game.id);
    this.#seen.set(saved.id, saved.pgn);
    return saved;
  }
}
