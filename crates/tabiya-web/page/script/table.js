/** The board with the two players and the evaluation bar beside it. */

import { BoardInput } from "./board-input.js";
import { Board } from "./board.js";
import { byId, html, onPress } from "./dom.js";
import { showGauge } from "./gauge.js";
import { announce } from "./notices.js";
import { drawPiece, placement } from "./pieces.js";
import { knock } from "./sound.js";
import { capital, other } from "./words.js";

/** @import { Arrow } from "./board.js" */
/** @import { Session } from "./session.js" */
/** @import { Color, Ply, Setup } from "./types.js" */

export class Table {
  #session;
  #setup;
  #board = new Board();
  #input = new BoardInput(this.#board, (ply, wasDragged) => this.play(ply, wasDragged));
  #isFlipped = false;

  /**
   * @param {Session} session
   * @param {Setup} setup
   */
  constructor(session, setup) {
    this.#session = session;
    this.#setup = setup;
    onPress("flip", () => {
      this.#isFlipped = !this.#isFlipped;
      this.render();
    });
  }

  /**
   * @param {Ply} ply
   * @param {boolean} wasDragged
   */
  play(ply, wasDragged) {
    if (this.#session.play(ply)) this.present(ply, wasDragged);
  }

  /**
   * Lets a move that was just made be seen and heard.
   * @param {Ply} ply
   * @param {boolean} wasDragged
   */
  present(ply, wasDragged) {
    if (!wasDragged && this.#session.isLatest) this.#board.slide(ply);
    if (this.#session.state.settings.sound) knock(ply.capture);
    announce(`${capital(ply.color)}: ${ply.spoken}.`);
  }

  render() {
    const { game, frame, legal, review, shown, evaluation } = this.#session;
    const bottom = this.#isFlipped ? other(game.player) : game.player;
    this.#board.show(frame, bottom, this.#arrows());
    this.#input.offer(legal);
    this.#showPlayer("player-top", other(bottom));
    this.#showPlayer("player-bottom", bottom);
    const score = review?.positions[shown]?.score ?? evaluation?.score;
    showGauge(score, bottom, this.#setup.balancedWithin);
  }

  /** @returns {Arrow[]} */
  #arrows() {
    const { hint, isLatest, review, shown, view } = this.#session;
    if (hint && isLatest) return [{ ...hint, kind: "better" }];
    const better = review?.mistakes.find(({ ply }) => ply === shown + 1)?.better;
    const played = view.plies[shown];
    return better && played ? [{ ...played, kind: "worse" }, { ...better, kind: "better" }] : [];
  }

  /**
   * @param {string} id
   * @param {Color} color
   */
  #showPlayer(id, color) {
    const { game, state, frame, ending } = this.#session;
    const named = game.tags.find(([tag, text]) => tag === capital(color) && /[^? ]/.test(text))?.[1];
    const isPlayer = color === game.player;
    const name = named ?? (isPlayer ? "You" : "Tabiya");
    const role = isPlayer || (named && ending) ? capital(color) : `Level ${state.level}`;
    const strip = byId(id);
    strip.classList.toggle("to-move", frame.turn === color && !ending);
    strip.replaceChildren(
      drawPiece({ color, role: isPlayer ? "king" : "knight" }),
      html("div", { class: "who" }, html("strong", {}, name), html("span", { class: "muted" }, role)),
      drawSurplus(frame.fen, color),
    );
  }
}

/**
 * The pieces that `color` has and the other side lacks.
 * @param {string} fen
 * @param {Color} color
 */
function drawSurplus(fen, color) {
  const pieces = [...placement(fen).values()];
  const surplus = ["queen", "rook", "bishop", "knight", "pawn"].flatMap((role) => {
    const alike = pieces.filter((piece) => piece.role === role);
    const own = alike.filter((piece) => piece.color === color);
    return own.slice(alike.length - own.length);
  });
  if (surplus.length === 0) return "";
  const label = `Extra material: ${surplus.map(({ role }) => role).join(", ")}`;
  const attributes = { class: "lead", role: "img", "aria-label": label, title: label };
  return html("div", attributes, html("span", {}, ...surplus.map(drawPiece)));
}
