/** The drill's panel: the line so far, the progress, and its buttons. */

import { capital, lineText, progressText, prose } from "../words.js";
import { byId, display, enable, meter, onPress } from "./dom.js";

/** @import { App } from "../state/app.js" */

export class DrillPanel {
  #app;
  /** @type {Element | null | undefined} What had the keyboard's focus when a line ended. */
  #mover;
  #wasOver = false;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const { drill } = app;
    onPress("drill-reveal", () => drill.reveal());
    onPress("drill-sides", () => drill.changeSides());
    onPress("drill-stop", () => drill.stop());
    onPress("drill-next", async () => {
      const mover = this.#mover;
      if (drill.round) await drill.start(drill.round.repertoire.id);
      if (mover instanceof HTMLElement) mover.focus({ preventScroll: true });
    });
  }

  render() {
    const { drill, explorer, repertoires } = this.#app;
    const { round } = drill;
    document.body.classList.toggle("drilling", Boolean(round));
    display({ drill: round });
    const isOver = round?.phase === "over";
    if (isOver !== this.#wasOver) this.#mover = isOver ? document.activeElement?.closest("#entry-text, [data-square]") : undefined;
    // Whoever moves by keyboard goes on with one more Enter.
    if (isOver && !this.#wasOver && this.#mover) byId("drill-next").focus({ preventScroll: true });
    this.#wasOver = isOver;
    if (!round) return;

    const { id, name, side, summary } = round.repertoire;
    byId("drill-next").classList.toggle("primary", isOver);
    enable("drill-reveal", drill.takesMoves);
    byId("drill-line").textContent = lineText(round.plies);
    byId("drill-comment").textContent = prose(round.comment);
    byId("drill-name").textContent = `${name}, as ${capital(side)}`;
    byId("drill-meter").replaceChildren(meter(summary ? summary.known / summary.positions : 0));
    byId("drill-progress").textContent = progressText(summary);
    byId("drill-source").textContent = explorer.chosen ? `Where they can, replies follow the games that you chose from ${explorer.chosen.name}.` : "";
    byId("drill-unsaved").hidden = repertoires.isStored(id);
  }
}
