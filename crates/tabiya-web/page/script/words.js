/** How the page words things. */

/** @import { Color, Ply } from "./types.js" */

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {Color} color
 * @returns {Color}
 */
export const other = (color) => (color === "white" ? "black" : "white");

/** @param {Ply} ply */
export const numbered = (ply) => `${ply.number}${ply.color === "white" ? "." : "…"} ${ply.san}`;

/** @param {number} centipawns */
export const pawns = (centipawns) =>
  `${centipawns < 0 ? "−" : "+"}${(Math.abs(centipawns) / 100).toFixed(2)}`;

/** @param {unknown} error */
export const reason = (error) => capital(error instanceof Error ? error.message : String(error));
