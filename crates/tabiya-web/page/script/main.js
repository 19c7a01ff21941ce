/** Draws the last position at once, and connects the state to the views when the engine has arrived. */

import { isStaticSite } from "./engine/api.js";
import { openApp } from "./state/app.js";
import { readBookmark, readDrillMark } from "./state/bookmark.js";
import { emit, fail, on } from "./state/events.js";
import { Library } from "./state/library.js";
import { Preferences } from "./state/preferences.js";
import { Board } from "./views/board.js";
import { CoachPanel } from "./views/coach.js";
import { Controls } from "./views/controls.js";
import { byId } from "./views/dom.js";
import { DrillPanel } from "./views/drill.js";
import { ExplorerFilter } from "./views/explorer-filter.js";
import { ExplorerPanel } from "./views/explorer.js";
import { connectHistory } from "./views/history.js";
import { InsightPanel } from "./views/insight.js";
import { LinesPanel } from "./views/lines.js";
import { MoveList } from "./views/move-list.js";
import { connectNewGame } from "./views/new-game.js";
import { NotesPanel } from "./views/notes.js";
import { notify } from "./views/notices.js";
import { keepOffline } from "./views/offline.js";
import { START } from "./views/pieces.js";
import { connectPrepare } from "./views/prepare.js";
import { ReviewPanel } from "./views/review.js";
import { SettingsPanel } from "./views/settings.js";
import { Table } from "./views/table.js";
import { connectTags } from "./views/tags.js";
import { connectTransfer } from "./views/transfer.js";
import { reportLastGame, reportTrouble } from "./views/trouble.js";
import { reason } from "./words.js";

async function start() {
  const [preferences, library, bookmark] = [new Preferences(), new Library(), readBookmark()];
  document.documentElement.dataset.theme = preferences.saved.settings.theme;
  const own = bookmark && (await library.get(bookmark.id));
  const game = own ?? (await library.get(preferences.saved.current ?? ""));
  const drilled = readDrillMark();
  const board = new Board("board");
  board.show({ fen: game?.fen ?? START, turn: "white", check: null }, game?.match?.player ?? "white");
  board.mark([], undefined, []);

  reportTrouble(preferences);
  const app = await openApp(library, preferences, { game, path: own && bookmark?.path });
  if (game && app.fault) reportLastGame(game, app.fault);
  const table = new Table(app, board);
  const panels = [
    new SettingsPanel(app),
    table,
    new Controls(app, table),
    new LinesPanel(app),
    new CoachPanel(app),
    new InsightPanel(app),
    new ReviewPanel(app),
    new NotesPanel(app),
    new MoveList(app),
    new ExplorerPanel(app, table),
    new ExplorerFilter(app),
    new DrillPanel(app),
  ];
  on("changed", () => panels.forEach((panel) => panel.render()));
  for (const connect of [connectNewGame, connectHistory, connectPrepare, connectTags, connectTransfer]) connect(app);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) app.session.catchUp().catch(fail);
    emit("changed");
  });
  if (drilled) await app.drill.start(drilled).catch((error) => notify("drill", `The drill cannot go on. ${reason(error)}`));
  emit("changed");
  document.body.classList.remove("loading");
  byId("main").removeAttribute("aria-busy");
  if (isStaticSite) await keepOffline();
}

start().catch((error) => notify("engine", reason(error), { Reload: () => location.reload() }));
