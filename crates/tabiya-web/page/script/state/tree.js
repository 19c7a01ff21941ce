/** A game's moves as a tree, built from the engine's description. An edit makes a new one. */

/** @import * as T from "../types.js" */

const NULL_MOVE = "0000";

export class Node {
  /** @type {Node[]} The main continuation first. */
  children = [];
  /** The moves played up to here. */
  plies = 0;
  isMain = true;

  /**
   * @param {(T.Frame | T.Ply) & T.Notes} data
   * @param {Node} [parent]
   */
  constructor(data, parent) {
    this.frame = data;
    this.parent = parent;
    /** The move that leads here. The start has none. */
    this.ply = "uci" in data ? data : undefined;
    /** @type {number} Its place among its parent's children. */
    this.rank = parent ? parent.children.push(this) - 1 : 0;
    this.plies = parent ? parent.plies + 1 : 0;
    this.isMain = !parent || (parent.isMain && this.rank === 0);
  }

  /** The nodes after the start, up to and including this one. */
  get trail() {
    const nodes = [];
    for (let node = /** @type {Node} */ (this); node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  get path() {
    return this.trail.map((node) => node.rank);
  }

  /**
   * The way here, for the engine. A game cannot hold a null move, so it starts after the last one.
   * @returns {T.Line}
   */
  get line() {
    const moves = [];
    let node = /** @type {Node} */ (this);
    for (; node.parent && node.ply && node.ply.uci !== NULL_MOVE; node = node.parent) moves.push(node.ply.uci);
    return { start: node.frame.fen, moves: moves.reverse() };
  }

  /** Equal for nodes, of any tree, that are the same to the engine. */
  get key() {
    return Object.values(this.line).join();
  }

  /** A short name that survives edits. Nodes of different lines may share it. */
  get label() {
    return `${this.plies} ${this.ply?.uci}`;
  }

  /** The last node of the line that this one is in. */
  get end() {
    let node = /** @type {Node} */ (this);
    while (node.children[0]) node = node.children[0];
    return node;
  }
}

export class Tree {
  /** @param {T.Described} game */
  constructor({ nodes: described, at, pgn, tags, result, ending }) {
    /** @type {Node[]} */
    const nodes = [];
    for (const data of described) nodes.push(new Node(data, "parent" in data ? nodes[data.parent] : undefined));
    this.root = /** @type {Node} */ (nodes[0]);
    /** Where the edits that made this tree ended. */
    this.at = nodes[at] ?? this.root;
    /** By the number of plies played. */
    this.mainLine = [this.root, ...this.root.end.trail];
    this.moves = this.mainLine.map((node) => node.ply?.uci ?? "").join(" ").trim();
    this.pgn = pgn;
    this.tags = tags;
    this.result = result;
    this.ending = ending;
  }

  /** @param {string} name */
  tag(name) {
    return this.tags.find(([other]) => other === name)?.[1] ?? "";
  }

  /** @returns {T.Row} */
  get row() {
    const [white, black, event, date] = [this.tag("White"), this.tag("Black"), this.tag("Event"), this.tag("Date")];
    return { white, black, event, date, result: this.result, fen: this.moves ? null : this.root.frame.fen };
  }

  /**
   * The node that the same moves lead to in this tree, if they are still there.
   * @param {Node} node Of an earlier tree.
   */
  find(node) {
    /** @type {Node | undefined} */
    let found = this.root;
    for (const { ply, rank } of node.trail) {
      // Two variations may start with the same move, and then the rank decides.
      /** @type {Node[]} */
      const alike = found?.children.filter((child) => child.ply?.uci === ply?.uci) ?? [];
      found = alike.find((child) => child.rank === rank) ?? alike[0];
    }
    return found;
  }

  /** @param {number[]} path */
  follow(path) {
    return path.reduce((node, rank) => node.children[rank] ?? node, this.root);
  }
}
