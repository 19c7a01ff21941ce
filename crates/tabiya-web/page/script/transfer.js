/** The dialog through which FEN and PGN come in and go out. */

import * as api from "./api.js";
import { button, byId, download, find, html, onPress, set } from "./dom.js";
import { announce, dismiss, notify } from "./notices.js";
import { newGame, todaysTags } from "./saved.js";
import { reason } from "./words.js";

/** @import { Session } from "./session.js" */
/** @import { Imported, Setup } from "./types.js" */

const dialog = find("transfer", HTMLDialogElement);
const fen = find("fen-out", HTMLInputElement);
const pgn = find("pgn-out", HTMLTextAreaElement);
const pasted = find("import-text", HTMLTextAreaElement);
const picker = find("import-file", HTMLInputElement);

/**
 * @param {Session} session
 * @param {Setup} setup
 */
export function connectTransfer(session, { maxRequestBytes }) {
  /** @param {Imported} imported */
  async function load({ game, turn, abridged, warnings }) {
    const tags = game.tags.length > 0 ? game.tags : todaysTags();
    // A finished game is for looking through, and one in progress for playing on.
    await session.load(newGame(game.result ? "white" : turn, { ...game, tags }));
    pasted.value = "";
    dialog.close();
    announce(`Loaded. You play ${session.game.player}.`);
    const notes = warnings.map(reason);
    if (abridged) notes.push("Loaded without the game's variations, glyphs, scores and clocks.");
    if (notes.length > 0) notify("import", notes.join(" "));
    else dismiss("import");
  }

  /** @param {Blob} text */
  async function read(text) {
    byId("import-games").replaceChildren();
    if (text.size > maxRequestBytes) {
      throw new Error(`that is more than the limit of ${maxRequestBytes / 2 ** 20} MiB`);
    }
    const { games, more } = await api.importGames(text);
    const [only] = games;
    if (games.length === 1 && only && "game" in only) return load(only);
    const items = games.map((entry) =>
      "game" in entry
        ? html("li", {}, button({}, () => load(entry).catch(complain), title(entry)))
        : html("li", { class: "error" }, reason(entry.error)),
    );
    byId("import-games").replaceChildren(...items);
    return tell(more ? `Choose one of the first ${games.length}.` : "Choose one.");
  }

  onPress("open-transfer", async () => {
    fen.value = session.frame.fen;
    pgn.value = "";
    tell("");
    byId("import-games").replaceChildren();
    dialog.showModal();
    await api.exportGame(session.record).then((answer) => (pgn.value = answer.pgn), complain);
  });
  onPress("copy-fen", () => copy(fen.value, "FEN"));
  onPress("copy-pgn", () => copy(pgn.value, "PGN"));
  onPress("save-pgn", () => pgn.value && download("game.pgn", pgn.value));
  onPress("import", () => read(new Blob([pasted.value])).catch(complain));
  onPress("import-browse", () => picker.click());
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) await read(file).catch(complain);
    picker.value = "";
  });
}

/** @param {Imported} imported */
function title({ game }) {
  const tags = new Map(game.tags);
  if (!tags.has("White") && game.moves.length === 0) return game.start ?? "The start position";
  const players = `${tags.get("White") ?? "?"} – ${tags.get("Black") ?? "?"}`;
  const facts = [players, tags.get("Event"), tags.get("Date"), game.result];
  return facts.filter((fact) => fact && /[^?.]/.test(fact)).join(", ");
}

/**
 * @param {string} text
 * @param {string} name
 */
function copy(text, name) {
  navigator.clipboard.writeText(text).then(() => tell(`${name} copied.`), complain);
}

/**
 * @param {string} text
 * @param {string} [kind]
 */
function tell(text, kind = "muted") {
  set(byId("transfer-message"), { class: kind }).textContent = text;
}

/** @param {unknown} error */
function complain(error) {
  tell(reason(error), "error");
}
