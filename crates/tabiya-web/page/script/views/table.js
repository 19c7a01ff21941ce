/** The board in the game: what it shows, and what a move on it means. */

import { emit, on } from "../state/events.js";
import { capital, other } from "../words.js";
import { BoardInput } from "./board-input.js";
import { onPress, run } from "./dom.js";
import { showGauge } from "./gauge.js";
import { announce } from "./notices.js";
import { PlayerStrip } from "./players.js";
import { knock } from "./sound.js";

/** @import { App } from "../state/app.js" */
/** @import { Ply } from "../types.js" */
/** @import { Choice } from "./board-input.js" */
/** @import { Arrow, Board } from "./board.js" */

const RIGHT_BUTTON = 2;

export class Table {
  #app;
  #board;
  #input;
  #strips;
  /** The game in which the board is turned round. */
  #flippedIn = "";

  /**
   * @param {App} app
   * @param {Board} board
   */
  constructor(app, board) {
    const { session, play } = app;
    const cancel = () => play.premove && (play.premove = undefined);
    this.#app = app;
    this.#board = board;
    this.#input = new BoardInput(board, (choice, wasDragged) => run(() => this.play(choice, wasDragged)), cancel);
    this.#strips = { top: new PlayerStrip(app, "player-top"), bottom: new PlayerStrip(app, "player-bottom") };
    onPress("flip", () => {
      this.#flippedIn = this.#flippedIn === session.game.id ? "" : session.game.id;
      emit("changed");
    });
    on("replied", (ply) => this.#present(ply, session.isLive));
    on("drilled", (ply) => this.#present(ply, true));
    this.#connectDrawing();
  }

  /** The position in which a move would be made. */
  get line() {
    return this.#app.drill.line ?? this.#app.session.shown.line;
  }

  /** Whether a move that is made now is played at once. */
  get takesMoves() {
    const { session, play, retry, drill } = this.#app;
    if (drill.round) return drill.takesMoves;
    if (session.preview) return false;
    if (retry.attempt) return ["asking", "wrong"].includes(retry.attempt.phase);
    return !session.isLive || (play.isPlayersTurn && !session.view.ending);
  }

  /**
   * @param {Choice} choice
   * @param {boolean} wasDragged
   */
  async play(choice, wasDragged) {
    const { session, play, retry, drill } = this.#app;
    if (!("uci" in choice)) {
      play.premove = choice;
      return announce(`Premove: ${choice.from} to ${choice.to}.`);
    }
    // The choice may have been made in a position that is gone by now.
    if (!this.takesMoves || !(drill.round ?? session.view).legal.some(({ fen }) => fen === choice.fen)) return undefined;
    const exercise = drill.round ? drill : retry.attempt && retry;
    const done = exercise
      ? exercise.tryMove(choice)
      : session.showUntil(choice, session.isLive ? play.move(choice) : session.explore(choice));
    this.#present(choice, !wasDragged);
    return done;
  }

  render() {
    const { session, play, retry, drill, analysis, setup } = this.#app;
    const { attempt } = retry;
    const own = attempt ? session.shown.frame.turn : (session.game.match?.player ?? session.tree.root.frame.turn);
    const bottom = drill.round?.repertoire.side ?? (this.#flippedIn === session.game.id ? other(own) : own);
    const tried = attempt?.phase === "wrong" ? undefined : attempt?.tried;
    const premove = session.isLive && play.premove ? [play.premove.from, play.premove.to] : [];
    this.#board.show(drill.frame ?? session.preview ?? tried ?? session.shown.frame, bottom, this.#arrows(), premove);
    this.#input.offer(this.#choices());
    this.#strips.top.show(other(bottom));
    this.#strips.bottom.show(bottom);
    showGauge(analysis.score, bottom, setup.balancedWithin);
  }

  /** @returns {Choice[]} */
  #choices() {
    const [{ view, isLive }, { round }] = [this.#app.session, this.#app.drill];
    if (this.takesMoves) return (round ?? view).legal;
    if (!isLive || view.ending) return [];
    return view.premoves.flatMap(({ from, targets }) => targets.map((to) => ({ from, to, targets: [to] })));
  }

  /** @returns {Arrow[]} */
  #arrows() {
    const { session, play, retry, drill, analysis } = this.#app;
    const { shown, review, isLive, preview } = session;
    /** @type {(ply: Ply | null | undefined, kind: string) => Arrow[]} */
    const arrow = (ply, kind) => (ply?.from ? [{ from: ply.from, to: ply.to, kind }] : []);
    if (drill.round) return drill.takesMoves ? drill.round.expected.flatMap((ply) => arrow(ply, "better")) : [];
    if (preview) return [];
    if (retry.attempt) return this.takesMoves ? arrow(retry.played, "worse") : [];

    const drawn = shown.frame.shapes.map((shape) => ({ kind: `drawn-${shape[0]}`, from: shape.slice(1, 3), to: shape.slice(-2) }));
    const mistake = shown.isMain ? review?.mistakes.find(({ ply }) => ply === shown.plies + 1) : undefined;
    const lines = analysis.best?.lines.flatMap(({ plies }, rank) => arrow(plies[0], rank === 0 ? "better" : "other"));
    const advice = lines?.reverse() ?? arrow(isLive ? play.hint : mistake?.better, "better");
    return [...drawn, ...arrow(mistake && !isLive ? shown.children[0]?.ply : undefined, "worse"), ...advice];
  }

  /**
   * Lets a move that was just made be seen and heard.
   * @param {Ply} ply
   * @param {boolean} slides
   */
  #present(ply, slides) {
    if (slides) this.#board.slide(ply);
    if (this.#app.preferences.saved.settings.sound) knock(ply.capture);
    announce(`${capital(ply.color)}: ${ply.spoken}.`);
  }

  /** The right button cancels a premove, and otherwise draws arrows and circles into the move's comment. */
  #connectDrawing() {
    const [board, { session, play, drill }] = [this.#board, this.#app];
    /** @type {string | undefined} */
    let from;
    board.root.addEventListener("contextmenu", (event) => event.preventDefault());
    board.root.addEventListener("pointerdown", (event) => {
      from = event.button === RIGHT_BUTTON && !play.premove ? board.squareUnder(event) : undefined;
      if (event.button === RIGHT_BUTTON) play.premove = undefined;
    });
    board.root.addEventListener("pointerup", (event) => {
      const to = board.squareUnder(event);
      if (!from || !to || drill.round) return;
      const shape = `${event.shiftKey ? "R" : "G"}${from}${to === from ? "" : to}`;
      from = undefined;
      run(() => session.annotate(session.shown, { shape }));
    });
  }
}
