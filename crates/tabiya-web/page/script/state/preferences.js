/** Keeps all but the games in localStorage, and never writes over what it could not read. */

import { emit } from "./events.js";
import { Unreadable, freshState, parseSaved } from "./format.js";

/** @import { OldGame, Saved } from "../types.js" */

const KEY = "tabiya.play";

export class Preferences {
  /** The level is 0 until the engine has named its default. */
  saved = freshState(0);
  /** @type {OldGame | undefined} Nothing is written until this is safe in the history. */
  oldGame;
  /** @type {string | undefined} Why the stored text cannot be used. */
  fault;
  /** @type {string | null} What the browser holds. */
  text = null;
  /** Whether the browser refused the last write. */
  isRefused = false;

  constructor() {
    this.#read();
    addEventListener("storage", ({ key }) => {
      if (key !== KEY) return;
      this.#read();
      emit("changed");
    });
  }

  /**
   * Changes these fields alone, and leaves the others as any tab last wrote them.
   * @param {Partial<Saved>} change
   */
  update(change) {
    this.#read();
    Object.assign(this.saved, change);
    if (this.fault || this.oldGame) return;
    const text = JSON.stringify(this.saved);
    this.isRefused = !attempt(() => localStorage.setItem(KEY, text));
    if (!this.isRefused) this.text = text;
  }

  /**
   * Stops using the stored text, and leaves it as it is.
   * @param {string} fault
   * @param {number} level
   */
  reject(fault, level) {
    [this.fault, this.saved, this.oldGame] = [fault, freshState(level), undefined];
  }

  /** Moves the text that cannot be used to a key of its own. */
  setAside() {
    if (!attempt(() => localStorage.setItem(`${KEY}.kept.${Date.now()}`, this.text ?? ""))) return;
    this.fault = undefined;
    this.update({});
  }

  #read() {
    const known = this.text;
    attempt(() => (this.text = localStorage.getItem(KEY)));
    if (this.text === known || this.text === null) return;
    try {
      ({ saved: this.saved, oldGame: this.oldGame } = parseSaved(this.text));
      this.fault = undefined;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.fault = error.message;
    }
  }
}

/**
 * Runs something that the browser may forbid or have no room for, and says whether it worked.
 * @param {() => void} action
 */
export function attempt(action) {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
