/** Setting a position up. The FEN field holds it, and the engine says whether it is legal. */

import * as api from "../engine/api.js";
import { reason } from "../words.js";
import { Board } from "./board.js";
import { ask, button, byId, dialogById, find, onPress, set } from "./dom.js";
import { ROLES, START, drawPiece, placement, placementText } from "./pieces.js";

/** @import { Color } from "../types.js" */
/** @import { Piece } from "./pieces.js" */

/** @type {Color[]} */
const COLORS = ["white", "black"];
/** Where each castling right usually has its king and its rook. */
const HOMES = { K: ["e1", "h1"], Q: ["e1", "a1"], k: ["e8", "h8"], q: ["e8", "a8"] };

export class PositionEditor {
  #board = new Board("editor-board");
  #fen = find("editor-fen", HTMLInputElement);
  #turn = find("editor-turn", HTMLSelectElement);
  #rights = [...byId("castling").querySelectorAll("input")];
  /** @type {Piece} */
  #chosen = { color: "white", role: "pawn" };

  constructor() {
    const pieces = COLORS.flatMap((color) => Object.values(ROLES).map((role) => ({ color, role })));
    const buttons = pieces.map((piece, index) => {
      const choose = () => {
        this.#chosen = piece;
        for (const [other, node] of buttons.entries()) set(node, { "aria-pressed": String(other === index) });
      };
      return button({ "aria-label": `${piece.color} ${piece.role}`, "aria-pressed": String(index === 0) }, choose, drawPiece(piece));
    });
    byId("palette").replaceChildren(...buttons);
    this.#board.root.addEventListener("click", ({ target }) => this.#place(this.#board.squareOf(target)));
    for (const control of [this.#turn, ...this.#rights]) {
      control.addEventListener("change", () => this.#compose(placement(this.#fen.value)));
    }
    this.#fen.addEventListener("input", () => this.#draw());
    onPress("editor-start", () => this.#load(START));
    onPress("editor-clear", () => this.#load("8/8/8/8/8/8/8/8 w - - 0 1"));
    for (const purpose of ["play", "analyse"]) onPress(`editor-${purpose}`, () => this.#accept(purpose));
  }

  /**
   * Opens the dialog on a position, and resolves to the legal one that was set up, if any.
   * @param {string} fen
   */
  async ask(fen) {
    this.#load(fen);
    const purpose = await ask("editor");
    return purpose ? { fen: this.#fen.value.trim(), toPlay: purpose === "play" } : undefined;
  }

  /** @param {string} purpose */
  async #accept(purpose) {
    try {
      await api.view({ start: this.#fen.value.trim(), moves: [] });
      dialogById("editor").close(purpose);
    } catch (error) {
      byId("editor-message").textContent = reason(error).replace("Bad start", "That is no legal position");
    }
  }

  /** @param {string | undefined} square */
  #place(square) {
    if (!square) return;
    const pieces = placement(this.#fen.value.trim());
    /** @param {Piece | undefined} piece */
    const isChosen = (piece) => piece?.color === this.#chosen.color && piece.role === this.#chosen.role;
    const isRemoval = isChosen(pieces.get(square));
    // A side has one king, so placing it moves it.
    const left = [...pieces].filter(([at, piece]) => at === square || (piece.role === "king" && isChosen(piece)));
    for (const [at] of left) pieces.delete(at);
    if (!isRemoval) pieces.set(square, this.#chosen);
    const touched = [square, ...left.map(([at]) => at)];
    for (const [index, homes] of Object.values(HOMES).entries()) {
      const box = this.#rights[index];
      if (box && homes.some((home) => touched.includes(home))) box.checked = false;
    }
    this.#compose(pieces);
  }

  /** @param {Map<string, Piece>} pieces */
  #compose(pieces) {
    const rights = this.#rights.filter((box) => box.checked).map((box) => box.value).join("");
    this.#load(`${placementText(pieces)} ${this.#turn.value} ${rights || "-"} - 0 1`);
  }

  /** @param {string} fen */
  #load(fen) {
    this.#fen.value = fen;
    this.#draw();
  }

  #draw() {
    const fen = this.#fen.value.trim();
    const [, turn, rights = ""] = fen.split(/\s+/);
    this.#turn.value = turn === "b" ? "b" : "w";
    for (const box of this.#rights) box.checked = rights.includes(box.value);
    this.#board.show({ fen, turn: "white", check: null }, "white");
    this.#board.mark([], undefined, []);
    byId("editor-message").replaceChildren();
  }
}
