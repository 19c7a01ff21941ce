/** What was played from the position shown, in the games of a file or of the history. */

import * as api from "../engine/api.js";
import { Refusal } from "../engine/refusal.js";
import { emit, on } from "./events.js";
import { blankGame, newId, studyGame } from "./games.js";
import { Task } from "./task.js";
import { Tree } from "./tree.js";

/** @import * as T from "../types.js" */
/** @import { Library } from "./library.js" */
/** @import { Session } from "./session.js" */

/**
 * @typedef {object} Source
 * @property {string} name
 * @property {Blob} file
 * @property {T.Game[]} [history] The stored games, if `file` is their PGN.
 */

/**
 * The games that a filter chose from a source. The engine keeps their tree under `id`.
 * @typedef {Source & { id: string, filter: T.Filter, summary: T.Indexed, players: T.Indexed["players"] }} Chosen
 */

/**
 * The men and the side to move, whichever way they came there.
 * @param {import("./tree.js").Node} node
 */
const placing = ({ frame }) => frame.fen.split(" ", 2).join();

export class Explorer {
  /** @type {Chosen | undefined} */
  chosen;
  /** @type {{ id: string, path: number[] } | undefined} Where the board was when a listed game was opened. */
  left;
  /** @type {{ key: string, branches: T.Branches } | undefined} */
  #found;
  #looking = new Task();
  /** Counts what was asked for, so that a slow answer cannot replace a later one. */
  #requests = 0;
  #session;
  #library;

  /**
   * @param {Session} session
   * @param {Library} library
   */
  constructor(session, library) {
    this.#session = session;
    this.#library = library;
    on("changed", () => {
      const [key, { line }] = [this.#key, session.shown];
      this.#looking.follow(key, async (signal) => {
        const branches = await this.withTree((id) => (signal.throwIfAborted(), api.explore(id, line)));
        signal.throwIfAborted();
        if (key && branches) this.#found = { key, branches };
        emit("changed");
      });
    });
  }

  /** In a match it would be help that the bandit does not know of. */
  get isShown() {
    return Boolean(this.chosen) && !this.#session.match;
  }

  /** Those of the position shown, or of the last one until they arrive. */
  get branches() {
    return this.#found?.branches;
  }

  get isCurrent() {
    return this.#found?.key === this.#key && !this.#session.preview;
  }

  /** The colour that the player of a file is explored with. In the history that player is the user. */
  get opponentSide() {
    const side = this.chosen?.history ? undefined : this.chosen?.filter.find(([name]) => name === "side")?.[1];
    return /** @type {T.Color | undefined} */ (side);
  }

  get #key() {
    return this.isShown && `${this.chosen?.id} ${this.#session.shown.key}`;
  }

  /**
   * Explores all the games of a source, on a board of their own.
   * @param {Source} source
   */
  async open(source) {
    if (!(await this.#choose(source, []))) return;
    [this.#found, this.left] = [undefined, undefined];
    await this.#openBoard();
    emit("explored");
  }

  async openHistory() {
    // The lines that were walked here are in the history too, and are no games.
    const history = (await this.#library.all()).filter(({ row }) => row.result).reverse();
    if (history.length === 0) throw new Refusal("the history has no finished game yet");
    await this.open({ name: "your history", file: new Blob(history.map(({ pgn }) => pgn)), history });
  }

  /** @param {T.Filter} filter */
  async narrow(filter) {
    return this.chosen && this.#choose(this.chosen, filter, this.chosen.players);
  }

  close() {
    this.#requests += 1;
    this.chosen = undefined;
    emit("changed");
  }

  /**
   * Asks something of the tree. An engine that was restarted, or busy with other tabs, is sent the games again.
   * @template A
   * @param {(id: string) => Promise<A | null>} ask
   */
  async withTree(ask) {
    if (!this.chosen) return null;
    const { id, filter, file } = this.chosen;
    return (await ask(id)) ?? api.index(id, filter, file).then(() => ask(id));
  }

  /**
   * Opens a listed game where it has the position shown.
   * @param {T.Listed} listed
   */
  async openGame({ index }) {
    if (!this.chosen) return;
    const [session, { file, history }] = [this.#session, this.chosen];
    const left = this.left ?? { id: session.game.id, path: session.shown.path };
    const stored = history?.[index];
    const game = stored
      ? ((await this.#library.get(stored.id)) ?? stored)
      : studyGame(new Tree(await api.importGame(file, index)), { isDraft: true });
    const wanted = placing(session.shown);
    this.left = left;
    await session.open(game, []);
    session.show(session.tree.mainLine.find((node) => placing(node) === wanted) ?? session.tree.root);
  }

  /** Goes back to where the board was before `openGame`. */
  async goBack() {
    const { id = "", path } = this.left ?? {};
    const game = await this.#library.get(id);
    this.left = undefined;
    await (game ? this.#session.open(game, path) : this.#openBoard());
  }

  /**
   * Shows the end of a line from the usual start.
   * @param {T.Ply[]} plies
   */
  async follow(plies) {
    if (this.left) await this.goBack();
    const session = this.#session;
    const isOwnBoard = !session.game.match && !session.tree.result && session.tree.root.frame.fen === this.chosen?.summary.start;
    if (isOwnBoard) session.show(session.tree.root);
    else await this.#openBoard();
    await session.explore(...plies);
  }

  async #openBoard() {
    await this.#session.open({ ...(await blankGame(null)), isAnalysing: false });
  }

  /**
   * Returns whether these games are now the chosen ones.
   * @param {Source} source
   * @param {T.Filter} filter
   * @param {T.Indexed["players"]} [players] Those of the whole source, if they are known.
   */
  async #choose({ name, file, history }, filter, players) {
    const [id, request] = [newId(), (this.#requests += 1)];
    const summary = await api.index(id, filter, file);
    if (request !== this.#requests) return false;
    this.chosen = { name, file, history, id, filter, summary, players: players ?? summary.players };
    emit("changed");
    return true;
  }
}
