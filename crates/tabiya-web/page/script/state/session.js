/**
 * The game that is open, and the place in it that the board shows. Changes run one at a time, and
 * each is stored before it is shown.
 */

import * as api from "../engine/api.js";
import { writeBookmark } from "./bookmark.js";
import { emit, on } from "./events.js";
import { checkVersion } from "./format.js";
import { Task } from "./task.js";
import { Tree } from "./tree.js";

/** @import * as T from "../types.js" */
/** @import { Library } from "./library.js" */
/** @import { Preferences } from "./preferences.js" */
/** @import { Node } from "./tree.js" */

/** @typedef {{ game: T.Game, tree: Tree, shown: Node }} State */

const UNDO_STEPS = 100;
/** @type {T.View} */
const NO_VIEW = { legal: [], premoves: [], ending: null };

/**
 * Has the engine read a game.
 * @param {T.Game} game
 * @param {number[]} [path] The place to show, if not where play has come to.
 * @returns {Promise<State>}
 */
export async function prepare(game, path) {
  checkVersion(game.version);
  const tree = new Tree(await api.edit(game.pgn));
  const latest = tree.mainLine[game.match?.plies ?? -1] ?? tree.root.end;
  return { game, tree, shown: path ? tree.follow(path) : latest };
}

export class Session {
  /** @type {T.Ply | undefined} A move that the board shows while it is being stored. */
  preview;
  #library;
  #preferences;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {State[]} */
  #undone = [];
  #view = { key: "", view: NO_VIEW };
  #viewing = new Task();

