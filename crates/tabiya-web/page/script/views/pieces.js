/** Pieces, as a FEN lists them and as the page draws them. */

import { svg } from "./dom.js";

/** @import { Color } from "../types.js" */
/** @typedef {{ color: Color, role: string }} Piece */

export const FILES = "abcdefgh";
export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/** @type {Record<string, string>} */
export const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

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

/**
 * The first field of a FEN.
 * @param {Map<string, Piece>} pieces
 */
export function placementText(pieces) {
  /** @param {string} square */
  const letter = (square) => {
    const piece = pieces.get(square);
    const found = Object.keys(ROLES).find((key) => ROLES[key] === piece?.role) ?? "1";
    return piece?.color === "white" ? found.toUpperCase() : found;
  };
  const rows = [..."87654321"].map((rank) => [...FILES].map((file) => letter(file + rank)).join(""));
  return rows.join("/").replace(/1+/g, (run) => String(run.length));
}

/** @param {Piece} piece */
export function drawPiece({ color, role }) {
  const attributes = { class: `piece ${color}`, "aria-hidden": "true" };
  return svg("svg", attributes, svg("use", { href: `#${role}` }));
}
