/** The list of moves, and stepping through it. */

import { button, byId, enable, html, onPress, set } from "./dom.js";
import { announce } from "./notices.js";

/** @import { Session } from "./session.js" */

export class MoveList {
  #session;
  #list = byId("moves");
  /** @type {HTMLElement[]} */
  #buttons = [];
  /** What the buttons were built from. */
  #contents = "";
  /** @type {HTMLElement | undefined} */
  #current;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    onPress("first", () => this.#visit(0));
    onPress("back", () => this.#visit(session.shown - 1));
    onPress("forward", () => this.#visit(session.shown + 1));
    onPress("last", () => this.#visit(Infinity));
    document.addEventListener("keydown", (event) => this.#key(event));
    new ResizeObserver(() => this.#centre()).observe(this.#list);
  }

  render() {
    const { game, shown, isLatest, review } = this.#session;
    const hadFocus = this.#list.contains(document.activeElement);
    const contents = [game.start, game.moves, Boolean(review)].join();
    if (contents !== this.#contents) this.#build();
    this.#contents = contents;

    const current = this.#buttons[Math.max(shown - 1, 0)];
    for (const [index, node] of this.#buttons.entries()) {
      set(node, { "aria-current": index + 1 === shown && "true", tabindex: node === current ? 0 : -1 });
    }
    if (current !== this.#current) {
      this.#current = current;
      this.#centre();
      if (hadFocus) current?.focus({ preventScroll: true });
    }

    const comment = game.comments[shown] ?? "";
    set(byId("comment"), { hidden: !comment && "" }).textContent = comment;
    for (const id of ["first", "back"]) enable(id, shown > 0);
    for (const id of ["forward", "last"]) enable(id, !isLatest);
  }

  /** scrollIntoView would also scroll the page, away from the board. */
  #centre() {
    const { offsetTop = 0, offsetHeight = 0 } = this.#current ?? {};
    this.#list.scrollTop = offsetTop + (offsetHeight - this.#list.clientHeight) / 2;
  }

  #build() {
    const { view, review } = this.#session;
    /** @type {HTMLElement[]} */
    const rows = [];
    this.#buttons = view.plies.map((ply, index) => {
      if (index === 0 || ply.color === "white") {
        rows.push(html("li", {}, html("span", { class: "number" }, `${ply.number}.`)));
      }
      const mistake = review?.mistakes.find((found) => found.ply === index + 1);
      const text = `${ply.san}${mistake?.mark ?? ""}`;
      const label = `${text}, ${ply.color} ${ply.spoken}${mistake ? `, ${mistake.grade}` : ""}`;
      const attributes = { class: mistake?.grade, "data-side": ply.color, "aria-label": label };
      const node = button(attributes, () => this.#visit(index + 1), text);
      rows.at(-1)?.append(node);
      return node;
    });
    this.#list.replaceChildren(...rows);
  }

  /** @param {number} plies */
  #visit(plies) {
    this.#session.show(plies);
    const { frame } = this.#session;
    announce("spoken" in frame ? `${frame.number}, ${frame.color}: ${frame.spoken}.` : "The start.");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isTaken = event.target instanceof Element && event.target.closest("input, select, dialog");
    if (!step || isTaken || event.defaultPrevented || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#visit(this.#session.shown + step);
  }
}