  /**
   * @param {State} state
   * @param {Library} library
   * @param {Preferences} preferences
   */
  constructor({ game, tree, shown }, library, preferences) {
    this.game = game;
    this.tree = tree;
    this.shown = shown;
    this.#library = library;
    this.#preferences = preferences;
    on("changed", () => {
      const node = this.shown;
      writeBookmark({ id: this.game.id, path: node.path });
      this.#viewing.follow(node.key !== this.#view.key && node.key, async (signal) => {
        this.#view = { key: node.key, view: await api.view(node.line, signal) };
        emit("changed");
      });
    });
  }

  /** What can be played in the position shown. */
  get view() {
    return !this.preview && this.#view.key === this.shown.key ? this.#view.view : NO_VIEW;
  }

  /** The match, while it is being played. */
  get match() {
    return this.game.isAnalysing || this.tree.result ? null : this.game.match;
  }

  /** The position that play has come to. */
  get head() {
    return this.tree.mainLine[this.game.match?.plies ?? -1] ?? this.tree.root.end;
  }

  /** Whether the board shows the match as it stands. Anywhere else, a move starts a variation. */
  get isLive() {
    return Boolean(this.match) && this.shown === this.head;
  }

  /** @returns {T.Ending | null} */
  get ending() {
    const { result, ending } = this.tree;
    if (!result) return null;
    return result === ending?.result ? ending : { result, reason: this.game.match?.reason ?? "as recorded" };
  }

  get review() {
    return this.game.review?.moves === this.tree.moves ? this.game.review : null;
  }

  get canUndo() {
    return this.#undone.length > 0;
  }

  /** @param {Node} node */
  show(node) {
    this.shown = this.tree.find(node) ?? this.shown;
    emit("changed");
  }

  /**
   * Puts another game on the board. The one that was there stays in the history.
   * @param {T.Game} game
   * @param {number[]} [path]
   */
  open(game, path) {
    return this.#enqueue(async () => {
      const [state, left] = [await prepare(game, path), this.game];
      this.#undone = [];
      await this.#commit(state, false);
      if (left.id !== game.id) await this.#library.discardDraft(left.id);
    });
  }

  /** Takes over what another tab has done to the game. */
  catchUp() {
    return this.#enqueue(async () => {
      const stored = await this.#library.get(this.game.id);
      if (!stored || stored.pgn === this.game.pgn) return;
      this.#undone = [];
      await this.#commit(await prepare(stored), false);
    });
  }

  /**
   * Runs a change once the earlier ones are done, unless another game has been opened by then.
   * @param {() => Promise<Partial<State> | undefined> | Partial<State> | undefined} change
   * @param {"undoable" | "final" | "aside"} kind A final change ends undoing, since that would lose
   *   it. One aside touches no move or note.
   */
  change(change, kind) {
    const { id } = this.game;
    return this.#enqueue(async () => {
      const before = { game: this.game, tree: this.tree, shown: this.shown };
      const after = id === this.game.id ? await change() : undefined;
      if (!after) return;
      const tree = after.tree ?? before.tree;
      if (kind === "final") this.#undone = [];
      if (kind === "undoable" && tree.pgn !== before.tree.pgn) this.#undone = [...this.#undone, before].slice(-UNDO_STEPS);
      await this.#commit({ game: after.game ?? before.game, tree, shown: after.shown }, tree.pgn !== before.tree.pgn);
    });
  }

  /** @param {Partial<T.Game>} fields */
  update(fields) {
    return this.change(() => ({ game: { ...this.game, ...fields } }), "aside");
  }

  /**
   * The tree after these edits, which is not stored yet.
   * @param {Node} node
   * @param {T.Edit[]} edits
   */
  async edited(node, edits) {
    return new Tree(await api.edit(this.game.pgn, node.path, edits));
  }

  /**
   * Changes the notes of a move, or the tags.
   * @param {Node} node
   * @param {T.Edit[]} edits
   */
  annotate(node, ...edits) {
    return this.change(async () => {
      const found = this.tree.find(node);
      return found && { tree: await this.edited(found, edits) };
    }, "undoable");
  }

  /**
   * Adds, reorders or removes moves at the place shown, and shows where that ends.
   * @param {T.Edit[]} edits
   */
  rearrange(...edits) {
    const node = this.shown;
    return this.change(async () => {
      const found = this.tree.find(node);
      if (!found) return undefined;
      const tree = await this.edited(found, edits);
      const { match } = this.game;
      if (!match || tree.mainLine[match.plies]?.key === this.head.key) return { tree, shown: tree.at };
      // The moves that were played are no longer the main line, so play pauses at the new one's end.
      const game = { ...this.game, isAnalysing: true, match: { ...match, plies: tree.root.end.plies } };
      return { game, tree, shown: tree.at };
    }, "undoable");
  }

  /**
   * Tries out moves from the place shown.
   * @param {T.Ply[]} plies
   */
  explore(...plies) {
    // Only play may lengthen a match or a game that has a result.
    const isClosed = Boolean(this.game.match ?? this.tree.result);
    /** @type {T.Edit[]} */
    const edits = [];
    /** @type {Node | undefined} */
    let node = this.shown;
    for (const { uci } of plies) {
      if (isClosed && node?.ply && node === this.tree.root.end) edits.push("stepAside");
      edits.push({ play: uci });
      node = node?.children.find((child) => child.ply?.uci === uci);
    }
    return this.rearrange(...edits);
  }

  undo() {
    return this.change(() => {
      const earlier = this.#undone.pop();
      return earlier && { ...earlier, game: { ...earlier.game, id: this.game.id, review: this.game.review } };
    }, "aside");
  }

  /**
   * Shows a move at once, until `change` has stored it or failed.
   * @param {T.Ply} ply
   * @param {Promise<unknown>} change
   */
  async showUntil(ply, change) {
    this.preview = ply;
    emit("changed");
    try {
      await change;
    } finally {
      this.preview = undefined;
      emit("changed");
    }
  }

  /**
   * @param {Omit<State, "shown"> & { shown?: Node }} state Without `shown`, the board stays where it is.
   * @param {boolean} isEdit
   */
  async #commit({ game, tree, shown }, isEdit) {
    const place = () => shown ?? tree.find(this.shown) ?? tree.root;
    const node = place();
    const edit = isEdit ? { isDraft: false, changed: Date.now() } : {};
    const saved = await this.#library.save({ ...game, ...edit, pgn: tree.pgn, row: tree.row, fen: node.frame.fen });
    // With the moves at hand in time, a piece that is being dragged stays in the hand.
    if (node.key !== this.#view.key) {
      await api.view(node.line).then((view) => (this.#view = { key: node.key, view }), () => {});
    }
    [this.game, this.tree, this.shown] = [saved, tree, place()];
    if (saved.id !== game.id) emit("forked");
    this.#preferences.update({ current: saved.id });
    emit("changed");
  }

  /** @param {() => Promise<void>} work */
  #enqueue(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}
