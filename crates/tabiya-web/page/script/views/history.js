/** The dialog of all the games that were played, loaded or changed. */

import { matchGame } from "../state/games.js";
import { accuracyText, reason } from "../words.js";
import { button, byId, dialogById, enable, html, icon, onPress } from "./dom.js";
import { GameFinder, gameButton, searchText } from "./game-finder.js";
import { saveGames } from "./trouble.js";

/** @import { App } from "../state/app.js" */
/** @import { Game } from "../types.js" */

/** @param {App} app */
export function connectHistory({ session, library, preferences }) {
  const [dialog, finder, message] = [dialogById("history"), new GameFinder("history"), byId("history-message")];
  /** @type {Game[]} They can come back for as long as the tab lives. */
  const deleted = [];

  /** @param {() => Promise<unknown>} action */
  const explained = (action) => () => action().catch((error) => (message.textContent = reason(error)));

  async function refresh() {
    const games = await library.all();
    finder.show(games.map((game) => ({ text: searchText(game.row), draw: () => drawRow(game) })));
    enable("history-save", games.length > 0);
    byId("history-restore").hidden = deleted.length === 0;
  }

  /** @param {Game} game */
  async function open(game) {
    await session.open((await library.get(game.id)) ?? game);
    dialog.close();
  }

  /** @param {Game} listed */
  async function remove(listed) {
    if (listed.id === session.game.id) await session.open(await matchGame({ ...preferences.saved, player: "white" }));
    // The game may have gone on since it was listed.
    const game = (await library.get(listed.id)) ?? listed;
    await library.remove(game.id);
    deleted.push(game);
    await refresh();
    message.textContent = "The game is deleted.";
    byId("history-restore").focus();
  }

  /** @param {Game} game */
  function drawRow(game) {
    const { row, match, review } = game;
    const sides = review && (match ? [review.summary[match.player]] : [review.summary.white, review.summary.black]);
    const facts = [
      match && `level ${match.level}`,
      sides && `accuracy ${sides.map((side) => accuracyText(side.accuracy)).join(" and ")}`,
      game.id === session.game.id && "on the board",
    ];
    /** @type {(verb: string, name: string, action: () => unknown) => HTMLElement} */
    const tool = (verb, name, action) =>
      button({ class: "quiet", title: verb, "aria-label": `${verb} ${row.white} – ${row.black}, ${row.date}` }, action, icon(name));
    return html(
      "li",
      {},
      gameButton(row, explained(() => open(game)), facts),
      tool("Save", "save", () => saveGames([game], "game.pgn")),
      tool("Delete", "delete", explained(() => remove(game))),
    );
  }

  onPress("open-history", async () => {
    message.replaceChildren();
    finder.reset();
    await refresh();
    dialog.showModal();
  });
  onPress("history-save", async () => saveGames((await library.all()).reverse(), "tabiya-history.pgn"));
  onPress("history-restore", async () => {
    const game = deleted.pop();
    if (game) await library.save(game);
    await refresh();
    message.textContent = "The game is back.";
    if (deleted.length === 0) byId("history-save").focus();
  });
}
