/** The bandit that fits the opponent's level to the player. */

import * as api from "../engine/api.js";
import { emit, on } from "./events.js";
import { Task } from "./task.js";

/** @import * as T from "../types.js" */
/** @import { Preferences } from "./preferences.js" */
/** @import { Session } from "./session.js" */

/** Moves from these sources say nothing about a level's strength. */
const BOOK = ["book", "neighbours"];

export class Coach {
  /** @type {T.Coaching | undefined} */
  advice;
  #session;
  #preferences;
  #advising = new Task();
  /** @type {{ key: string, level: number } | undefined} An exchange that the bandit has yet to see. */
  #unjudged;

  /**
   * @param {Session} session
   * @param {Preferences} preferences
   */
  constructor(session, preferences) {
    this.#session = session;
    this.#preferences = preferences;
    on("changed", () => {
      const { match } = session;
      const { bandit, coaching } = preferences.saved;
      const state = { level: match?.level ?? 0, bandit, coaching };
      this.#advising.follow(Boolean(match) && JSON.stringify(state), async (signal) => {
        this.advice = await api.coach(state, undefined, signal);
        emit("changed");
      });
    });
  }

  /**
   * Notes the player's answer to the opponent's last move, before it is played.
   * @param {T.Match} match
   * @param {T.Ply} ply
   */
  observe({ assisted, sources }, ply) {
    const source = sources[this.#session.head.label];
    const isTelling = source && !assisted && !BOOK.includes(source.kind);
    this.#unjudged = isTelling ? { key: ply.fen, level: source.level } : undefined;
  }

  /**
   * Lets the bandit see the last exchange, and returns the match's level and that of its next move.
   * @param {T.Match} match
   * @param {AbortSignal} signal
   */
  async levels({ level }, signal) {
    const { head } = this.#session;
    const { bandit, coaching } = this.#preferences.saved;
    if (coaching === "off") return { level, opponent: level };
    const exchange = this.#unjudged?.key === head.frame.fen ? { game: head.line, level: this.#unjudged.level } : undefined;
    const advice = await api.coach({ level, bandit, coaching }, exchange, signal);
    this.#unjudged = undefined;
    if (exchange) this.#preferences.update({ bandit: advice.bandit, level: advice.level });
    if (advice.level !== level) emit("said", `The level is now ${advice.level}.`);
    return advice;
  }
}
