/** Opens the saved game, and connects it to the panels. */

import * as api from "./api.js";
import { CoachPanel } from "./coach.js";
import { Controls, outcome } from "./controls.js";
import { byId } from "./dom.js";
import { InsightPanel } from "./insight.js";
import { MoveList } from "./move-list.js";
import { announce, dismiss, notify } from "./notices.js";
import { ReviewPanel } from "./review.js";
import { Unreadable, freshState, parseSaved } from "./saved.js";
import { Session } from "./session.js";
import { SettingsPanel } from "./settings.js";
import { Store } from "./store.js";
import { Table } from "./table.js";
import { connectTransfer } from "./transfer.js";
import { reason } from "./words.js";

/** @import { Saved, Setup } from "./types.js" */

/**
 * Has the server check a state, and describe its game and its bandit.
 * @param {Saved} state
 */
async function examine(state) {
  const [view, coaching] = await Promise.all([api.view(state.game), api.coach(state)]);
  return { state, view, coaching };
}

/**
 * @param {Store} store
 * @param {Setup} setup
 */
async function open(store, setup) {
  const fresh = freshState(setup.defaultLevel);
  try {
    if (store.text !== null) return await examine(parseSaved(store.text));
  } catch (error) {
    if (!(error instanceof Unreadable || error instanceof api.Refusal)) throw error;
    store.protect(error.message, () => fresh);
  }
  return examine(fresh);
}

async function start() {
  const store = new Store();
  const setup = await api.setup();
  const { state, view, coaching } = await open(store, setup);

  function changed() {
    store.write(state);
    for (const panel of panels) panel.render();
  }

  /** @param {unknown} error */
  function failed(error) {
    const retry = () => {
      dismiss("server");
      session.refresh();
    };
    notify("server", reason(error), { "Try again": retry });
  }

  const session = new Session(state, view, coaching, {
    changed,
    failed,
    replied: (ply) => table.present(ply, false),
    hinted: (ply) => announce(`Hint: ${ply.spoken}.`),
    ended: () => session.ending && announce(`${outcome(session.ending).join(". ")}.`),
    adapted: (level) => announce(`The level is now ${level}.`),
  });
  const table = new Table(session, setup);
  /** @type {{ render: () => void }[]} */
  const panels = [
    new SettingsPanel(session, changed),
    table,
    new Controls(session, table, failed),
    new CoachPanel(session, setup),
    new InsightPanel(session),
    new ReviewPanel(session),
    new MoveList(session),
  ];
  connectTransfer(session, setup);
  store.onSuperseded = () => {
    session.halt();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    for (const id of ["masthead", "main"]) byId(id).inert = true;
  };
  byId("main").removeAttribute("aria-busy");
  session.refresh();
}

start().catch((error) => notify("server", reason(error), { Reload: () => location.reload() }));
