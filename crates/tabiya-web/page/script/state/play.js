/** A match against the engine: what the player can do in it, and the opponent's turns. */

import * as api from "../engine/api.js";
import { capital, other } from "../words.js";
import { MatchClock } from "./clock.js";
import { emit, fail, on } from "./events.js";
import { opponentName } from "./games.js";
import { Task } from "./task.js";

/** @import * as T from "../types.js" */
/** @import { Coach } from "./coach.js" */
/** @import { Session } from "./session.js" */
/** @import { Node } from "./tree.js" */

/** An instant reply would land before the player's own piece has. */
const LEAST_THOUGHT_MS = 350;
/** On the clock, the opponent never spends more than this share of its time on that pause. */
const PAUSE_SHARE = 1 / 200;

export class Play {
  #session;
  #coach;
  #turn = new Task();
  #hinting = new Task();
  /** @type {{ key: string, hint?: T.Ply, wantsHint?: boolean, isDrawDeclined?: boolean }} */
  #asked = { key: "" };
  /** @type {{ key: string, from: string, to: string } | undefined} */
  #premove;

  /**
   * @param {Session} session
   * @param {Coach} coach
   */
  constructor(session, coach) {
    this.#session = session;
    this.#coach = coach;
    this.clock = new MatchClock(session, (color) => this.#flag(color).catch(fail));
    on("changed", () => {
      const { match } = session;
      const key = match ? `${session.game.id} ${match.player} ${session.head.key}` : "";
      if (key !== this.#asked.key) this.#asked = { key };
      this.#turn.follow(key || false, (signal) => this.#takeTurn(signal));
      this.#hinting.follow(Boolean(this.#asked.wantsHint) && key, (signal) => this.#findHint(signal));
    });
  }

  get isPlayersTurn() {
    return this.#session.match?.player === this.#session.head.frame.turn;
  }

  get hint() {
    return this.#asked.hint;
  }

  get isDrawDeclined() {
    return Boolean(this.#asked.isDrawDeclined);
  }

  /** The move that the player has chosen ahead of the opponent's. */
  get premove() {
    return this.#premove?.key === this.#asked.key ? this.#premove : undefined;
  }

  /** @param {{ from: string, to: string } | undefined} move */
  set premove(move) {
    this.#premove = move && { key: this.#asked.key, from: move.from, to: move.to };
    emit("changed");
  }

  /** The position before the player's last move, if there was one. */
  get takeBackTo() {
    const { match, head } = this.#session;
    return head.trail.findLast((node) => node.ply?.color === match?.player)?.parent;
  }

  /** @param {T.Ply} ply */
  move(ply) {
    const { match, head } = this.#session;
    if (match) this.#coach.observe(match, ply);
    return this.#advance(head, ply, { assisted: false });
  }

  askHint() {
    this.#asked.wantsHint = true;
    emit("changed");
  }

  /**
   * Lets play go on from another position of the game. The moves that followed stay in it.
   * @param {Node} node
   */
  resumeFrom(node) {
    const session = this.#session;
    this.#premove = undefined;
    return session.change(async () => {
      const [found, { match }] = [session.tree.find(node), session.game];
      if (!found || !match) return undefined;
      const tree = await session.edited(found, ["mainLine", { tag: ["Result", null] }]);
      const game = { ...session.game, isAnalysing: false, match: { ...match, plies: found.plies, assisted: true } };
      return { game, tree, shown: tree.at };
    }, "final");
  }

  swapSides() {
    const session = this.#session;
    return session.change(async () => {
      const { match, tree, game } = session;
      if (!match) return undefined;
      /** @type {T.Edit[]} */
      const names = [{ tag: ["White", tree.tag("Black")] }, { tag: ["Black", tree.tag("White")] }];
      const swapped = { ...game, match: { ...match, player: other(match.player) } };
      return { game: swapped, tree: await session.edited(tree.root, names) };
    }, "final");
  }

  /** @param {Partial<T.Match>} fields */
  adjust(fields) {
    const session = this.#session;
    return session.change(() => {
      const { game } = session;
      return game.match ? { game: { ...game, match: { ...game.match, ...fields } } } : undefined;
    }, "aside");
  }

  resign() {
    return this.#finish({ finish: this.#session.match?.player === "white" ? "0-1" : "1-0" }, "resignation");
  }

  async offerDraw() {
    const [{ match, head }, asked] = [this.#session, this.#asked];
    if (!match) return;
    const { accepted } = await api.offerDraw(head.line, other(match.player));
    if (accepted) {
      await this.#finish({ finish: "1/2-1/2" }, "agreement", head);
    } else {
      asked.isDrawDeclined = true;
      emit("said", "Tabiya declines the draw.");
      emit("changed");
    }
  }

  /** @param {T.Color} color */
  #flag(color) {
    const clock = this.#session.match?.clock;
    const fields = { clock: clock ? { ...clock, [color]: 0 } : null };
    return this.#finish({ timeout: color }, `${color} ran out of time`, this.#session.head, fields);
  }

  /**
   * @param {T.Edit} edit
   * @param {string} reason
   * @param {Node} [at] The game ends only if play has not gone on from here.
   * @param {Partial<T.Match>} [fields]
   */
  async #finish(edit, reason, at, fields) {
    const session = this.#session;
    let hasEnded = false;
    await session.change(async () => {
      const { match, head, game } = session;
      if (!match || (at && at.key !== head.key)) return undefined;
      const tree = await session.edited(head, [edit]);
      hasEnded = true;
      return { game: { ...game, match: { ...match, ...fields, reason } }, tree, shown: tree.at };
    }, reason === "resignation" ? "undoable" : "final");
    if (hasEnded && session.ending) emit("ended", session.ending);
  }

  /**
   * Plays a move of the match, unless that is no longer at `from`.
   * @param {Node} from
   * @param {T.Ply} ply
   * @param {Partial<T.Match>} fields
   * @param {T.Source} [source] Of a move of the opponent's.
   */
  async #advance(from, ply, fields, source) {
    const session = this.#session;
    const clock = this.clock.pressed(ply.color);
    let isPlayed = false;
    await session.change(async () => {
      const { match, head, game } = session;
      if (!match || head.key !== from.key || (match.player === ply.color) === Boolean(source)) return undefined;
      // The move may lead into a variation that ends in mate, which is no result yet.
      /** @type {T.Edit[]} */
      const edits = [{ play: ply.uci }, "mainLine", { tag: ["Result", null] }];
      if (clock) edits.push({ clock: 100 * Math.round(clock[ply.color] / 100) });
      const name = capital(ply.color);
      if (fields.level && /^Tabiya, level \d+$/.test(session.tree.tag(name))) {
        edits.push({ tag: [name, opponentName(fields.level)] });
      }
      const tree = await session.edited(head, edits);
      const sources = source ? { ...match.sources, [tree.at.label]: source } : match.sources;
      const next = { ...match, ...fields, sources, clock, plies: tree.at.plies };
      isPlayed = true;
      return { game: { ...game, match: next }, tree, shown: session.isLive ? tree.at : undefined };
    }, "final");
    return isPlayed;
  }

  /** @param {AbortSignal} signal */
  async #takeTurn(signal) {
    const { match, head } = this.#session;
    if (!match) return;
    const { ending } = await api.view(head.line, signal);
    if (ending) await this.#finish({ finish: ending.result }, ending.reason, head);
    else if (!this.isPlayersTurn) await this.#reply(match, head, signal);
  }

