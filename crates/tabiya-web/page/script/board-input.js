/** Turns drags, clicks and keys on the board into one of the moves that the server listed. */

import { ask, byId, html } from "./dom.js";
import { announce } from "./notices.js";
import { drawPiece } from "./pieces.js";
import { capital } from "./words.js";

/** @import { Board } from "./board.js" */
/** @import { Ply } from "./types.js" */

/** A press that moves fewer pixels than this is a click. */
const DRAG_DISTANCE = 5;
const PROMOTIONS = ["queen", "rook", "bishop", "knight"];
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

export class BoardInput {
  #board;
  #play;
  /** @type {Ply[]} */
  #legal = [];
  /** @type {string | undefined} */
  #selected;
  /** @type {{ from: string, x: number, y: number, piece?: SVGElement } | undefined} */
  #press;

  /**
   * @param {Board} board
   * @param {(ply: Ply, wasDragged: boolean) => void} play
   */
  constructor(board, play) {
    this.#board = board;
    this.#play = play;
    const { root } = board;
    root.addEventListener("click", ({ target }) => this.#activate(board.squareOf(target)));
    root.addEventListener("keydown", (event) => this.#key(event));
    root.addEventListener("pointerdown", (event) => this.#grab(event));
    root.addEventListener("pointermove", (event) => this.#drag(event));
    root.addEventListener("pointerup", (event) => this.#drop(event));
    root.addEventListener("pointercancel", () => this.#release());
  }

  /**
   * Sets the moves to choose from. The selection stays while its piece can move.
   * @param {Ply[]} legal
   */
  offer(legal) {
    this.#legal = legal;
    const stays = this.#movesFrom(this.#selected).length > 0;
    if (!stays && this.#press?.piece) this.#release();
    this.#select(stays ? this.#selected : undefined);
  }

  /** @param {string | undefined} square */
  #movesFrom(square) {
    return this.#legal.filter((ply) => ply.from === square);
  }

  /** @param {string | undefined} square */
  #select(square) {
    this.#selected = square;
    const targets = this.#movesFrom(square).flatMap((ply) => ply.targets);
    const movable = this.#legal.map((ply) => ply.from);
    this.#board.mark(movable, square, targets);
  }

  /** @param {string | undefined} square */
  #activate(square) {
    if (!square || this.#moveTo(square, false)) return;
    const targets = new Set(this.#movesFrom(square).map((ply) => ply.to));
    const isRepeat = square === this.#selected;
    this.#select(targets.size > 0 && !isRepeat ? square : undefined);
    if (this.#selected) announce(`${square} can go to ${[...targets].join(", ")}.`);
    else announce(isRepeat ? "Put back." : `No move for ${square}.`);
  }

  /**
   * Plays the selected piece to `square`, if it can go there.
   * @param {string} square
   * @param {boolean} wasDragged
   */
  #moveTo(square, wasDragged) {
    const plies = this.#movesFrom(this.#selected).filter((ply) => ply.targets.includes(square));
    const [first] = plies;
    if (!first) return false;
    this.#select(undefined);
    if (first.promotion) choosePromotion(plies).then((ply) => ply && this.#play(ply, wasDragged));
    else this.#play(first, wasDragged);
    return true;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const step = STEPS[event.key];
    if (step) this.#board.step(...step);
    else if (["Enter", " "].includes(event.key)) this.#activate(this.#board.squareOf(event.target));
    else if (event.key === "Escape") this.#select(undefined);
    else return;
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    this.#release();
    const from = this.#board.squareOf(event.target);
    if (from && event.isPrimary && event.button === 0 && this.#movesFrom(from).length > 0) {
      this.#press = { from, x: event.clientX, y: event.clientY };
    }
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const press = this.#press;
    if (!press || event.buttons !== 1) return this.#release();
    if (!press.piece) {
      if (Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_DISTANCE) return;
      // A shaky tap on the rook still castles with the selected king.
      if (this.#movesFrom(this.#selected).some((ply) => ply.targets.includes(press.from))) return;
      // With the pointer captured, the click that ends the drag belongs to no square.
      this.#board.root.setPointerCapture(event.pointerId);
      this.#select(press.from);
      press.piece = this.#board.pieceOn(press.from);
    }
    const home = press.piece?.parentElement?.getBoundingClientRect();
    if (!press.piece || !home) return;
    const right = event.clientX - home.x - home.width / 2;
    const down = event.clientY - home.y - home.height / 2;
    press.piece.classList.add("lifted");
    press.piece.style.translate = `${right}px ${down}px`;
    this.#board.hover(this.#squareUnder(event));
  }

  /** @param {PointerEvent} event */
  #drop(event) {
    const press = this.#press;
    this.#release();
    if (!press?.piece) return;
    const square = this.#squareUnder(event);
    if (square !== press.from && !(square && this.#moveTo(square, true))) this.#select(undefined);
  }

  #release() {
    const piece = this.#press?.piece;
    this.#press = undefined;
    if (!piece) return;
    piece.classList.remove("lifted");
    piece.style.translate = "";
    this.#board.hover(undefined);
  }

  /** @param {PointerEvent} event */
  #squareUnder(event) {
    return this.#board.squareOf(document.elementFromPoint(event.clientX, event.clientY));
  }
}

/** @param {Ply[]} plies The four promotions of one pawn on one square. */
async function choosePromotion(plies) {
  const color = plies[0]?.color ?? "white";
  const choices = PROMOTIONS.map((role) =>
    html("button", { value: role }, drawPiece({ color, role }), capital(role)),
  );
  byId("promotion-choices").replaceChildren(...choices);
  const role = await ask("promotion");
  return plies.find((ply) => ply.promotion === role);
}
