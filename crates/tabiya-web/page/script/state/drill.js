/** Practising a repertoire, a line at a time. It borrows the board, and leaves the open game as it is. */

import * as api from "../engine/api.js";
import { other } from "../words.js";
import { writeDrillMark } from "./bookmark.js";
import { emit, on } from "./events.js";
import { REPERTOIRE_VERSION } from "./format.js";
import { blankGame } from "./games.js";

/** @import * as T from "../types.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { Repertoires } from "./repertoires.js" */
/** @import { Session } from "./session.js" */

/**
 * One line of a repertoire, as far as it has been played.
 * @typedef {object} Round
 * @property {T.Repertoire} repertoire
 * @property {T.Frame} start
 * @property {T.Ply[]} plies
 * @property {T.Ply[]} legal
 * @property {"asking" | "judging" | "wrong" | "revealed" | "over"} phase
 * @property {T.Ply} [tried]
 * @property {T.Ply[]} expected The repertoire's moves, once they have been revealed.
 * @property {string} comment What the repertoire says of the last moves.
 * @property {boolean} isFlawless
 */

/** An instant reply would land before the player's own piece has. */
const PAUSE_MS = 300;

export class Drill {
  /** @type {Round | undefined} */
  round;
  #session;
  #explorer;
  #repertoires;
  /** The game that is open beneath the drill. Opening another ends it. */
  #gameId = "";

  /**
   * @param {Session} session
   * @param {Explorer} explorer
   * @param {Repertoires} repertoires
   */
  constructor(session, explorer, repertoires) {
    this.#session = session;
    this.#explorer = explorer;
    this.#repertoires = repertoires;
    on("changed", () => {
      if (session.game.id !== this.#gameId) this.round = undefined;
      writeDrillMark(this.round?.repertoire.id);
    });
  }

  get takesMoves() {
    return ["asking", "wrong", "revealed"].includes(this.round?.phase ?? "");
  }

  /** What the board shows. */
  get frame() {
    const { round } = this;
    return round?.phase === "judging" && round.tried ? round.tried : (round?.plies.at(-1) ?? round?.start);
  }

  /** @returns {T.Line | undefined} */
  get line() {
    return this.round && { start: this.round.start.fen, moves: this.round.plies.map(({ uci }) => uci) };
  }

  /**
   * Stores a repertoire and drills it. One with the same id gets the new moves, and keeps its progress.
   * Returns what the reader had to say about the file.
   * @param {string} id
   * @param {string} name
   * @param {Blob} file
   * @param {T.Color} [opponent] The other side, if the engine need not guess it.
   */
  async add(id, name, file, opponent) {
    const { pgn, side, warnings } = await api.readRepertoire(file);
    const fresh = { version: REPERTOIRE_VERSION, id, side: opponent ? other(opponent) : side, progress: null, summary: null, changed: 0 };
    await this.#begin({ ...fresh, ...(await this.#repertoires.get(id)), name, pgn });
    return warnings;
  }

  /**
   * Begins a line.
   * @param {string} id
   */
  async start(id) {
    const repertoire = await this.#repertoires.get(id);
    if (repertoire) await this.#begin(repertoire);
    else this.stop();
  }

  async changeSides() {
    const repertoire = this.round && (await this.#repertoires.get(this.round.repertoire.id));
    if (repertoire) await this.#begin({ ...repertoire, side: other(repertoire.side) });
  }

  stop() {
    this.round = undefined;
    emit("changed");
  }

  /** @param {T.Ply} ply */
  tryMove(ply) {
    return this.#answer(ply);
  }

  reveal() {
    return this.#answer(undefined);
  }

  /** @param {T.Repertoire} stored */
  async #begin(stored) {
    const turn = await this.#ask(stored, {});
    // Its clock would run on unseen.
    if (this.#session.match) await this.#session.open({ ...(await blankGame(null)), isAnalysing: false });
    const repertoire = await this.#save(stored, turn);
    const { start, replies: plies, legal, comment } = turn;
    this.#gameId = this.#session.game.id;
    this.round = { repertoire, start, plies, legal, comment, phase: legal.length > 0 ? "asking" : "over", expected: [], isFlawless: true };
    for (const ply of plies) emit("drilled", ply);
    emit("changed");
  }

  /** @param {T.Ply | undefined} tried Nothing if the player gives up. */
  async #answer(tried) {
    const { round, line: game } = this;
    if (!round || !this.takesMoves) return;
    const { phase } = round;
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    this.#update(round, { phase: "judging", tried });
    try {
      // Another tab may have drilled it meanwhile.
      const stored = { ...((await this.#repertoires.get(round.repertoire.id)) ?? round.repertoire), side: round.repertoire.side };
      const turn = await this.#ask(stored, { game, answer: tried?.uci });
      const repertoire = await this.#save(stored, turn);
      if (!tried || !turn.isRight) {
        const isRevealed = !tried || phase === "revealed";
        this.#update(round, { repertoire, phase: isRevealed ? "revealed" : "wrong", expected: isRevealed ? turn.expected : [], isFlawless: false });
        return;
      }
      const { replies, legal, comment } = turn;
      if (replies.length > 0) await pause;
      const plies = [...round.plies, tried, ...replies];
      this.#update(round, { repertoire, plies, legal, comment, phase: legal.length > 0 ? "asking" : "over", expected: [] }, replies);
    } catch (error) {
      this.#update(round, { phase });
      throw error;
    }
  }

  /**
   * @param {Round} round
   * @param {Partial<Round>} change
   * @param {T.Ply[]} [replies]
   */
  #update(round, change, replies = []) {
    if (round !== this.round) return;
    Object.assign(round, change);
    emit("changed");
    for (const ply of replies) emit("drilled", ply);
  }

  /**
   * @param {T.Repertoire} repertoire
   * @param {{ game?: T.Line, answer?: string }} question
   */
  async #ask(repertoire, question) {
    const seed = Math.floor(Math.random() * 2 ** 32);
    /** @param {string} [games] */
    const ask = (games) => api.drill(repertoire, { ...question, seed, games });
    return /** @type {T.DrillTurn} */ ((await this.#explorer.withTree(ask)) ?? (await ask()));
  }

  /**
   * @param {T.Repertoire} stored
   * @param {T.DrillTurn} turn
   */
  async #save(stored, { progress, summary }) {
    const repertoire = { ...stored, progress, summary, changed: Date.now() };
    await this.#repertoires.save(repertoire);
    return repertoire;
  }
}
