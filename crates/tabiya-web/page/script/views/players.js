/** The strips above and below the board: each player's name, extra material and clock. */

import { capital, clockText, isKnown, other, ratingText } from "../words.js";
import { byId, html } from "./dom.js";
import { drawPiece, placement } from "./pieces.js";

/** @import { App } from "../state/app.js" */
/** @import { Color } from "../types.js" */

const VALUES = { queen: 9, rook: 5, bishop: 3, knight: 3, pawn: 1 };
const LOW_TIME_MS = 20_000;
const TICK_MS = 200;

export class PlayerStrip {
  #app;
  #root;
  #clock = html("span", { class: "clock", role: "timer" });
  /** @type {Color} */
  #color = "white";
  /** @type {number | undefined} */
  #tick;

  /**
   * @param {App} app
   * @param {string} id
   */
  constructor(app, id) {
    this.#app = app;
    this.#root = byId(id);
  }

  /** @param {Color} color */
  show(color) {
    this.#color = color;
    const { round, frame } = this.#app.drill;
    if (round && frame) return this.#showDrill(round.repertoire.side === color ? "You" : "Opponent", frame);
    const { game, tree, shown, ending } = this.#app.session;
    const { match } = game;
    const isOpponent = match?.player === other(color);
    const [tag, elo] = [tree.tag(capital(color)), tree.tag(`${capital(color)}Elo`)];
    const name = match && tag === "Player" ? "You" : isKnown(tag) ? tag : capital(color);
    const detail = match && isOpponent ? capital(ratingText(this.#app.setup.levels, match.level)) : isKnown(elo) ? elo : "";
    this.#root.classList.toggle("to-move", shown.frame.turn === color && !(ending && shown === tree.root.end));
    this.#root.replaceChildren(
      drawPiece({ color, role: isOpponent ? "knight" : "king" }),
      html("div", { class: "who" }, html("strong", {}, name), html("span", { class: "muted" }, detail)),
      drawCaptures(shown.frame.fen, color),
      this.#clock,
    );
    return this.#showClock();
  }

  /**
   * @param {string} name
   * @param {import("../types.js").Frame} frame
   */
  #showDrill(name, { fen, turn }) {
    const color = this.#color;
    this.#root.classList.toggle("to-move", turn === color);
    this.#root.replaceChildren(drawPiece({ color, role: "king" }), html("div", { class: "who" }, html("strong", {}, name)), drawCaptures(fen, color));
  }

  #showClock() {
    const [{ session, play }, color] = [this.#app, this.#color];
    const isCurrent = session.game.match?.clock && (session.match || session.shown === session.head);
    const left = isCurrent ? play.clock.left(color) : session.shown.trail.findLast(({ ply }) => ply?.color === color)?.frame.clock;
    const isRunning = play.clock.running === color;
    this.#clock.textContent = typeof left === "number" ? clockText(left) : "";
    this.#clock.ariaLabel = `${capital(color)}'s clock`;
    this.#clock.classList.toggle("running", isRunning);
    this.#clock.classList.toggle("low", isRunning && play.clock.left(color) < LOW_TIME_MS);
    clearTimeout(this.#tick);
    if (isRunning) this.#tick = setTimeout(() => this.#showClock(), TICK_MS);
  }
}

/**
 * The pieces that `color` has captured beyond those that it has lost, and its lead in pawns.
 * @param {string} fen
 * @param {Color} color
 */
function drawCaptures(fen, color) {
  const pieces = [...placement(fen).values()];
  let lead = 0;
  const taken = Object.entries(VALUES).flatMap(([role, value]) => {
    const surplus = pieces.reduce((sum, piece) => sum + (piece.role === role ? (piece.color === color ? 1 : -1) : 0), 0);
    lead += surplus * value;
    return Array.from({ length: Math.max(surplus, 0) }, () => ({ role, color: other(color) }));
  });
  if (taken.length === 0) return "";
  const label = `Extra material: ${taken.map(({ role }) => role).join(", ")}`;
  const attributes = { class: "lead", role: "img", "aria-label": label, title: label };
  return html("div", attributes, html("span", {}, ...taken.map(drawPiece)), lead > 0 ? `+${lead}` : "");
}
