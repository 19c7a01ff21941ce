/** A second try at each of the mistakes that a review found. It leaves the game as it is. */

import * as api from "../engine/api.js";
import { emit } from "./events.js";

/** @import { Color, Mistake, Ply } from "../types.js" */
/** @import { Session } from "./session.js" */

/**
 * @typedef {object} Attempt
 * @property {string} key The position, with the game that it is in.
 * @property {Mistake[]} mistakes
 * @property {number} index
 * @property {"asking" | "judging" | "wrong" | "right" | "revealed"} phase
 * @property {Ply} [tried]
 */

export class Retry {
  #session;
  /** @type {Attempt | undefined} */
  #attempt;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** Going to another position ends the exercise. */
  get attempt() {
    if (this.#attempt?.key !== this.#key) this.#attempt = undefined;
    return this.#attempt;
  }

  /** The move that was played in the game. */
  get played() {
    return this.#session.shown.children[0]?.ply;
  }

  get #key() {
    return `${this.#session.game.id} ${this.#session.shown.key}`;
  }

  /** @param {Color} color */
  mistakesOf(color) {
    const { review, tree } = this.#session;
    return review?.mistakes.filter(({ ply }) => tree.mainLine[ply]?.ply?.color === color) ?? [];
  }

  /** @param {Color} color */
  start(color) {
    this.#ask(this.mistakesOf(color), 0);
  }

  next() {
    if (this.#attempt) this.#ask(this.#attempt.mistakes, this.#attempt.index + 1);
  }

  stop() {
    this.#ask([], 0);
  }

  reveal() {
    const attempt = this.attempt;
    if (attempt) this.#enter(attempt, "revealed", attempt.mistakes[attempt.index]?.better ?? undefined);
  }

  /** @param {Ply} ply */
  async tryMove(ply) {
    const [attempt, { start, moves }] = [this.attempt, this.#session.shown.line];
    if (!attempt) return;
    this.#enter(attempt, "judging", ply);
    let isGood = ply.uci === attempt.mistakes[attempt.index]?.better?.uci;
    try {
      isGood ||= ply.uci !== this.played?.uci && !(await api.judge({ start, moves: [...moves, ply.uci] })).grade;
    } catch (error) {
      this.#enter(attempt, "asking", undefined);
      throw error;
    }
    this.#enter(attempt, isGood ? "right" : "wrong", ply);
  }

  /**
   * @param {Attempt} attempt
   * @param {Attempt["phase"]} phase
   * @param {Ply | undefined} tried
   */
  #enter(attempt, phase, tried) {
    Object.assign(attempt, { phase, tried });
    emit("changed");
  }

  /**
   * @param {Mistake[]} mistakes
   * @param {number} index
   */
  #ask(mistakes, index) {
    const before = this.#session.tree.mainLine[(mistakes[index]?.ply ?? 0) - 1];
    if (before) this.#session.show(before);
    this.#attempt = before && { key: this.#key, mistakes, index, phase: "asking" };
    emit("changed");
  }
}
