/** The list of moves, and stepping through it. */

import { prose } from "../words.js";
import { byId, enable, onPress, set } from "./dom.js";
import { Notation } from "./notation.js";
import { announce } from "./notices.js";

/** @import { App } from "../state/app.js" */
/** @import { Node } from "../state/tree.js" */

export class MoveList {
  #session;
  #list = byId("moves");
  /** @type {Map<Node, HTMLElement>} */
  #buttons = new Map();
  /** @type {unknown[]} What the buttons were built from. */
  #sources = [];
  /** @type {HTMLElement | undefined} The one that Tab stops at. */
  #current;

  /** @param {App} app */
  constructor({ session, drill }) {
    this.#session = session;
    onPress("first", () => this.#visit(session.tree.root));
    onPress("back", () => this.#visit(session.shown.parent));
    onPress("forward", () => this.#visit(session.shown.children[0]));
    onPress("last", () => this.#visit(this.#latest));
    this.#list.addEventListener("click", ({ target }) => {
      this.#visit([...this.#buttons].find(([, button]) => button === target)?.[0]);
    });
    document.addEventListener("keydown", (event) => drill.round || this.#key(event));
    new ResizeObserver(() => this.#centre()).observe(this.#list);
  }

  get #latest() {
    const { match, head, shown } = this.#session;
    return match ? head : shown.end;
  }

  render() {
    const { tree, shown, review, match, head } = this.#session;
    const hadFocus = this.#list.contains(document.activeElement);
    const sources = [tree, review, match && head];
    if (sources.some((source, index) => source !== this.#sources[index])) {
      const { buttons, blocks } = new Notation(tree, review);
      [this.#buttons, this.#sources] = [buttons, sources];
      if (match) for (const node of tree.mainLine.slice(head.plies + 1)) buttons.get(node)?.classList.add("taken-back");
      this.#list.replaceChildren(...blocks);
    }

    const current = this.#buttons.get(shown.ply ? shown : (shown.children[0] ?? shown));
    if (this.#current) set(this.#current, { "aria-current": false, tabindex: -1 });
    if (current) set(current, { "aria-current": Boolean(shown.ply) && "true", tabindex: 0 });
    if (current !== this.#current) {
      this.#current = current;
      this.#centre();
      if (hadFocus) current?.focus({ preventScroll: true });
    }
    for (const id of ["first", "back"]) enable(id, Boolean(shown.parent));
    enable("forward", shown.children.length > 0);
    enable("last", shown !== this.#latest);
  }

  /** scrollIntoView would also scroll the page, away from the board. */
  #centre() {
    const { offsetTop = 0, offsetHeight = 0 } = this.#current ?? {};
    this.#list.scrollTop = offsetTop + (offsetHeight - this.#list.clientHeight) / 2;
  }

  /** @param {Node | undefined} node */
  #visit(node) {
    if (!node) return;
    this.#session.show(node);
    const { ply, frame } = node;
    announce(`${ply ? `${ply.number}, ${ply.color}: ${ply.spoken}.` : "The start."} ${prose(frame.comment)}`.trim());
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { parent, children, rank } = this.#session.shown;
    /** @type {Record<string, Node | undefined>} */
    const steps = event.shiftKey
      ? { ArrowUp: parent?.children[rank - 1], ArrowDown: parent?.children[rank + 1] }
      : { ArrowLeft: parent, ArrowRight: children[0] };
    const isTaken = event.target instanceof Element && event.target.closest("input:not([role=switch]), select, textarea, dialog");
    if (!(event.key in steps) || isTaken || event.defaultPrevented || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#visit(steps[event.key]);
  }
}
