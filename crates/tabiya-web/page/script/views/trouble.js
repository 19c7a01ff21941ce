/** Tells the player what failed or could not be saved, and offers the way out. */

import { emit, on } from "../state/events.js";
import { reason } from "../words.js";
import { download } from "./dom.js";
import { announce, dismiss, notify } from "./notices.js";

/** @import { Preferences } from "../state/preferences.js" */
/** @import { Game } from "../types.js" */

/**
 * Saves games as one PGN file.
 * @param {Game[]} games
 * @param {string} name
 */
export const saveGames = (games, name) => download(name, games.map((game) => game.pgn).join(""));

/** @param {Preferences} preferences */
export function reportTrouble(preferences) {
  on("said", announce);
  on("failed", (error) => {
    const retry = () => {
      dismiss("engine");
      emit("retried");
      emit("changed");
    };
    notify("engine", reason(error), { "Try again": retry, Dismiss: () => dismiss("engine") });
  });
  on("forked", () => notify("tab", "Another tab changed this game too. Both versions are in the history."));
  reportUnsaved();
  reportUnreadable(preferences);
  let wasRefused = false;
  on("changed", () => {
    if (preferences.isRefused === wasRefused) return;
    wasRefused = preferences.isRefused;
    if (wasRefused) notify("settings", "The browser's storage is full or blocked, so your level and settings are not saved.");
    else dismiss("settings");
  });
}

/**
 * @param {Game} game
 * @param {string} fault
 */
export function reportLastGame(game, fault) {
  const actions = { "Download it": () => saveGames([game], "game.pgn"), Dismiss: () => dismiss("game") };
  notify("game", `Your last game cannot be opened: ${fault}. It is untouched.`, actions);
}

function reportUnsaved() {
  /** @type {Game[]} */
  let unsaved = [];
  on("unsaved", (games) => {
    const wasFine = unsaved.length === 0;
    unsaved = games;
    if (games.length === 0) return dismiss("storage");
    if (!wasFine) return;
    const text = "The browser's storage is full or blocked, so your latest moves last only as long as this tab.";
    notify("storage", text, { "Download them": () => saveGames(unsaved, "unsaved.pgn") });
  });
  addEventListener("beforeunload", (event) => unsaved.length > 0 && event.preventDefault());
}

/** @param {Preferences} preferences */
function reportUnreadable(preferences) {
  /** @type {string | undefined} */
  let reported;
  on("changed", () => {
    const { fault } = preferences;
    if (fault === reported) return;
    reported = fault;
    if (!fault) return dismiss("saved");
    const setAside = () => {
      preferences.setAside();
      emit("changed");
    };
    notify(
      "saved",
      `Your saved state cannot be opened: ${fault}. It is untouched. ` +
        "New games go into the history, but your level and settings are not saved until you set it aside.",
      { "Download it": () => download("tabiya-play.json", preferences.text ?? ""), "Set it aside": setAside },
    );
  });
}
