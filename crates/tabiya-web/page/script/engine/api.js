/** The engine's routes. They are the same whether a server or a worker answers. */

import { askServer } from "./http.js";
import { askWorker } from "./workers.js";

/** @import * as T from "../types.js" */

export const isStaticSite = document.documentElement.dataset.engine === "worker";
const transport = isStaticSite ? askWorker : askServer;

/** @type {(route: string, request: object, signal?: AbortSignal) => Promise<any>} */
const call = (route, request, signal) => transport(route, JSON.stringify(request), signal);

/** @type {() => Promise<T.Setup>} */
export const setup = () => call("setup", {});

/** @type {(game: T.Line, signal?: AbortSignal) => Promise<T.View>} */
export const view = (game, signal) => call("view", { game }, signal);

/** @type {(game: T.Line, text: string) => Promise<T.Ply>} */
export const parse = (game, text) => call("parse", { game, text });

/** @type {(game: Partial<T.OldGame>) => Promise<T.Described>} */
export const create = (game) => call("create", game);

/** @type {(pgn: string, path?: number[], edits?: T.Edit[]) => Promise<T.Described>} */
export const edit = (pgn, path, edits) => call("edit", { pgn, path, edits });

/** @type {(file: Blob) => Promise<(T.Row | { error: string })[]>} */
export const list = (file) => transport("list", file);

/** @type {(file: Blob, index: number) => Promise<T.Described>} */
export const importGame = (file, index) => transport(`import/${index}`, file);

/** @type {(game: T.Line, signal: AbortSignal) => Promise<T.Evaluation>} */
export const evaluate = (game, signal) => call("evaluate", { game }, signal);

/** @type {(game: T.Line, signal: AbortSignal) => Promise<T.Ply>} */
export const hint = (game, signal) => call("hint", { game }, signal);

/**
 * @param {T.Line} game
 * @param {T.Match} match
 * @param {number} level The match's own, or one that the bandit tries.
 * @param {[left: number, increment: number] | null} clock
 * @param {AbortSignal} signal
 * @returns {Promise<T.Reply>}
 */
export const reply = (game, { level: chosen, seed, style }, level, clock, signal) =>
  call("reply", { game, level, chosen, seed, style, clock }, signal);

/** @type {(game: T.Line, to: T.Color) => Promise<{ accepted: boolean }>} */
export const offerDraw = (game, to) => call("draw", { game, to });

/**
 * Asks what the coach advises.
 * @param {T.CoachState} state
 * @param {{ game: T.Line, level?: number, helped?: boolean }} [exchange] The player's last move, and the level of the one before.
 * @param {AbortSignal} [signal]
 * @returns {Promise<T.Coaching>}
 */
export const coach = ({ level, bandit, coaching, id, points }, exchange, signal) =>
  call("coach", { level, bandit, automatic: coaching === "automatic", id, points, exchange }, signal);

/** @type {(game: T.Line, lines: number, milliseconds: number, signal: AbortSignal) => Promise<T.Lines>} */
export const analyse = (game, lines, milliseconds, signal) => call("analyse", { game, lines, milliseconds }, signal);

/** @type {(pgn: string, signal?: AbortSignal) => Promise<T.Review & { pgn: string }>} */
export const review = (pgn, signal) => call("review", { pgn }, signal);

/** @type {(game: T.Line) => Promise<{ grade: string | null }>} */
export const judge = (game) => call("judge", { game });

/** @type {(route: string, request: object, file: Blob | string) => Promise<any>} */
const callWithFile = (route, request, file) => transport(route, new Blob([JSON.stringify(request), "\n", file]));

/** @type {(id: string, filter: T.Filter, file: Blob) => Promise<T.Indexed>} */
export const index = (id, filter, file) => callWithFile("index", { id, filter }, file);

// The next three take no signal, since stopping a worker would lose the tree. They answer null if it is gone.

/** @type {(id: string, game: T.Line) => Promise<T.Branches | null>} */
export const explore = (id, game) => call("explore", { id, game });

/** @type {(id: string, game: T.Line) => Promise<{ pgn: string } | null>} */
export const openingTree = (id, game) => call("openings", { id, game });

/**
 * @param {T.Repertoire} repertoire
 * @param {{ seed: number, games?: string, game?: T.Line, answer?: string }} question Without a game, a line begins.
 * @returns {Promise<T.DrillTurn | null>}
 */
export const drill = ({ side, progress, pgn }, question) => callWithFile("drill", { side, progress, ...question }, pgn);

/** @type {(file: Blob) => Promise<{ pgn: string, side: T.Color, warnings: string[] }>} */
export const readRepertoire = (file) => transport("repertoire", file);
