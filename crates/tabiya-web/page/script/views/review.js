/** The review of a game: its graph, its totals and its mistakes. */

import { button, byId, display, enable, find, html, onPress, set, svg } from "./dom.js";
import { announce } from "./notices.js";
import { accuracyText, capital, numbered } from "../words.js";

/** @import { App } from "../state/app.js" */
/** @import { Color, Mistake, Review } from "../types.js" */

/** The graph's viewBox, and a margin that keeps the dots whole. */
const [WIDTH, HEIGHT, MARGIN] = [320, 84, 5];
/** @type {Color[]} */
const COLORS = ["white", "black"];

export class ReviewPanel {
  #app;
  #graph = find("graph", SVGElement);
  #cursor = svg("line", { class: "cursor", y1: 0, y2: HEIGHT });
  /** @type {Review | undefined} */
  #drawn;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const { session, reviewer, retry } = app;
    onPress("review-add", () => reviewer.addToGame().then(() => announce("The review is now in the game's notes.")));
    for (const color of COLORS) {
      onPress(`retry-${color}`, () => {
        retry.start(color);
        byId("board").scrollIntoView({ block: "nearest" });
      });
    }
    this.#graph.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.#graph.getBoundingClientRect();
      const share = (((clientX - left) / width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
      const node = session.tree.mainLine[Math.round(Math.min(Math.max(share, 0), 1) * session.tree.root.end.plies)];
      if (node) session.show(node);
    });
  }

  render() {
    const { session, reviewer, retry } = this.#app;
    const { review, shown, match } = session;
    display({ review: !match && (review || reviewer.isWorking), "review-wait": !review, "review-body": review });
    display({ mistakes: !retry.attempt });
    enable("review-add", Boolean(review));
    if (!review) return;
    if (review !== this.#drawn) this.#draw(review);
    this.#drawn = review;
    const x = this.#x((shown.trail.findLast((node) => node.isMain) ?? session.tree.root).plies);
    set(this.#cursor, { x1: x, x2: x });
    for (const color of COLORS) enable(`retry-${color}`, retry.mistakesOf(color).length > 0);
    for (const [index, node] of byId("mistakes").querySelectorAll("button").entries()) {
      set(node, { "aria-current": shown.isMain && review.mistakes[index]?.ply === shown.plies + 1 && "true" });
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
      const cells = [accuracyText(side.accuracy), side.inaccuracies, side.mistakes, side.blunders];
      const head = html("th", { scope: "row" }, name);
      return html("tr", {}, head, ...cells.map((cell) => html("td", {}, String(cell))));
    });
    byId("review-summary").replaceChildren(...rows);

    const items = mistakes.map((mistake) => this.#listItem(mistake));
    const none = html("li", { class: "muted" }, "No move gave much away.");
    byId("mistakes").replaceChildren(...(items.length > 0 ? items : [none]));
  }

  /** @param {Mistake} mistake */
  #listItem({ ply, grade, mark, better }) {
    const { session } = this.#app;
    const { ply: played, parent } = session.tree.mainLine[ply] ?? {};
    if (!played || !parent) return "";
    const advice = better ? `; best ${better.san}` : "";
    const visit = () => {
      session.show(session.tree.mainLine[ply - 1] ?? parent);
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
    return MARGIN + (ply / this.#app.session.tree.root.end.plies) * (WIDTH - 2 * MARGIN);
  }
}