  /**
   * @param {T.Match} match
   * @param {Node} head
   * @param {AbortSignal} signal
   */
  async #reply(match, head, signal) {
    const left = match.clock ? this.clock.left(head.frame.turn) : Infinity;
    const pause = new Promise((resolve) => setTimeout(resolve, Math.min(LEAST_THOUGHT_MS, left * PAUSE_SHARE)));
    const { level, opponent } = await this.#coach.levels(match, signal);
    /** @type {[number, number] | null} */
    const clock = match.clock && [Math.floor(this.clock.left(head.frame.turn)), match.clock.increment];
    const [{ ply, source }] = await Promise.all([api.reply(head.line, match, opponent, clock, signal), pause]);
    signal.throwIfAborted();
    // The player may have chosen another level meanwhile.
    const chosen = this.#session.match?.level ?? level;
    const key = this.#asked.key;
    if (!(await this.#advance(head, ply, { level: chosen === match.level ? level : chosen }, source))) return;
    emit("replied", ply);
    if (this.#premove?.key === key) await this.#playPremove(this.#premove).catch(fail);
  }

  /** @param {{ from: string, to: string }} premove */
  async #playPremove({ from, to }) {
    this.#premove = undefined;
    const { isLive, view } = this.#session;
    const plies = view.legal.filter((ply) => ply.from === from && ply.targets.includes(to));
    const ply = plies.find(({ promotion }) => !promotion || promotion === "queen");
    if (!ply || !isLive || view.ending) return emit("said", "The premove is not legal now.");
    emit("said", `${capital(ply.color)}: ${ply.spoken}.`);
    return this.#session.showUntil(ply, this.move(ply));
  }

  /** @param {AbortSignal} signal */
  async #findHint(signal) {
    const asked = this.#asked;
    asked.hint = await api.hint(this.#session.head.line, signal);
    emit("said", `Hint: ${asked.hint.spoken}.`);
    await this.adjust({ assisted: true });
  }
}
