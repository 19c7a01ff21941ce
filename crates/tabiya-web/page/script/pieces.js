/** Pieces, as a FEN lists them and as the page draws them. */

import { svg } from "./dom.js";

/** @import { Color } from "./types.js" */
/** @typedef {{ color: Color, role: string }} Piece */

export const FILES = "abcdefgh";

/** @type {Record<string, string>} */
const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/**
 * The pieces of a FEN, by square.
 * @param {string} fen
 */
export function placement(fen) {
  /** @type {Map<string, Piece>} */
  const pieces = new Map();
  for (const [row, letters] of fen.replace(/ .*/, "").split("/").entries()) {
    let file = 0;
    for (const letter of letters) {
      const role = ROLES[letter.toLowerCase()];
      const color = letter === letter.toLowerCase() ? "black" : "white";
      if (role) pieces.set(`${FILES[file]}${8 - row}`, { color, role });
      file += role ? 1 : Number(letter);
    }
  }
  return pieces;
}

/** @param {Piece} piece */
export function drawPiece({ color, role }) {
  const attributes = { class: `piece ${color}`, "aria-hidden": "true" };
  return svg("svg", attributes, svg("use", { href: `#${role}` }));
}
