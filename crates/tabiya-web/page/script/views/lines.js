/** The engine's best lines. Choosing a move plays its line up to there. */

import { scoreText } from "../words.js";
import { button, byId, display, html } from "./dom.js";
import { announce } from "./notices.js";

/** @import { App } from "../state/app.js" */
/** @import { Lines } from "../types.js" */

export class LinesPanel {
  #app;
  #list = byId("lines");
  /** @type {Lines["lines"] | undefined} */
  #drawn;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  render() {
    const { session, analysis, retry } = this.#app;
    const { best } = analysis;
    display({ engine: session.game.isAnalysing && !retry.attempt });
    const depth = best?.lines.length ? `Depth ${best.depth}${best.isDone ? "" : "…"}` : "No moves";
    byId("engine-depth").textContent = best ? depth : "Thinking…";
    if (best?.lines === this.#drawn) return;
    this.#drawn = best?.lines;
    const focused = [...this.#list.children].findIndex((item) => item.contains(document.activeElement));
    this.#list.replaceChildren(...(best?.lines ?? []).map((line) => this.#draw(line)));
    this.#list.children[focused]?.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {Lines["lines"][number]} line */
  #draw({ score, plies }) {
    /** @param {number} count */
    const play = (count) => async () => {
      await this.#app.session.explore(...plies.slice(0, count));
      announce(`Played ${plies.slice(0, count).map((ply) => ply.spoken).join("; ")}.`);
    };
    const moves = plies.map(({ color, number, san }, index) => {
      const prefix = color === "white" ? `${number}. ` : index === 0 ? `${number}… ` : "";
      // Tab stops once in each line, at the score, which plays all of it.
      return button({ tabindex: -1 }, play(index + 1), prefix + san);
    });
    const label = `${scoreText(score)}, play the line that starts ${plies[0]?.spoken}`;
    const whole = button({ class: "score", "aria-label": label, title: "Play the whole line" }, play(plies.length), scoreText(score));
    return html("li", {}, whole, html("span", {}, ...moves));
  }
}
