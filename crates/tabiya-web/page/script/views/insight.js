/** Why the opponent played as it did, and what the position turns on. */

import { byId, display, html, meter } from "./dom.js";
import { capital, numbered, other, pawns } from "../words.js";

/** @import { App } from "../state/app.js" */

/** @type {Record<string, string>} */
const SOURCES = {
  human: "was drawn from what people of its rating play",
  book: "came from the opening book",
  neighbours: "was voted for by similar book positions",
  best: "was the best move that it found",
  sampled: "was drawn from among its better moves",
  slip: "was a deliberate slip",
};

export class InsightPanel {
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  render() {
    const [{ match, isLive }, { evaluation }] = [this.#app.session, this.#app.analysis];
    display({ insight: isLive });
    if (!match) return;
    byId("source").replaceChildren(...this.#source());
    if (!evaluation) return;

    const side = other(match.player);
    const { styles, levels } = this.#app.setup;
    const chosen = styles.slice(2).find(({ name }) => name === match.style);
    const { name: champion, plan } = chosen ?? evaluation.personality[side];
    const story = chosen ? `, as you chose: ${plan}.` : `. ${capital(side)}'s position calls for ${plan}.`;
    const human = match.level < levels.length && match.style === styles[0]?.name && styles[0];
    byId("personality").replaceChildren(html("strong", {}, human ? human.name : champion), human ? `. It ${human.plan}.` : story);

    // The bars are at least a pawn wide, so that trifles look like trifles.
    const widest = Math.max(100, ...evaluation.features.map(({ cp }) => Math.abs(cp)));
    const rows = evaluation.features.map(({ name, cp }) =>
      html(
        "li",
        {},
        html("span", {}, name),
        meter(Math.abs(cp) / widest, cp < 0 ? "against" : ""),
        html("span", { class: "figure" }, pawns(cp)),
      ),
    );
    byId("features").replaceChildren(...rows);
  }

  #source() {
    const { match, head } = this.#app.session;
    const node = head.trail.findLast(({ label }) => match?.sources[label]);
    const [ply, source] = [node?.ply, node && match?.sources[node.label]];
    if (!source || !ply) return ["None so far."];
    const origin = SOURCES[source.kind] ?? "was played";
    return [html("strong", {}, numbered(ply)), ` ${origin}, at level ${source.level}.`];
  }
}
