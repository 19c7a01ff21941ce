/** Keeps the state in localStorage, and never writes over what it could not read. */

import { download } from "./dom.js";
import { dismiss, notify } from "./notices.js";

/** @import { Saved } from "./types.js" */

const KEY = "tabiya.play";

export class Store {
  /** @type {string | null} What the browser holds. */
  text = null;
  /** Called once another tab has saved a change, after which this one saves nothing. */
  onSuperseded = () => {};
  #isLocked = false;

  constructor() {
    attempt(() => (this.text = localStorage.getItem(KEY)));
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== KEY || newValue === this.text) return;
      this.#isLocked = true;
      this.onSuperseded();
      dismiss("saved");
      const actions = { "Continue here": () => location.reload() };
      notify("tab", "The game has gone on in another tab.", actions);
    });
  }

  /** @param {Saved} state */
  write(state) {
    const text = JSON.stringify(state);
    if (this.#isLocked || text === this.text) return;
    if (attempt(() => localStorage.setItem(KEY, text))) this.text = text;
  }

  /**
   * Reports that the saved text cannot be used, and saves nothing until the player sets it aside.
   * @param {string} why
   * @param {() => Saved} current
   */
  protect(why, current) {
    const text = this.text ?? "";
    this.#isLocked = true;
    const setAside = () => {
      if (!attempt(() => localStorage.setItem(`${KEY}.kept.${Date.now()}`, text))) return;
      this.#isLocked = false;
      this.write(current());
      dismiss("saved");
    };
    notify(
      "saved",
      `Your saved game cannot be opened: ${why}. It is untouched. ` +
        "You can play, but nothing is saved until you set it aside.",
      { "Download it": () => download("tabiya-play.json", text), "Set it aside": setAside },
    );
  }
}

/**
 * Runs something that the browser may forbid or have no room for, and says whether it worked.
 * @param {() => void} action
 */
function attempt(action) {
  try {
    action();
    dismiss("storage");
    return true;
  } catch {
    if (!document.getElementById("notice-storage")) {
      notify("storage", "The browser's storage is full or blocked, so the game is not saved.", {});
    }
    return false;
  }
}
