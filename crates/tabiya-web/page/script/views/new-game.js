/** Starting a game: against the engine, from any position, again with colours changed, or to analyse. */

import { blankGame, matchGame } from "../state/games.js";
import { other, ratingText } from "../words.js";
import { ask, byId, find, html, onPress } from "./dom.js";
import { PositionEditor } from "./editor.js";
import { announce } from "./notices.js";

/** @import { App } from "../state/app.js" */
/** @import { Line, Terms } from "../types.js" */

const TIME_CONTROLS = ["1+0", "2+1", "3+0", "3+2", "5+0", "5+3", "10+0", "10+5", "15+10", "30+0", "30+20"];

/** @param {App} app */
export function connectNewGame({ session, play, preferences, setup }) {
  const editor = new PositionEditor();
  const level = fill("new-level", setup.levels.map(({ level: number, name }) => [number, `${number}. ${name}, ${ratingText(setup.levels, number)}`]));
  const style = fill("new-style", setup.styles.map(({ name, plan }, index) => [name, `${index > 0 ? "Engine, " : ""}${name}: ${plan}`]));
  const clock = fill("new-clock", [["", "None"], ...TIME_CONTROLS.map(nameTimeControl)]);

  /**
   * @param {Terms} terms
   * @param {Line} [line]
   */
  async function begin(terms, line) {
    await session.open(await matchGame(terms, line));
    announce(`New game. You play ${terms.player}.`);
  }

  /** @param {Line} [line] */
  async function askTerms(line) {
    const { saved } = preferences;
    [level.value, style.value, clock.value] = [String(saved.level), saved.style, saved.timeControl];
    byId("new-from").textContent = line ? "Play starts from this position." : "The game on the board stays in the history.";
    byId("new-others").hidden = Boolean(line);
    let choice = await ask("new-game");
    if (choice === "random") choice = Math.random() < 0.5 ? "white" : "black";
    if (choice === "white" || choice === "black") {
      const terms = { level: Number(level.value), style: style.value, timeControl: clock.value };
      preferences.update(terms);
      await begin({ ...terms, player: choice }, line);
    } else if (choice === "analysis") {
      await session.open(await blankGame(null));
    } else if (choice === "editor") {
      const result = await editor.ask(session.shown.frame.fen);
      if (result?.toPlay) await askTerms({ start: result.fen, moves: [] });
      else if (result) await session.open(await blankGame(result.fen));
    }
  }

  onPress("open-new", () => askTerms());
  onPress("resume", async () => {
    // A finished game keeps its result, so play from within it is a game of its own.
    if (!session.game.match || session.tree.result) return askTerms(session.shown.line);
    await play.resumeFrom(session.shown);
    return announce("Playing on from here.");
  });
  onPress("rematch", async () => {
    const { match } = session.game;
    if (!match) return;
    const timeControl = match.clock ? `${match.clock.initial / 60_000}+${match.clock.increment / 1000}` : "";
    const { coaching, level: advised } = preferences.saved;
    await begin({ ...match, level: coaching === "off" ? match.level : advised, player: other(match.player), timeControl }, session.tree.root.line);
  });
}

/**
 * @param {string} control
 * @returns {[string, string]}
 */
function nameTimeControl(control) {
  const [minutes, seconds] = control.split("+");
  return [control, seconds === "0" ? `${minutes} min` : `${minutes} min + ${seconds} s a move`];
}

/**
 * @param {string} id
 * @param {[value: string | number, text: string][]} options
 */
function fill(id, options) {
  const select = find(id, HTMLSelectElement);
  select.replaceChildren(...options.map(([value, text]) => html("option", { value }, text)));
  return select;
}
