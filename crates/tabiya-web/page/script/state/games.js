/** Making games: to play, to study, and from version 1 of the saved state. */

import * as api from "../engine/api.js";
import { capital, other } from "../words.js";
import { VERSION } from "./format.js";
import { Tree } from "./tree.js";

/** @import * as T from "../types.js" */

/** `crypto.randomUUID` is missing where a site is served without TLS. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {number} level */
export const opponentName = (level) => `Tabiya, level ${level}`;

/**
 * @param {T.Color} player
 * @param {number} level
 * @returns {[string, string][]}
 */
export const playerTags = (player, level) => [
  [capital(player), "Player"],
  [capital(other(player)), opponentName(level)],
];

/**
 * A game to look through and annotate.
 * @param {Tree} tree
 * @param {Partial<T.Game>} [fields]
 * @returns {T.Game}
 */
export function studyGame({ pgn, row, root }, fields) {
  const state = { isDraft: false, isAnalysing: false, match: null, review: null };
  return { version: VERSION, id: newId(), changed: Date.now(), pgn, row, fen: root.frame.fen, ...state, ...fields };
}

/**
 * An analysis board.
 * @param {string | null} start
 */
export async function blankGame(start) {
  const tree = new Tree(await api.create({ start, tags: [["Event", "Analysis"], ["Date", today()]] }));
  return studyGame(tree, { isDraft: true, isAnalysing: true });
}

/**
 * A game against the engine, which goes on from the end of `line`.
 * @param {T.Terms} terms
 * @param {T.Line} [line]
 */
export async function matchGame({ player, level, style, timeControl }, line = { start: null, moves: [] }) {
  const [minutes = 0, seconds = 0] = timeControl.split("+").map(Number);
  const initial = 60_000 * minutes;
  const clock = initial > 0 ? { initial, increment: 1000 * seconds, white: initial, black: initial } : null;
  /** @type {[string, string][]} */
  const tags = [["Event", "Sparring game"], ["Date", today()], ...playerTags(player, level)];
  if (clock) tags.push(["TimeControl", `${60 * minutes}+${seconds}`]);
  const seed = Math.floor(Math.random() * 2 ** 32);
  const progress = { plies: line.moves.length, assisted: false, sources: {}, reason: null };
  const match = { player, level, style, seed, clock, ...progress };
  return studyGame(new Tree(await api.create({ ...line, tags })), { isDraft: true, match });
}

/**
 * @param {T.OldGame} old
 * @param {T.Saved} saved
 */
export async function migratedGame(old, { level, style }) {
  const { player, seed, assisted, moves } = old;
  const tree = new Tree(await api.create({ ...old, tags: [...playerTags(player, level), ...old.tags] }));
  const sources = Object.fromEntries(
    Object.entries(old.sources).map(([ply, source]) => [tree.mainLine[Number(ply)]?.label, source]),
  );
  const reason = old.resigned ? "resignation" : null;
  const match = { player, level, style, seed, assisted, sources, plies: moves.length, clock: null, reason };
  // Two tabs that migrate at once arrive at the same id, and so at one game.
  return studyGame(tree, { id: `version-1-${seed}-${moves.length}`, match });
}

function today() {
  const now = new Date();
  const parts = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join(".");
}
