/** The evening before a game: the explorer and the drill. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import {
  PHONE, REFUSALS, audit, clickMove, downloaded, load, open, prepareWith, press, reload, shows, stored, test, testBoth, type,
  visit,
} from "./harness.js";
import { root } from "./hosts.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const OPPONENT = "Réti, Richard";
const GAMES = [
  ["Ann", OPPONENT, 1921, "1. e4 c5 2. Nf3 d6 1-0"],
  ["Bo", OPPONENT, 1922, "1. e4 c5 2. Nf3 Nc6 1-0"],
  ["Bo", OPPONENT, 1922, "1. e4 c5 2. Nf3 {A repeat} Nc6 1-0"],
  [MARKUP, OPPONENT, 1925, "1. Nf3 c5 2. e4 d6 3. d4 1/2-1/2"],
  ["Cy", OPPONENT, 1923, "1. e4 e5 0-1"],
  ["Di", OPPONENT, 1924, "1. d4 d5 0-1"],
  [OPPONENT, "Ann", 1924, "1. c4 e5 1-0"],
].map(([white, black, year, text]) => `[White "${white}"]\n[Black "${black}"]\n[Date "${year}.01.01"]\n[BlackElo "2400"]\n[Opening "${MARKUP}"]\n\n${text}\n\n`).join("");

/** The explorer's rows as text, once they are those of the position shown. */
async function rows(page) {
  await page.locator("#explorer-body:not([aria-busy])").waitFor();
  return (await page.locator("#explorer-moves tr").allInnerTexts()).map((row) => row.replace(/\s+/g, " ").trim());
}

const storedRepertoires = (page, added) => stored(page, "tabiya.repertoires", "repertoires", added);

testBoth("a player's openings are walked, and a repertoire is drilled across a reload", async (t) => {
  const page = await open(t, REFUSALS);
  await prepareWith(page, "explore", `${MARKUP}.pgn`, Buffer.from(GAMES, "latin1"));
  await shows(page, "explorer-count", `6 of 7 games in ${MARKUP}.pgn. 1 repeat left out.`);
  await press(page, `${OPPONENT}, 6 games`);
  await page.getByLabel("The player's colour").selectOption("black");
  await shows(page, "explorer-total", `5 games. ${OPPONENT} scores 50%.`);
  assert.equal((await rows(page))[0], "e4 3 1923 +1 =0 −2 33% 2400");

  await press(page, "e4, pawn e2 to e4");
  await shows(page, "explorer-opening", `After 1. e4: ${MARKUP}`);
  await page.keyboard.press("Enter");
  await shows(page, "explorer-opening", "After 1… c5");
  // An engine that has lost the tree, as after a restart, is sent the file again.
  await page.evaluate(async () => {
    const api = await import(new URL("engine/api.js", document.scripts[0].src));
    for (const id of ["a", "b"]) await api.index(id, [], new Blob(["1. a3 *"]));
  });
  await clickMove(page, "g1", "f3");
  await shows(page, "explorer-opening", "After 2. Nf3");
  assert.deepEqual(await rows(page), ["d6 2 1925 +0 =1 −1 25% 2400", "Nc6 1 1922 +0 =0 −1 0% 2400"]);

  await page.getByText("Newest games").click();
  await page.locator("#explorer-games button", { hasText: MARKUP }).click();
  await shows(page, "status", "After 2. e4");
  await press(page, "Back to your line");
  await shows(page, "status", "After 2. Nf3");
  await page.getByText("Where this player scores worst").click();
  await page.locator("#explorer-lines button", { hasText: "1. e4 c5" }).first().click();
  await shows(page, "announcements", "Played pawn e2 to e4; pawn c7 to c5");
  await visit(page, "Nf3");
  await page.getByText("More filters").click();
  await audit(page);
  await page.getByLabel("Since").fill("soon");
  await press(page, "Apply");
  await shows(page, "filter-error", 'Cannot filter by "soon"');
  await page.getByLabel("Since").fill("1925");
  await press(page, "Apply");
  await shows(page, "explorer-total", "1 game.");
  assert.match(await downloaded(page, () => press(page, "Save these lines as PGN")), /2\. Nf3 d6 \{1 game/);

  await prepareWith(page, "repertoire", "Mine.pgn", Buffer.from(`1. e4 c5 2. Nf3 {${MARKUP}} d6 3. d4 *`));
  await shows(page, "drill-progress", "3 positions: 0 known, 0 missed, 3 new.");
  await clickMove(page, "e2", "e4");
  await shows(page, "status-detail", "After 1… c5");
  await type(page, "c3");
  await shows(page, "status", "Not c3");
  await press(page, "Show the move");
  await shows(page, "status", "Play Nf3");
  await type(page, "Nf3");
  await shows(page, "drill-comment", MARKUP);

  await reload(page);
  await shows(page, "drill-progress", "3 positions: 1 known, 1 missed, 1 new.");
  for (const move of ["e4", "Nf3", "d4"]) {
    await type(page, move);
    await shows(page, "drill-line", move);
  }
  await shows(page, "status-detail", "Every move was right");
  await page.keyboard.press("Enter");
  await shows(page, "status-detail", "You begin");
  assert.equal(await page.evaluate(() => document.activeElement.id), "entry-text");
  await press(page, "Stop");
  await shows(page, "status", "After 2. Nf3");
});

test("on a phone, the history is explored, and a stored repertoire comes back to its missed move", async (t) => {
  const page = await open(t, { colorScheme: "dark", ...PHONE });
  await load(page, `[White "${"Long name ".repeat(20)}"]\n1. Nf3 d5 1-0`);
  await press(page, "Prepare");
  await press(page, "Explore your history");
  await shows(page, "explorer-count", "1 game in your history.");
  await shows(page, "explorer-moves", "Nf3");
  await audit(page);

  const fixture = JSON.parse(readFileSync(resolve(root, "fixtures/play-repertoire-v1.json"), "utf8"));
  const newer = { ...fixture, version: 2, id: "newer", name: "From a newer release" };
  await storedRepertoires(page, [fixture, newer]);
  await press(page, "Prepare");
  await page.locator("#repertoires .game", { hasText: newer.name }).click();
  await shows(page, "prepare-message", "A newer Tabiya wrote it");
  await audit(page, "dialog[open]");
  await page.locator("#repertoires .game", { hasText: fixture.name }).click();
  // By their frequencies, the other side would play this once in a thousand lines.
  await shows(page, "status-detail", "After 1. b3");
  await shows(page, "drill-progress", "2 positions: 1 known, 1 missed, 0 new.");
  await audit(page);
  assert.deepEqual((await storedRepertoires(page)).find(({ id }) => id === newer.id), newer);
});
