/** Opens what was saved, and puts the parts of the state together. */

import * as api from "../engine/api.js";
import { Refusal } from "../engine/refusal.js";
import { Analysis } from "./analysis.js";
import { Coach } from "./coach.js";
import { Drill } from "./drill.js";
import { Explorer } from "./explorer.js";
import { Unreadable } from "./format.js";
import { matchGame, migratedGame } from "./games.js";
import { Play } from "./play.js";
import { Repertoires } from "./repertoires.js";
import { Retry } from "./retry.js";
import { Reviewer } from "./reviewer.js";
import { Session, prepare } from "./session.js";

/** @import { Game, Setup } from "../types.js" */
/** @import { Library } from "./library.js" */
/** @import { Preferences } from "./preferences.js" */

/** @typedef {Awaited<ReturnType<typeof openApp>>} App */

/**
 * @param {Library} library
 * @param {Preferences} preferences
 * @param {{ game?: Game, path?: number[] }} last What this tab had open.
 */
export async function openApp(library, preferences, last) {
  const setup = await api.setup();
  const migrated = await examine(preferences, setup);
  const { game, path } = migrated ? { game: migrated, path: undefined } : last;

  /** @type {string | undefined} Why the last game could not be opened. It is still in the history. */
  let fault;
  const opened = await (game && prepare(game, path).catch((error) => void (fault = cause(error))));
  const state = opened ?? (await prepare(await matchGame({ ...preferences.saved, player: "white" })));
  if (state.game !== last.game) state.game = await library.save(state.game);
  if (migrated && library.isStored(state.game.id)) preferences.oldGame = undefined;
  preferences.update({ current: state.game.id });

  const session = new Session(state, library, preferences);
  const coach = new Coach(session, preferences);
  const retry = new Retry(session);
  const [explorer, repertoires] = [new Explorer(session, library), new Repertoires()];
  const drill = new Drill(session, explorer, repertoires);
  const analysis = new Analysis(session, () => Boolean(retry.attempt ?? drill.round) || document.hidden);
  const parts = { coach, retry, analysis, play: new Play(session, coach), reviewer: new Reviewer(session) };
  return { setup, library, preferences, session, fault, explorer, repertoires, drill, ...parts };
}

/**
 * Has the engine check the level and the bandit, and returns version 1's game if there is one.
 * @param {Preferences} preferences
 * @param {Setup} setup
 */
async function examine(preferences, { defaultLevel }) {
  const { saved, oldGame } = preferences;
  saved.level ||= defaultLevel;
  try {
    await api.coach(saved);
    return oldGame && (await migratedGame(oldGame, saved));
  } catch (error) {
    preferences.reject(cause(error), defaultLevel);
    return undefined;
  }
}

/**
 * What is wrong with something saved. Any other error is thrown on.
 * @param {unknown} error
 */
function cause(error) {
  if (error instanceof Unreadable || error instanceof Refusal) return error.message;
  throw error;
}
