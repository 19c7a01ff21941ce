/** The explorer's panel: the moves from the position shown, its newest games, and the player's worst lines. */

import * as api from "../engine/api.js";
import { on } from "../state/events.js";
import { capital, counted, lineText, numbered, percent } from "../words.js";
import { button, byId, display, download, enable, html, onPress, set } from "./dom.js";
import { gameButton } from "./game-finder.js";
import { announce } from "./notices.js";

/** @import { App } from "../state/app.js" */
/** @import { Chosen } from "../state/explorer.js" */
/** @import * as T from "../types.js" */
/** @import { Table } from "./table.js" */

export class ExplorerPanel {
  #app;
  #table;
  #rows = byId("explorer-moves");
  /** @type {T.Branches | undefined} */
  #branches;
  /** @type {Chosen | undefined} */
  #chosen;

  /**
   * @param {App} app
   * @param {Table} table
   */
  constructor(app, table) {
    this.#app = app;
    this.#table = table;
    const { explorer, session } = app;
    // The dialog that chose the games first closes, and gives the focus back to its button.
    on("explored", () => setTimeout(() => byId("explorer-title").focus({ preventScroll: true })));
    onPress("explorer-close", () => explorer.close());
    onPress("explorer-return", () => explorer.goBack());
    onPress("explorer-back", () => session.show(session.shown.parent ?? session.shown));
    onPress("explorer-save", async () => {
      const tree = await explorer.withTree((id) => api.openingTree(id, session.shown.line));
      if (tree) download("openings.pgn", tree.pgn);
    });
  }

  render() {
    const { explorer, session, retry, drill } = this.#app;
    const { chosen, branches } = explorer;
    const isShown = explorer.isShown && !retry.attempt && !drill.round;
    document.body.classList.toggle("exploring", isShown);
    display({ explorer: isShown, "explorer-return": explorer.left });
    if (!chosen || !isShown) return;
    set(byId("explorer-body"), { "aria-busy": !explorer.isCurrent && "true" });
    enable("explorer-back", Boolean(session.shown.parent));
    if (chosen !== this.#chosen) this.#drawWorst(chosen.summary.worst);
    if (branches !== this.#branches) this.#draw(branches);
    [this.#chosen, this.#branches] = [chosen, branches];
  }

  /** @param {T.Branches | undefined} branches */
  #draw(branches) {
    const { opening, subject, turn = "", total, moves = [], newest = [] } = branches ?? {};
    const { shown } = this.#app.session;
    const hadFocus = this.#rows.contains(document.activeElement);
    byId("explorer-opening").textContent = [shown.ply ? `After ${numbered(shown.ply)}` : "The start", opening].filter(Boolean).join(": ");
    const score = typeof total?.score === "number" ? ` ${subject ?? capital(turn)} scores ${percent(total.score)}.` : "";
    const summary = total?.games ? `${counted(total.games, "game")}.${score}` : "No game reached this position.";
    byId("explorer-total").textContent = branches ? summary : "";
    this.#rows.replaceChildren(...moves.map((move) => this.#row(move)));
    byId("explorer-games").replaceChildren(...newest.map((game) => html("li", {}, gameButton(game.row, () => this.#open(game)))));
    // Walking by keyboard goes on from the commonest move, or back from the end of the line.
    if (hadFocus) (this.#rows.querySelector("button") ?? byId("explorer-back")).focus({ preventScroll: true });
    display({ "explorer-table": moves.length > 0, "explorer-newest": newest.length > 0, "explorer-save": moves.length > 0 });
  }

  /** @param {T.Branches["moves"][number]} move */
  #row({ ply, games, wins, draws, losses, score, rating, performance, year }) {
    const play = () => this.#app.explorer.isCurrent && this.#table.play(ply, false);
    const parts = Object.entries({ wins, draws, losses }).filter(([, count]) => count > 0).map(([kind, count]) => {
      const part = html("span", { class: kind });
      part.style.flexGrow = String(count);
      return part;
    });
    const label = `${wins} won, ${draws} drawn, ${losses} lost`;
    const results = html("span", { class: "results", role: "img", "aria-label": label, title: label }, html("span", {}, ...parts), `+${wins} =${draws} −${losses}`);
    /** @type {(main: string, lesser: number | null) => HTMLElement} */
    const cell = (main, lesser) => html("td", {}, main, " ", html("small", {}, String(lesser ?? "")));
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, button({ "aria-label": `${ply.san}, ${ply.spoken}` }, play, ply.san)),
      cell(games.toLocaleString("en"), year),
      html("td", {}, results),
      html("td", {}, percent(score)),
      cell(String(rating ?? "–"), performance),
    );
  }

  /** @param {T.Indexed["worst"]} lines */
  #drawWorst(lines) {
    const items = lines.map(({ plies, side, games, score }) => {
      const follow = async () => {
        await this.#app.explorer.follow(plies);
        announce(`Played ${plies.map((ply) => ply.spoken).join("; ")}.`);
      };
      const text = html("span", {}, html("strong", {}, lineText(plies)), html("span", { class: "muted" }, `${counted(games, "game")} as ${capital(side)}`));
      return html("li", {}, button({ class: "game" }, follow, text, html("span", { class: "figure" }, percent(score))));
    });
    byId("explorer-lines").replaceChildren(...items);
    display({ "explorer-worst": items.length > 0 });
  }

  /** @param {T.Listed} game */
  async #open(game) {
    await this.#app.explorer.openGame(game);
    announce(`Opened ${game.row.white} against ${game.row.black}.`);
    byId("explorer-return").focus();
  }
}
