/** Reviews the main line. The review is stored beside the game, which it changes only when asked to. */

import * as api from "../engine/api.js";
import { emit, on } from "./events.js";
import { Task } from "./task.js";
import { Tree } from "./tree.js";

/** @import { Session } from "./session.js" */

export class Reviewer {
  #session;
  #reviewing = new Task();
  /** The unfinished game whose review was asked for. */
  #asked = "";
  /** The last PGN reviewed, and the same with the review written into it. */
  #last = { plain: "", annotated: "" };

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    on("changed", () => this.#reviewing.follow(this.isWorking && this.#key, (signal) => this.#review(signal)));
  }

  get isWorking() {
    const { tree, review } = this.#session;
    return !review && tree.moves !== "" && (Boolean(tree.result) || this.#asked === this.#key);
  }

  get #key() {
    return `${this.#session.game.id} ${this.#session.tree.moves}`;
  }

  start() {
    this.#asked = this.#key;
    emit("changed");
  }

  /** Writes the review into the game, beside the notes that it has. */
  async addToGame() {
    const session = this.#session;
    const { pgn } = session.game;
    const annotated = pgn === this.#last.plain ? this.#last.annotated : (await api.review(pgn)).pgn;
    await session.change(async () => {
      if (session.game.pgn !== pgn) throw new Error("The game changed meanwhile, so the review was not added.");
      return { tree: new Tree(await api.edit(annotated)) };
    }, "undoable");
  }

  /** @param {AbortSignal} signal */
  async #review(signal) {
    const { pgn: plain, moves } = this.#session.tree;
    const { pgn: annotated, ...review } = await api.review(plain, signal);
    this.#last = { plain, annotated };
    await this.#session.update({ review: { ...review, moves } });
    emit("said", "The review is ready.");
  }
}
