/** The game in progress: what the player can do to it, and what the server is asked in turn. */

import * as api from "./api.js";
import { todaysTags } from "./saved.js";
import { other } from "./words.js";

/** @import * as T from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {() => void} changed
 * @property {(ply: T.Ply) => void} replied
 * @property {(ply: T.Ply) => void} hinted
 * @property {() => void} ended
 * @property {(level: number) => void} adapted
 * @property {(error: unknown) => void} failed
 */

/** An instant reply would land before the player's own piece has. */
const LEAST_THOUGHT_MS = 350;
/** Moves from these sources say nothing about a level's strength. */
const BOOK = ["book", "neighbours"];

export class Session {
  /** @type {T.Evaluation | undefined} Of the position shown, or the last until that arrives. */
  evaluation;
  /** @type {T.Ply | undefined} */
  hint;
  /** @type {T.Review | undefined} */
  review;
  #listener;
  /** @type {number | undefined} The level of an exchange that the bandit has yet to see. */
  #unjudged;
  /** @type {Map<string, AbortController>} */
  #tasks = new Map();

  /**
   * @param {T.Saved} state
   * @param {T.View} view
   * @param {T.Coaching} coaching
   * @param {Listener} listener
   */
  constructor(state, view, coaching, listener) {
    this.state = state;
    this.view = view;
    this.coaching = coaching;
    /** How many moves lead to the position on the board. */
    this.shown = view.plies.length;
    this.#listener = listener;
  }

  get game() {
    return this.state.game;
  }

  /** @returns {T.Frame | T.Ply} */
  get frame() {
    return this.view.plies[this.shown - 1] ?? this.view.start;
  }

  get turn() {
    return (this.view.plies.at(-1) ?? this.view.start).turn;
  }

  get isLatest() {
    return this.shown === this.view.plies.length;
  }

  /** @returns {T.Ending | null} */
  get ending() {
    const { result, resigned } = this.game;
    if (!result || result === this.view.ending?.result) return this.view.ending;
    return { result, reason: resigned ? "resignation" : "as recorded" };
  }

  /** The moves that the player may make on the board as it is shown. */
  get legal() {
    return this.isLatest && !this.ending && this.turn === this.game.player ? this.view.legal : [];
  }

  get canUndo() {
    return this.game.resigned || this.#lastOwnMove >= 0;
  }

  /** A game that was given up, rather than ended by the rules, can go on from its last position. */
  get canResume() {
    return !this.isLatest || Boolean(this.game.result && !this.view.ending);
  }

