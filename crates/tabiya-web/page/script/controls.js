/** The status line, the buttons that act on the game, and typed moves. */

import * as api from "./api.js";
import { ask, byId, enable, find, onPress } from "./dom.js";
import { announce } from "./notices.js";
import { newGame } from "./saved.js";
import { capital, numbered, reason } from "./words.js";

/** @import { Session } from "./session.js" */
/** @import { Table } from "./table.js" */

/** @type {Record<string, string>} */
const RESULTS = { "1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "Draw" };

export class Controls {
  #session;

  /**
   * @param {Session} session
   * @param {Table} table
   * @param {(error: unknown) => void} failed
   */
  constructor(session, table, failed) {
    this.#session = session;
    /** @type {(id: string, action: () => void, done: string) => void} */
    const act = (id, action, done) =>
      onPress(id, () => {
        action();
        announce(`${done} You play ${session.game.player}.`);
      });
    act("undo", () => session.undo(), "Taken back.");
    act("swap", () => session.swapSides(), "Sides swapped.");
    act("resume", () => session.rewind(session.shown), "Playing on from here.");
    onPress("hint", () => session.askHint());
    onPress("resign", async () => (await ask("resignation")) && session.resign());
    onPress("open-new", () => this.#startGame().catch(failed));

    const field = find("entry-text", HTMLInputElement);
    byId("entry").addEventListener("submit", async (event) => {
      event.preventDefault();
      try {
        if (session.legal.length === 0) throw new Error("it is not your move");
        table.play(await api.parse(session.game, field.value), false);
        field.value = "";
      } catch (error) {
        byId("entry-error").textContent = reason(error);
      }
    });
    field.addEventListener("input", () => byId("entry-error").replaceChildren());
  }

  render() {
    const { canUndo, canResume, legal, ending, isLatest } = this.#session;
    [byId("status").textContent, byId("status-detail").textContent] = status(this.#session);
    enable("undo", canUndo);
    for (const id of ["hint", "entry-play"]) enable(id, legal.length > 0);
    for (const id of ["swap", "resign"]) enable(id, !ending);
    const [entry, resume] = [byId("entry"), byId("resume")];
    const focused = document.activeElement;
    entry.hidden = !isLatest || Boolean(ending);
    resume.hidden = !entry.hidden;
    // The two take each other's place, and a hidden one must not take the focus away with it.
    if (entry.hidden && entry.contains(focused)) resume.focus({ preventScroll: true });
    if (resume.hidden && resume === focused) byId("entry-play").focus({ preventScroll: true });
    enable("resume", canResume);
    if (legal.length === 0) byId("entry-error").replaceChildren();
  }

  async #startGame() {
    let side = await ask("new-game");
    if (side === "random") side = Math.random() < 0.5 ? "white" : "black";
    if (side !== "white" && side !== "black") return;
    await this.#session.load(newGame(side));
    announce(`New game. You play ${side}.`);
  }
}

/**
 * How the game ended, as a headline and its detail.
 * @param {import("./types.js").Ending} ending
 * @returns {[string, string]}
 */
export function outcome({ result, reason: why }) {
  return [RESULTS[result] ?? "Game stopped", `${capital(why)}, ${result.replace("1/2-1/2", "½-½")}`];
}

/**
 * @param {Session} session
 * @returns {[string, string]}
 */
function status({ ending, frame, game, hint, isLatest, turn }) {
  const last = "san" in frame ? numbered(frame) : undefined;
  if (!isLatest) return [last ? `After ${last}` : "The start", `${capital(frame.turn)} to move`];
  if (ending) return outcome(ending);
  if (turn !== game.player) return ["Thinking…", last ? `After ${last}` : "Tabiya begins"];
  const headline = frame.check ? "Check! Your move" : "Your move";
  if (hint) return [headline, `Hint: ${hint.san}`];
  return [headline, last ? `After ${last}` : "Drag a piece, or click it"];
}
