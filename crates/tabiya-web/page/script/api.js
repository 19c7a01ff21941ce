/** The server's routes. */

/** @import * as T from "./types.js" */

/** The server understood the request, and says what is wrong with it. */
export class Refusal extends Error {}

/**
 * @param {string} route
 * @param {object} request Sent as JSON, unless it is a blob.
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
async function call(route, request, signal) {
  const body = request instanceof Blob ? request : JSON.stringify(request);
  let response, answer;
  try {
    response = await fetch(`/api/${route}`, { method: "POST", body, signal });
    answer = await response.json();
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error("Tabiya does not answer. Is “tabiya play” still running?", { cause });
  }
  signal?.throwIfAborted();
  if (response.ok) return answer;
  throw response.status === 422 ? new Refusal(answer.error) : new Error(answer.error);
}

/**
 * @param {T.GameRecord} game
 * @param {number} [plies]
 */
const bare = ({ start, moves }, plies) => ({ start, moves: moves.slice(0, plies) });

/** @type {() => Promise<T.Setup>} */
export const setup = () => call("setup", {});

/** @type {(game: T.GameRecord, signal?: AbortSignal) => Promise<T.View>} */
export const view = (game, signal) => call("view", { game: bare(game) }, signal);

/** @type {(game: T.GameRecord, text: string) => Promise<T.Ply>} */
export const parse = (game, text) => call("parse", { game: bare(game), text });

/** @type {(game: T.GameRecord, plies: number, signal: AbortSignal) => Promise<T.Evaluation>} */
export const evaluate = (game, plies, signal) =>
  call("evaluate", { game: bare(game, plies) }, signal);

/** @type {(game: T.GameRecord, signal: AbortSignal) => Promise<T.Ply>} */
export const hint = (game, signal) => call("hint", { game: bare(game) }, signal);

/** @type {(state: T.Saved, level: number, signal: AbortSignal) => Promise<T.Reply>} */
export const reply = ({ game, level: chosen }, level, signal) =>
  call("reply", { game: bare(game), level, chosen, seed: game.seed }, signal);

/**
 * Asks what the bandit advises.
 * @param {T.Saved} state
 * @param {number} [playedAt] Has the last two moves judged, of which the first had this level.
 * @param {AbortSignal} [signal]
 * @returns {Promise<T.Coaching>}
 */
export function coach({ game, level, bandit, coaching }, playedAt, signal) {
  const exchange = playedAt ? { game: bare(game), level: playedAt } : null;
  return call("coach", { level, bandit, automatic: coaching === "automatic", exchange }, signal);
}

/** @type {(game: T.GameRecord, signal: AbortSignal) => Promise<T.Review>} */
export const review = (game, signal) => call("review", { game }, signal);

/** @type {(text: Blob) => Promise<T.Import>} */
export const importGames = (text) => call("import", text);

/** @type {(game: T.GameRecord) => Promise<{ pgn: string }>} */
export const exportGame = (game) => call("export", { game });