  get #lastOwnMove() {
    return this.view.plies.findLastIndex((ply) => ply.color === this.game.player);
  }

  /** The game with both players named. */
  get record() {
    const { player, tags } = this.game;
    /** @type {(color: T.Color) => string} */
    const name = (color) => (color === player ? "Player" : `Tabiya, level ${this.state.level}`);
    /** @type {[string, string][]} */
    const names = [["White", name("white")], ["Black", name("black")]];
    return { ...this.game, tags: [...names, ...tags] };
  }

  /** Brings everything up to date with the state, and lets the opponent move. */
  refresh() {
    this.#listener.changed();
    this.#start("settle", (signal) => this.#settle(signal));
  }

  /** Gives up all that is being waited for. */
  halt() {
    for (const task of this.#tasks.values()) task.abort();
  }

  /** @param {T.Ply} ply */
  play(ply) {
    // The choice may have been made in a position that is gone by now.
    if (!this.legal.some(({ uci, fen }) => uci === ply.uci && fen === ply.fen)) return false;
    const { assisted, sources, moves } = this.game;
    const source = sources[moves.length];
    const isTelling = !assisted && this.state.coaching !== "off" && !BOOK.includes(source?.kind ?? "");
    this.#unjudged = isTelling ? source?.level : undefined;
    this.game.assisted = false;
    this.#append(ply);
    this.refresh();
    return true;
  }

  /** @param {T.Game} game */
  async load(game) {
    const view = await api.view(game);
    this.state.game = game;
    this.#restart(view);
  }

  undo() {
    this.rewind(this.game.resigned ? this.game.moves.length : this.#lastOwnMove);
  }

  /**
   * Drops all but the first moves, and lets play go on from there.
   * @param {number} plies
   */
  rewind(plies) {
    const { game } = this;
    if (game.result && !game.resigned) {
      // A finished game from elsewhere becomes the player's own, on the side that is to move.
      game.tags = todaysTags();
      game.player = this.view.plies[plies]?.color ?? this.turn;
    }
    game.moves.length = plies;
    for (const notes of [game.comments, game.sources]) {
      for (const ply of Object.keys(notes).map(Number)) if (ply > plies) delete notes[ply];
    }
    Object.assign(game, { result: null, resigned: false, assisted: true });
    this.#restart({ ...this.view, plies: this.view.plies.slice(0, plies), legal: [], ending: null });
  }

  swapSides() {
    this.game.player = other(this.game.player);
    this.#restart(this.view);
  }

  resign() {
    if (this.ending) return;
    this.game.result = this.game.player === "white" ? "0-1" : "1-0";
    this.game.resigned = true;
    this.#restart(this.view);
    this.#listener.ended();
  }

  /** @param {Partial<Pick<T.Saved, "level" | "coaching" | "bandit">>} change */
  adjust(change) {
    Object.assign(this.state, change);
    this.refresh();
  }

  /** @param {number} plies */
  show(plies) {
    this.shown = Math.min(Math.max(plies, 0), this.view.plies.length);
    this.#listener.changed();
    this.#evaluate();
  }

  askHint() {
    this.#start("hint", async (signal) => {
      this.hint = await api.hint(this.game, signal);
      this.game.assisted = true;
      this.#listener.changed();
      this.#listener.hinted(this.hint);
    });
  }

  /** @param {T.View} view */
  #restart(view) {
    this.halt();
    this.view = view;
    this.shown = view.plies.length;
    this.hint = this.review = undefined;
    this.#unjudged = undefined;
    this.refresh();
  }

  /** @param {T.Ply} ply */
  #append(ply) {
    this.#tasks.get("hint")?.abort();
    this.hint = undefined;
    if (this.isLatest) this.shown += 1;
    this.game.moves.push(ply.uci);
    // The players of a loaded game did not make this move.
    this.game.tags = this.game.tags.filter(([name]) => name !== "White" && name !== "Black");
    this.view = { ...this.view, plies: [...this.view.plies, ply], legal: [] };
  }

  /** @param {AbortSignal} signal */
  async #settle(signal) {
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_THOUGHT_MS));
    const wasOver = Boolean(this.ending);
    this.view = await api.view(this.game, signal);
    this.show(this.shown);
    if (this.ending && !wasOver) this.#listener.ended();
    await this.#coach(signal);
    if (this.ending) {
      if (this.game.moves.length > 0) this.review ??= await api.review(this.record, signal);
      this.#listener.changed();
    } else if (this.turn !== this.game.player) {
      const level = this.state.coaching === "off" ? this.state.level : this.coaching.opponent;
      const [{ ply, source }] = await Promise.all([api.reply(this.state, level, signal), pause]);
      signal.throwIfAborted();
      this.#append(ply);
      this.game.sources[this.game.moves.length] = source;
      this.refresh();
      this.#listener.replied(ply);
    }
  }

  /** @param {AbortSignal} signal */
  async #coach(signal) {
    const { state } = this;
    this.coaching = await api.coach(state, this.#unjudged, signal);
    const { bandit, level } = this.coaching;
    if (level !== state.level) this.#listener.adapted(level);
    Object.assign(state, { bandit, level });
    this.#unjudged = undefined;
    this.#listener.changed();
  }

  #evaluate() {
    this.#start("evaluate", async (signal) => {
      this.evaluation = await api.evaluate(this.game, this.shown, signal);
      this.#listener.changed();
    });
  }

  /**
   * Runs a task in place of the earlier one of this name.
   * @param {string} name
   * @param {(signal: AbortSignal) => Promise<void>} task
   */
  #start(name, task) {
    const controller = new AbortController();
    this.#tasks.get(name)?.abort();
    this.#tasks.set(name, controller);
    task(controller.signal).catch((error) => {
      if (!controller.signal.aborted) this.#listener.failed(error);
    });
  }
}
