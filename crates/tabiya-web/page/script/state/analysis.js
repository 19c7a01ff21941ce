/** What the engine thinks of the position shown: a quick evaluation in play, and its best lines in analysis. */

import * as api from "../engine/api.js";
import { emit, on } from "./events.js";
import { Task } from "./task.js";

/** @import * as T from "../types.js" */
/** @import { Session } from "./session.js" */
/** @import { Node } from "./tree.js" */

const LINES = 3;
/** Each search has twice the time of the one before, and builds on it. The last ends the analysis. */
const [FIRST_MS, LAST_MS] = [100, 25_600];

export class Analysis {
  /** @type {T.Evaluation | undefined} Of the position shown, or the last until that arrives. */
  evaluation;
  /** @type {(T.Lines & { key: string, isDone: boolean }) | undefined} */
  #found;
  #session;
  #evaluating = new Task();
  #deepening = new Task();

  /**
   * @param {Session} session
   * @param {() => boolean} isPaused
   */
  constructor(session, isPaused) {
    this.#session = session;
    on("changed", () => {
      const { shown, game } = session;
      const { key } = shown;
      this.#evaluating.follow(!game.isAnalysing && key, async (signal) => {
        this.evaluation = await api.evaluate(shown.line, signal);
        emit("changed");
      });
      this.#deepening.follow(game.isAnalysing && !isPaused() && key, (signal) => this.#deepen(shown, signal));
    });
  }

  /** The best lines of the position shown, once there are any. */
  get best() {
    const { game, shown, preview } = this.#session;
    return game.isAnalysing && !preview && this.#found?.key === shown.key ? this.#found : undefined;
  }

  /** @returns {T.Score | undefined} */
  get score() {
    const { game, shown, review, view } = this.#session;
    const reviewed = shown.isMain ? review?.positions[shown.plies]?.score : undefined;
    if (!game.isAnalysing) return reviewed ?? this.evaluation?.score;
    if (!view.ending) return this.best?.lines[0]?.score ?? reviewed;
    const cp = { "1-0": 30_000, "0-1": -30_000 }[view.ending.result];
    return cp ? { cp, mate: 0 } : { cp: 0, mate: null };
  }

  /**
   * @param {Node} node
   * @param {AbortSignal} signal
   */
  async #deepen({ line, key }, signal) {
    for (let time = FIRST_MS; time <= LAST_MS; time *= 2) {
      const found = await api.analyse(line, LINES, time, signal);
      const deepest = this.#found?.key === key && this.#found.depth > found.depth ? this.#found : found;
      this.#found = { ...deepest, key, isDone: time === LAST_MS || found.lines.length === 0 };
      emit("changed");
      if (this.#found.isDone) return;
    }
  }
}
