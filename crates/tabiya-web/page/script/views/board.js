/** Draws the board: squares, pieces, marks and arrows. It knows no rules. */

import { byId, html, set, svg } from "./dom.js";
import { FILES, drawPiece, placement } from "./pieces.js";

/** @import { Color, Frame, Ply } from "../types.js" */
/** @typedef {{ from: string, to: string, kind: string }} Arrow A circle if both squares are one. `kind` is its class. */

/** @type {Record<string, [number, number]>} */
const STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-7, 0],
  End: [7, 0],
  PageUp: [0, -7],
  PageDown: [0, 7],
};

const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  #arrows = svg("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": "true" });
  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  /** @type {Color | undefined} */
  #bottom;
  #fen = "";
  #pieces = placement("");
  /** The one square that Tab stops at. */
  #tabStop = "";

  /** @param {string} id */
  constructor(id) {
    this.root = byId(id);
    this.root.after(this.#arrows);
    this.root.addEventListener("keydown", (event) => this.#key(event));
    this.root.addEventListener("focusin", ({ target }) => {
      const square = this.squareOf(target);
      if (square) this.#moveTabStop(square);
    });
  }

  /**
   * @param {Frame | Ply} frame
   * @param {Color} bottom
   * @param {Arrow[]} [arrows]
   * @param {string[]} [premove] Its two squares.
   */
  show(frame, bottom, arrows = [], premove = []) {
    if (bottom !== this.#bottom) this.#lay(bottom);
    if (frame.fen !== this.#fen) this.#place(frame.fen);
    const last = "from" in frame ? [frame.from, frame.to] : [];
    for (const [square, cell] of this.#cells) {
      cell.classList.toggle("last", last.includes(square));
      cell.classList.toggle("premove", premove.includes(square));
      cell.classList.toggle("in-check", square === frame.check);
    }
    this.#arrows.replaceChildren(...arrows.map((arrow) => this.#drawArrow(arrow)));
  }

  /**
   * Marks what the player may do, and labels each square for a screen reader.
   * @param {string[]} movable
   * @param {string | undefined} selected
   * @param {string[]} targets
   */
  mark(movable, selected, targets) {
    for (const [square, cell] of this.#cells) {
      const piece = this.#pieces.get(square);
      const label = [square, piece ? `${piece.color} ${piece.role}` : "empty"];
      if (cell.classList.contains("in-check")) label.push("in check");
      if (targets.includes(square)) label.push("possible move");
      if (cell.classList.contains("premove")) label.push("premove");
      cell.classList.toggle("movable", movable.includes(square));
      cell.classList.toggle("target", targets.includes(square));
      set(cell, { "aria-label": label.join(", "), "aria-selected": String(square === selected) });
    }
  }

  /**
   * Lets the piece of a move that is already shown glide to its square.
   * @param {Ply} ply
   */
  slide({ from, to }) {
    if (calm.matches || !from) return;
    const [start, end] = [this.#locate(from), this.#locate(to)];
    const translate = [`${100 * (start.x - end.x)}% ${100 * (start.y - end.y)}%`, "0 0"];
    this.pieceOn(to)?.animate({ translate, zIndex: [3, 3] }, { duration: 180, easing: "ease-out" });
  }

  /** @param {string} square */
  pieceOn(square) {
    return this.#cells.get(square)?.querySelector("svg") ?? undefined;
  }

  /** @param {EventTarget | null} target */
  squareOf(target) {
    if (!(target instanceof Element)) return undefined;
    return target.closest(".square")?.getAttribute("data-square") ?? undefined;
  }

  /** @param {PointerEvent} event */
  squareUnder(event) {
    return this.squareOf(document.elementFromPoint(event.clientX, event.clientY));
  }

  /**
   * Outlines the square that a dragged piece is over.
   * @param {string | undefined} under
   */
  hover(under) {
    for (const [square, cell] of this.#cells) cell.classList.toggle("under", square === under);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const step = STEPS[event.key];
    if (step) this.#step(...step);
    else if (["Enter", " "].includes(event.key)) this.#cells.get(this.#tabStop)?.click();
    else return;
    event.preventDefault();
  }

  /**
   * Moves the focus by this many squares to the right and down, as far as the edge.
   * @param {number} right
   * @param {number} down
   */
  #step(right, down) {
    const { x, y } = this.#locate(this.#tabStop);
    const [column = 0, row = 0] = [x + right, y + down].map((n) => Math.min(Math.max(n, 0), 7));
    this.#cells.get(this.#squareAt(column, row))?.focus();
  }

  /** @param {Color} bottom */
  #lay(bottom) {
    this.#bottom = bottom;
    this.#fen = "";
    const eight = [...Array(8).keys()];
    const ranks = eight.map((y) =>
      html("div", { class: "rank", role: "row" }, ...eight.map((x) => this.#makeCell(x, y))),
    );
    this.root.replaceChildren(...ranks);
    this.#moveTabStop(bottom === "white" ? "e2" : "e7");
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #makeCell(x, y) {
    const square = this.#squareAt(x, y);
    const cell = html("div", {
      class: (x + y) % 2 === 0 ? "square light" : "square",
      role: "gridcell",
      tabindex: -1,
      "data-square": square,
    });
    if (x === 0) cell.append(html("span", { class: "coordinate of-rank", "data-label": square[1] }));
    if (y === 7) cell.append(html("span", { class: "coordinate of-file", "data-label": square[0] }));
    this.#cells.set(square, cell);
    return cell;
  }

  /** @param {string} fen */
  #place(fen) {
    this.#fen = fen;
    this.#pieces = placement(fen);
    for (const [square, cell] of this.#cells) {
      const piece = this.#pieces.get(square);
      this.pieceOn(square)?.remove();
      if (piece) cell.append(drawPiece(piece));
    }
  }

  /** @param {string} square */
  #moveTabStop(square) {
    this.#cells.get(this.#tabStop)?.setAttribute("tabindex", "-1");
    this.#cells.get(square)?.setAttribute("tabindex", "0");
    this.#tabStop = square;
  }

  /** @param {Arrow} arrow */
  #drawArrow({ from, to, kind }) {
    const [start, end] = [this.#locate(from), this.#locate(to)];
    if (from === to) return svg("circle", { class: kind, cx: start.x + 0.5, cy: start.y + 0.5, r: 0.45 });
    const [right, down] = [end.x - start.x, end.y - start.y];
    const neck = Math.hypot(right, down) - 0.45;
    const degrees = (180 * Math.atan2(down, right)) / Math.PI;
    return svg("path", {
      class: kind,
      d: `M.25 -.08H${neck}v-.17l.4 .25l-.4 .25v-.17H.25z`,
      transform: `translate(${start.x + 0.5} ${start.y + 0.5}) rotate(${degrees})`,
    });
  }

  /**
   * A square's column and row on the screen.
   * @param {string} square
   */
  #locate(square) {
    const [file, rank] = [FILES.indexOf(square.charAt(0)), Number(square.charAt(1)) - 1];
    return this.#bottom === "white" ? { x: file, y: 7 - rank } : { x: 7 - file, y: rank };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #squareAt(x, y) {
    return this.#bottom === "white" ? `${FILES[x]}${8 - y}` : `${FILES[7 - x]}${y + 1}`;
  }
}
