/** The coach, which estimates the player's rating and fits the opponent's level to it. */

import * as api from "../engine/api.js";
import { coachText } from "../words.js";
import { emit, on } from "./events.js";
import { Task } from "./task.js";

/** @import * as T from "../types.js" */
/** @import { Preferences } from "./preferences.js" */
/** @import { Session } from "./session.js" */

/**
 * The bandit's number for a game. After a change of sides it is another.
 * @param {T.Match} match
 */
const idOf = ({ seed, player }) => 2 * seed + Number(player === "white");

export class Coach {
  /** @type {{ id: number, advice: T.Coaching } | undefined} */
  #last;
  #session;
  #preferences;
  #advising = new Task();
  /** @type {{ key: string, level?: number, helped: boolean } | undefined} A move that the bandit has yet to see. */
  #unjudged;

  /**
   * @param {Session} session
   * @param {Preferences} preferences
   */
  constructor(session, preferences) {
    this.#session = session;
    this.#preferences = preferences;
    on("changed", () => {
      const state = this.#state;
      this.#advising.follow(state ? JSON.stringify(state) : false, async (signal) => {
        if (!state) return;
        // No reply follows a game's last move, so that is judged here, along with the result.
        const isOver = state.points !== undefined && state.coaching !== "off";
        const advice = await (isOver ? this.#teach(state, signal) : api.coach(state, undefined, signal));
        if (isOver && advice.learned) emit("said", Object.values(coachText(advice, true)).join(" "));
        this.#last = { id: state.id, advice };
        emit("changed");
      });
    });
  }

  /** About the match on the board, whether it goes on or is over. */
  get advice() {
    const [state, last] = [this.#state, this.#last];
    return state && last && (last.id === state.id ? last.advice : { ...last.advice, verdict: null });
  }

  /** @returns {T.CoachState & { id: number } | undefined} */
  get #state() {
    const { game, tree } = this.#session;
    const { level, bandit, coaching } = this.#preferences.saved;
    if (!game.match || game.isAnalysing) return undefined;
    const state = { bandit, coaching, id: idOf(game.match) };
    if (!tree.result) return { ...state, level: game.match.level };
    const white = { "1-0": 1, "0-1": 0 }[tree.result] ?? 0.5;
    return { ...state, level, points: game.match.player === "white" ? white : 1 - white };
  }

  /**
   * Notes the player's move, before it is played.
   * @param {T.Match} match
   * @param {T.Ply} ply
   */
  observe({ assisted, sources }, ply) {
    this.#unjudged = { key: ply.fen, level: sources[this.#session.head.label]?.level, helped: assisted };
  }

  /**
   * Lets the bandit see the player's last move, and returns the match's level and that of its next move.
   * @param {T.Match} match
   * @param {AbortSignal} signal
   */
  async levels({ level }, signal) {
    const state = this.#state;
    return !state || state.coaching === "off" ? { level, opponent: level } : this.#teach(state, signal);
  }

  /**
   * @param {T.CoachState} state
   * @param {AbortSignal} signal
   */
  async #teach(state, signal) {
    const { head } = this.#session;
    const { key, ...move } = this.#unjudged ?? {};
    const advice = await api.coach(state, key === head.frame.fen ? { game: head.line, ...move } : undefined, signal);
    this.#unjudged = undefined;
    if (advice.learned) this.#preferences.update({ bandit: advice.bandit, level: advice.level });
    if (advice.level !== state.level) emit("said", `The level is now ${advice.level}.`);
    return advice;
  }
}
