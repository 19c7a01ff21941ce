/** The status line, the buttons that act on the game, and typed moves. */

import * as api from "../engine/api.js";
import { on } from "../state/events.js";
import { outcome, reason } from "../words.js";
import { ask, byId, display, enable, find, onPress, run } from "./dom.js";
import { announce } from "./notices.js";
import { status } from "./status.js";

/** @import { App } from "../state/app.js" */
/** @import { Table } from "./table.js" */

export class Controls {
  #app;
  #table;
  #analysing = find("analysing", HTMLInputElement);

  /**
   * @param {App} app
   * @param {Table} table
   */
  constructor(app, table) {
    this.#app = app;
    this.#table = table;
    const { session, play, retry, reviewer } = app;
    /** @type {(id: string, action: () => unknown, done: string) => void} */
    const act = (id, action, done) =>
      onPress(id, async () => {
        await action();
        announce(`${done} You play ${session.game.match?.player}.`);
      });
    act("take-back", () => play.takeBackTo && play.resumeFrom(play.takeBackTo), "Taken back.");
    act("swap", () => play.swapSides(), "Sides swapped.");
    act("return", () => this.#returnToMatch(), "Back in the game.");
    onPress("hint", () => play.askHint());
    onPress("draw", () => play.offerDraw());
    onPress("resign", async () => (await ask("resignation")) && play.resign());
    onPress("review-start", () => reviewer.start());
    onPress("retry-reveal", () => retry.reveal());
    onPress("retry-next", () => retry.next());
    onPress("retry-stop", () => retry.stop());
    this.#analysing.addEventListener("change", () => run(() => this.#analyse(this.#analysing.checked)));
    on("ended", (ending) => {
      announce(`${outcome(ending).join(". ")}.`);
      // Without this, a browser that is short of room may clear the history.
      navigator.storage?.persist().catch(() => {});
    });
    this.#connectEntry();
  }

  render() {
    const { session, play, retry, reviewer, drill } = this.#app;
    const { game, tree, isLive, head } = session;
    const { attempt } = retry;
    const [headline, detail] = status(this.#app);
    const isAsked = drill.round ? drill.round.phase !== "judging" : attempt;
    if (isAsked && headline !== byId("status").textContent) announce(`${headline}. ${detail}`);
    byId("status").textContent = headline;
    byId("status-detail").textContent = detail;
    if (this.#analysing.dataset.shown !== String(game.isAnalysing)) {
      this.#analysing.dataset.shown = String((this.#analysing.checked = game.isAnalysing));
    }

    const isPaused = game.match && !tree.result;
    display({
      "match-actions": isLive && !attempt,
      "study-actions": !isLive && !attempt,
      "retry-actions": attempt && !drill.round,
      return: isPaused,
      rematch: game.match && tree.result,
      resume: !isPaused || session.shown !== head,
      "review-start": !session.match && tree.moves && !session.review && !reviewer.isWorking,
    });
    enable("take-back", Boolean(play.takeBackTo));
    enable("hint", this.#table.takesMoves);
    enable("draw", head.plies > 0 && !play.isDrawDeclined);
    enable("resign", head.plies > 0);
    enable("resume", !session.view.ending);
    enable("retry-reveal", this.#table.takesMoves);
    enable("entry-play", this.#table.takesMoves);
  }

  /** @param {boolean} isAnalysing */
  async #analyse(isAnalysing) {
    const { session, play } = this.#app;
    // The bandit must not take a move that was found with the engine for the player's own.
    if (isAnalysing && session.match) await play.adjust({ assisted: true });
    await session.update({ isAnalysing });
  }

  async #returnToMatch() {
    const { session } = this.#app;
    await session.update({ isAnalysing: false });
    session.show(session.head);
  }

  #connectEntry() {
    const [field, error] = [find("entry-text", HTMLInputElement), byId("entry-error")];
    byId("entry").addEventListener("submit", async (event) => {
      event.preventDefault();
      const text = field.value;
      field.value = "";
      try {
        if (!this.#table.takesMoves) throw new Error("it is not your move");
        await this.#table.play(await api.parse(this.#table.line, text), false);
      } catch (cause) {
        field.value ||= text;
        error.textContent = reason(cause);
      }
    });
    field.addEventListener("input", () => error.replaceChildren());
  }
}
