/** Turns drags, clicks and keys on the board into one of the moves that the engine listed. */

import { ask, byId, html } from "./dom.js";
import { announce } from "./notices.js";
import { drawPiece } from "./pieces.js";
import { capital } from "../words.js";

/** @import { Board } from "./board.js" */
/** @import { Ply } from "../types.js" */
/** @typedef {Ply | { from: string, to: string, targets: string[] }} Choice A move, or a premove. */

/** A press that moves fewer pixels than this is a click. */
const DRAG_DISTANCE = 5;
const PROMOTIONS = ["queen", "rook", "bishop", "knight"];

export class BoardInput {
  #board;
  #play;
  #cancel;
  /** @type {Choice[]} */
  #legal = [];
  /** @type {string | undefined} */
  #selected;
  /** @type {{ from: string, x: number, y: number, piece?: SVGElement } | undefined} */
  #press;

  /**
   * @param {Board} board
   * @param {(choice: Choice, wasDragged: boolean) => void} play
   * @param {() => void} cancel Hears of a click or an Escape that makes no move.
   */
  constructor(board, play, cancel) {
    this.#board = board;
    this.#play = play;
    this.#cancel = cancel;
    const { root } = board;
    root.addEventListener("click", ({ target }) => this.#activate(board.squareOf(target)));
    root.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.#select(undefined);
      cancel();
    });
    root.addEventListener("pointerdown", (event) => this.#grab(event));
    root.addEventListener("pointermove", (event) => this.#drag(event));
    root.addEventListener("pointerup", (event) => this.#drop(event));
    root.addEventListener("pointercancel", () => this.#release());
  }

  /**
   * Sets the moves to choose from. The selection stays while its piece can move.
   * @param {Choice[]} legal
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
    this.#cancel();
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
    const promotions = plies.filter((ply) => "uci" in ply).filter((ply) => ply.promotion);
    if (promotions.length > 0) choosePromotion(promotions).then((ply) => ply && this.#play(ply, wasDragged));
    else this.#play(first, wasDragged);
    return true;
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
      if (this.#movesFrom(this.#selected).some((ply) => "uci" in ply && ply.targets.includes(press.from))) return;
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
    this.#board.hover(this.#board.squareUnder(event));
  }

  /** @param {PointerEvent} event */
  #drop(event) {
    const press = this.#press;
    this.#release();
    if (!press?.piece) return;
    const square = this.#board.squareUnder(event);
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
