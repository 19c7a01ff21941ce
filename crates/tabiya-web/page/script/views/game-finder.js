/** A searchable list of games, for a file and for the history. It draws a page of rows at a time. */

import { counted, isKnown, resultText } from "../words.js";
import { button, byId, find, html, onPress } from "./dom.js";

/** @import { Row } from "../types.js" */

/**
 * @typedef {object} Entry
 * @property {string} text What a search looks through.
 * @property {() => HTMLElement} draw
 */

const PAGE_ROWS = 50;

/**
 * Lets "reti" find "Réti".
 * @param {string} text
 */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {Row} row */
export const searchText = ({ white, black, event, date, result, fen }) => [white, black, event, date, result, fen].join(" ");

/**
 * The button that opens a game.
 * @param {Row} row
 * @param {() => unknown} open
 * @param {(string | false | null | undefined)[]} [facts] More to say about it.
 */
export function gameButton({ white, black, event, date, result, fen }, open, facts = []) {
  const title = fen && !isKnown(white) ? fen : `${white || "?"} – ${black || "?"}`;
  const details = [...[event, date].filter(isKnown), ...facts.filter(Boolean)].join(" · ");
  const text = html("span", {}, html("strong", {}, title), html("span", { class: "muted" }, details));
  return button({ class: "game" }, open, text, html("span", { class: "figure" }, resultText(result)));
}

export class GameFinder {
  #id;
  #search;
  /** @type {Entry[]} */
  #entries = [];
  /** @type {string[] | undefined} Each entry's text, made plain at the first search. */
  #texts;
  #limit = PAGE_ROWS;

  /** @param {string} id That of the dialog, which starts the ids of its parts. */
  constructor(id) {
    this.#id = id;
    this.#search = find(`${id}-search`, HTMLInputElement);
    this.#search.addEventListener("input", () => {
      this.#limit = PAGE_ROWS;
      this.#draw();
    });
    onPress(`${id}-more`, () => {
      const first = this.#limit;
      this.#limit += PAGE_ROWS;
      this.#draw();
      byId(`${id}-rows`).children[first]?.querySelector("button")?.focus();
    });
  }

  /** @param {Entry[]} entries */
  show(entries) {
    [this.#entries, this.#texts] = [entries, undefined];
    this.#draw();
  }

  /** Forgets the search, for a list of other games. */
  reset() {
    [this.#search.value, this.#limit] = ["", PAGE_ROWS];
  }

  #draw() {
    const words = plain(this.#search.value).split(/[\s,]+/).filter(Boolean);
    const texts = words.length > 0 ? (this.#texts ??= this.#entries.map(({ text }) => plain(text))) : [];
    const found = this.#entries.filter((_, index) => words.every((word) => texts[index]?.includes(word)));
    const total = counted(this.#entries.length, "game");
    byId(`${this.#id}-count`).textContent = words.length > 0 ? `${found.length.toLocaleString("en")} of ${total}` : total;
    byId(`${this.#id}-rows`).replaceChildren(...found.slice(0, this.#limit).map((entry) => entry.draw()));
    byId(`${this.#id}-more`).hidden = found.length <= this.#limit;
  }
}
