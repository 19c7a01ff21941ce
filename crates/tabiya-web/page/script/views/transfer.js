/** The dialogs through which FEN and PGN come in and go out, and links to a position. */

import * as api from "../engine/api.js";
import { blankGame, studyGame } from "../state/games.js";
import { Tree } from "../state/tree.js";
import { reason } from "../words.js";
import { byId, copyOf, dialogById, download, find, html, onPress, set } from "./dom.js";
import { GameFinder, gameButton, searchText } from "./game-finder.js";
import { announce, dismiss, notify } from "./notices.js";

/** @import { App } from "../state/app.js" */

const [dialog, chooser] = [dialogById("transfer"), dialogById("file")];
const fen = find("fen-out", HTMLInputElement);
const link = find("link-out", HTMLInputElement);
const pgn = find("pgn-out", HTMLTextAreaElement);
const pasted = find("import-text", HTMLTextAreaElement);
const picker = find("import-file", HTMLInputElement);

/** @param {App} app */
export function connectTransfer({ session, explorer, setup: { maxFileBytes } }) {
  const finder = new GameFinder("file");
  /** @type {import("../state/explorer.js").Source | undefined} */
  let listed;

  /**
   * @param {Blob} file
   * @param {number} index
   * @param {boolean} isDraft Looking through a file's games must not fill the history.
   */
  async function load(file, index, isDraft) {
    const described = await api.importGame(file, index);
    const tree = new Tree(described);
    // A finished game is for going through, and one in progress for going on.
    await session.open(studyGame(tree, { isDraft }), tree.result ? [] : undefined);
    pasted.value = "";
    for (const open of [chooser, dialog]) open.close();
    announce("Loaded.");
    if (described.warnings?.length) notify("import", described.warnings.map(reason).join(". "));
    else dismiss("import");
  }

  /** @param {Blob} source */
  async function read(source) {
    tell("Reading…");
    const file = await copyOf(source, maxFileBytes);
    const rows = await api.list(file);
    tell("");
    if (rows.length === 1) return load(file, 0, false);
    /** @param {number} index */
    const choose = (index) => load(file, index, true).catch((error) => (byId("file-message").textContent = reason(error)));
    listed = { name: source instanceof File ? source.name : "the pasted text", file };
    finder.reset();
    finder.show(
      rows.map((row, index) =>
        "error" in row
          ? { text: row.error, draw: () => html("li", { class: "error" }, reason(row.error)) }
          : { text: searchText(row), draw: () => html("li", {}, gameButton(row, () => choose(index))) },
      ),
    );
    byId("import-again").hidden = false;
    return showChooser();
  }

  async function followLink() {
    const start = new URLSearchParams(location.hash.slice(1)).get("fen");
    if (start === null) return;
    // Left in the address, the link would open again at each reload.
    history.replaceState(null, "", location.pathname + location.search);
    try {
      await session.open(await blankGame(start.replaceAll("_", " ")));
    } catch (error) {
      notify("import", `The link's position cannot be opened. ${reason(error)}`);
    }
  }

  onPress("open-transfer", () => {
    fen.value = session.shown.frame.fen;
    link.value = new URL(`#fen=${fen.value.replaceAll(" ", "_")}`, location.href).href;
    pgn.value = session.game.pgn;
    tell("");
    dialog.showModal();
  });
  onPress("copy-fen", () => copy(fen, "FEN"));
  onPress("copy-link", () => copy(link, "Link"));
  onPress("copy-pgn", () => copy(pgn, "PGN"));
  onPress("save-pgn", () => download("game.pgn", session.game.pgn));
  onPress("import", () => read(new Blob([pasted.value])).catch(complain));
  onPress("import-again", showChooser);
  onPress("file-explore", async () => {
    try {
      if (listed) await explorer.open(listed);
      chooser.close();
    } catch (error) {
      byId("file-message").textContent = reason(error);
    }
  });
  onPress("import-browse", () => picker.click());
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) await read(file).catch(complain);
    picker.value = "";
  });
  addEventListener("hashchange", followLink);
  followLink();
}

function showChooser() {
  byId("file-message").replaceChildren();
  dialog.close();
  chooser.showModal();
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} name
 */
async function copy(field, name) {
  try {
    await navigator.clipboard.writeText(field.value);
    tell(`${name} copied.`);
  } catch {
    field.select();
    tell("The browser does not let this page copy. The text is selected for you to copy.");
  }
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
