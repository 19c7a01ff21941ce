/** The dialog that opens games in the explorer, and lists the repertoires to drill. */

import { capital, isKnown, progressText, reason } from "../words.js";
import { button, byId, copyOf, dialogById, download, enable, find, html, icon, onPress, set } from "./dom.js";
import { dismiss, notify } from "./notices.js";

/** @import { App } from "../state/app.js" */
/** @import { Repertoire } from "../types.js" */

const dialog = dialogById("prepare");

/** @param {App} app */
export function connectPrepare({ session, explorer, drill, repertoires, setup: { maxFileBytes } }) {
  /** @type {Repertoire[]} They can come back for as long as the tab lives. */
  const deleted = [];

  async function refresh() {
    byId("repertoires").replaceChildren(...(await repertoires.all()).map(drawRow));
    byId("repertoire-restore").hidden = deleted.length === 0;
  }

  /** @param {Repertoire} repertoire */
  function drawRow({ id, name, side, summary, pgn }) {
    const text = html("span", {}, html("strong", {}, name), html("span", { class: "muted" }, `As ${capital(String(side))}. ${progressText(summary)}`));
    /** @type {(verb: string, action: () => unknown) => HTMLElement} */
    const tool = (verb, action) => button({ class: "quiet", title: verb, "aria-label": `${verb} ${name}` }, action, icon(verb.toLowerCase()));
    return html(
      "li",
      {},
      button({ class: "game" }, () => begin(() => drill.start(id)), text),
      tool("Save", () => download("repertoire.pgn", pgn)),
      tool("Delete", () => remove(id)),
    );
  }

  /** @param {string} id */
  async function remove(id) {
    if (drill.round?.repertoire.id === id) drill.stop();
    const repertoire = (await repertoires.all()).find((other) => other.id === id);
    await repertoires.remove(id);
    if (repertoire) deleted.push(repertoire);
    await refresh();
    tell("The repertoire is deleted.");
    byId("repertoire-restore").focus();
  }

  /** @param {Parameters<typeof drill.add>} repertoire */
  async function addRepertoire(...repertoire) {
    const warnings = await drill.add(...repertoire);
    if (warnings.length > 0) notify("import", warnings.map(reason).join(". "));
    else dismiss("import");
  }

  /**
   * @param {string} id That of the button. Its file input has "-file" after that.
   * @param {(name: string, read: () => Promise<Blob>) => Promise<unknown>} use
   */
  function onFile(id, use) {
    const picker = find(`${id}-file`, HTMLInputElement);
    onPress(id, () => picker.click());
    picker.addEventListener("change", async () => {
      const file = picker.files?.[0];
      if (file) await use(file.name, () => copyOf(file, maxFileBytes));
      picker.value = "";
    });
  }

  onPress("open-prepare", async () => {
    tell("");
    await refresh();
    enable("repertoire-board", Boolean(session.tree.moves));
    dialog.showModal();
  });
  onFile("explore", (name, read) => begin(async () => explorer.open({ name, file: await read() })));
  onPress("explore-history", () => begin(() => explorer.openHistory()));
  onFile("repertoire", (name, read) => begin(async () => addRepertoire(`file ${name}`, name, await read())));
  onPress("repertoire-board", () => {
    const { id, pgn, row: { event, date } } = session.game;
    const name = [event, date].filter(isKnown).join(", ") || "From the board";
    return begin(() => addRepertoire(`game ${id}`, name, new Blob([pgn]), explorer.opponentSide));
  });
  onPress("repertoire-restore", async () => {
    const repertoire = deleted.pop();
    if (repertoire) await repertoires.save(repertoire);
    await refresh();
    tell("The repertoire is back.");
    if (deleted.length === 0) byId("repertoire").focus();
  });
}

/**
 * Closes the dialog once `work` is done, or says in it why that failed.
 * @param {() => Promise<unknown>} work
 */
async function begin(work) {
  tell("Reading…");
  try {
    await work();
    dialog.close();
  } catch (error) {
    tell(reason(error), "error");
  }
}

/**
 * @param {string} text
 * @param {string} [kind]
 */
function tell(text, kind = "muted") {
  set(byId("prepare-message"), { class: kind }).textContent = text;
}
