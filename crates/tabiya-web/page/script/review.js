/** The review of a finished game: its graph, its totals and its mistakes. */

import { button, byId, download, enable, find, html, onPress, set, svg } from "./dom.js";
import { announce } from "./notices.js";
import { capital, numbered } from "./words.js";

/** @import { Session } from "./session.js" */
/** @import { Mistake, Review } from "./types.js" */

/** The graph's viewBox, and a margin that keeps the dots whole. */
const [WIDTH, HEIGHT, MARGIN] = [320, 84, 5];

export class ReviewPanel {
  #session;
  #graph = find("graph", SVGElement);
  #cursor = svg("line", { class: "cursor", y1: 0, y2: HEIGHT });
  /** @type {Review | undefined} */
  #drawn;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    onPress("review-save", () => session.review && download("review.pgn", session.review.pgn));
    this.#graph.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.#graph.getBoundingClientRect();
      const share = (((clientX - left) / width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
      session.show(Math.round(share * session.game.moves.length));
    });
  }

  render() {
    const { review, ending, game, shown } = this.#session;
    byId("review").hidden = !ending || game.moves.length === 0;
    byId("review-wait").hidden = Boolean(review);
    byId("review-body").hidden = !review;
    enable("review-save", Boolean(review));
    if (!review) return;
    if (review !== this.#drawn) this.#draw(review);
    this.#drawn = review;
    set(this.#cursor, { x1: this.#x(shown), x2: this.#x(shown) });
    for (const [index, node] of byId("mistakes").querySelectorAll("button").entries()) {
      set(node, { "aria-current": review.mistakes[index]?.ply === shown + 1 && "true" });
    }
  }

  /** @param {Review} review */
  #draw({ positions, mistakes, summary }) {
    /** @param {number} ply */
    const y = (ply) => HEIGHT - MARGIN - (positions[ply]?.points ?? 0) * (HEIGHT - 2 * MARGIN);
    const curve = positions.map((_, ply) => `L${this.#x(ply)} ${y(ply)}`).join("");
    this.#graph.replaceChildren(
      svg("path", { class: "area", d: `M0 ${HEIGHT}V${y(0)}${curve}H${WIDTH}V${HEIGHT}z` }),
      svg("line", { class: "level", x1: 0, x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
      this.#cursor,
      ...mistakes.map(({ ply, grade }) =>
        svg("circle", { class: grade, cx: this.#x(ply), cy: y(ply), r: 3.5 }),
      ),
    );

    const rows = Object.entries({ White: summary.white, Black: summary.black }).map(([name, side]) => {
      const cells = [`${side.best} of ${side.moves}`, side.inaccuracies, side.mistakes, side.blunders];
      const head = html("th", { scope: "row" }, name);
      return html("tr", {}, head, ...cells.map((cell) => html("td", {}, String(cell))));
    });
    byId("review-summary").replaceChildren(...rows);

    const items = mistakes.map((mistake) => this.#listItem(mistake));
    const none = html("li", { class: "muted" }, "No move gave much away.");
    byId("mistakes").replaceChildren(...(items.length > 0 ? items : [none]));
    announce("The review is ready.");
  }

  /** @param {Mistake} mistake */
  #listItem({ ply, grade, mark, better }) {
    const played = this.#session.view.plies[ply - 1];
    if (!played) return "";
    const advice = better ? `; ${better.san} was better` : "";
    const visit = () => {
      this.#session.show(ply - 1);
      byId("board").scrollIntoView({ block: "nearest" });
      announce(`${capital(played.color)}: ${played.spoken}. Better: ${better?.spoken ?? "none"}.`);
    };
    const node = button(
      {},
      visit,
      html("strong", { class: grade }, numbered(played), mark),
      html("span", { class: "muted" }, capital(grade), advice),
    );
    return html("li", {}, node);
  }

  /** @param {number} ply */
  #x(ply) {
    return MARGIN + (ply / this.#session.game.moves.length) * (WIDTH - 2 * MARGIN);
  }
}
