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

/** @param {import("./types.js").Score} score */
export function scoreText({ cp, mate }) {
  if (mate === null) return pawns(cp);
  return mate === 0 ? "#" : `#${cp < 0 ? "−" : ""}${Math.abs(mate)}`;
}

/** @param {string | null} result */
export const resultText = (result) => result?.replace("1/2-1/2", "½-½") ?? "*";

/** @type {Record<string, string>} */
const RESULTS = { "1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "Draw" };

/**
 * How the game ended, as a headline and its detail.
 * @param {import("./types.js").Ending} ending
 * @returns {[string, string]}
 */
export const outcome = ({ result, reason: why }) => [
  RESULTS[result] ?? result,
  `${capital(why)}, ${resultText(result)}`,
];

/**
 * A clock's reading, such as 4:05 or 1:30:00.
 * @param {number} milliseconds
 */
export function clockText(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours > 0 ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, index) => String(part).padStart(index > 0 ? 2 : 1, "0")).join(":");
}

/**
 * Whether a tag's value says more than "unknown".
 * @param {string | null | undefined} value
 */
export const isKnown = (value) => /[^?. -]/.test(value ?? "");

/**
 * A comment without the commands in it, such as [%cal Ge2e4].
 * @param {string | undefined} comment
 */
export const prose = (comment) => (comment ?? "").replace(/\[%[^[\]]*\] ?/g, "").trim();

/** @type {Map<number, [sign: string, meaning: string]>} */
export const GLYPHS = new Map([
  [3, ["!!", "brilliant move"]],
  [1, ["!", "good move"]],
  [5, ["!?", "interesting move"]],
  [6, ["?!", "dubious move"]],
  [2, ["?", "mistake"]],
  [4, ["??", "blunder"]],
  [7, ["□", "only move"]],
  [146, ["N", "novelty"]],
  [18, ["+−", "White is winning"]],
  [16, ["±", "White is better"]],
  [14, ["+=", "White is slightly better"]],
  [10, ["=", "equal position"]],
  [13, ["∞", "unclear position"]],
  [15, ["=+", "Black is slightly better"]],
  [17, ["∓", "Black is better"]],
  [19, ["−+", "Black is winning"]],
]);

/**
 * Whether a glyph grades the move, as "!" and "?" do.
 * @param {number} glyph
 */
export const isGrade = (glyph) => glyph >= 1 && glyph <= 6;

/**
 * @param {import("./types.js").Setup["levels"]} levels
 * @param {number} level
 */
export const ratingText = (levels, level) => `${level === levels.length ? "over" : "about"} ${levels[level - 1]?.rating} Elo`;

/**
 * @param {import("./types.js").Coaching} coaching
 * @param {boolean} isOver
 */
export function coachText({ rating, verdict }, isOver) {
  return {
    rating: rating ? `You play like ${rating.value}, give or take ${rating.margin}.` : "Your rating shows after about ten moves.",
    fit: verdict ? `${isOver ? "That game was" : "This game is"} ${verdict}.` : "",
  };
}

/** @param {number | null | undefined} accuracy */
export const accuracyText = (accuracy) => (typeof accuracy === "number" ? `${Math.round(accuracy)}%` : "–");

/** @param {number | null} share From 0 to 1. */
export const percent = (share) => accuracyText(share === null ? null : 100 * share);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Ply[]} plies */
export const lineText = (plies) => plies.map((ply, index) => (index === 0 || ply.color === "white" ? numbered(ply) : ply.san)).join(" ");

/** @param {import("./types.js").Learned | null} learned */
export const progressText = (learned) =>
  learned ? `${counted(learned.positions, "position")}: ${learned.known} known, ${learned.missed} missed, ${learned.new} new.` : "";
