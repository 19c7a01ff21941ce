/** Why the opponent played as it did, and what the position turns on. */

import { byId, html, meter } from "./dom.js";
import { capital, numbered, other, pawns } from "./words.js";

/** @import { Session } from "./session.js" */

/** @type {Record<string, string>} */
const SOURCES = {
  book: "came from the opening book",
  neighbours: "was voted for by similar book positions",
  best: "was the best move that it found",
  sampled: "was drawn from among its better moves",
  slip: "was a deliberate slip",
};

export class InsightPanel {
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  render() {
    const { evaluation, game } = this.#session;
    byId("source").replaceChildren(...this.#source());
    if (!evaluation) return;

    const side = other(game.player);
    const { name: champion, plan } = evaluation.personality[side];
    const story = `. ${capital(side)}'s position calls for ${plan}.`;
    byId("personality").replaceChildren(html("strong", {}, champion), story);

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
    const { game, shown, view } = this.#session;
    const [number, source] =
      Object.entries(game.sources).findLast(([ply]) => Number(ply) <= shown) ?? [];
    const ply = view.plies[Number(number) - 1];
    if (!source || !ply) return ["None so far."];
    const origin = SOURCES[source.kind] ?? "was played";
    return [html("strong", {}, numbered(ply)), ` ${origin}, at level ${source.level}.`];
  }
}
