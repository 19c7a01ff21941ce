/** Large files and histories. The times are reported and not asserted, since they depend on the machine. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { FIXTURE, open, press, shows, storedGame, storedGames, test, testBoth } from "./harness.js";

/** Times from the event that starts `action` until `id` has this text, and the page's longest stall. */
async function measure(t, page, id, text, action) {
  await page.evaluate((watched) => {
    window.timing = { stall: 0 };
    const start = () => (window.timing.start = performance.now());
    for (const name of ["click", "change"]) addEventListener(name, start, { capture: true });
    new MutationObserver(() => (window.timing.end = performance.now())).observe(document.getElementById(watched), { childList: true });
    let last = performance.now();
    setInterval(() => {
      if (window.timing.start < last) window.timing.stall = Math.max(window.timing.stall, performance.now() - last);
      last = performance.now();
    }, 10);
  }, id);
  await action();
  await shows(page, id, text);
  const { start, end, stall } = await page.evaluate(() => window.timing);
  t.diagnostic(`${id}: shown in ${Math.round(end - start)} ms; the longest stall was ${Math.round(stall)} ms`);
}

testBoth("a file of 10,000 games is listed, searched and explored, and a larger one than the limit is refused", async (t) => {
  const page = await open(t, { saved: FIXTURE });
  // Each has its own player, since the explorer counts a repeated game once.
  const game = (_, index) => `[White "Player ${index}"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 {The Italian Game} Bc5 4. c3 Nf6 5. d3 d6 6. O-O Bg4 1-0\n\n`;
  // GAMES names a file of 9,999 different games to use instead.
  const games = process.env.GAMES ? readFileSync(process.env.GAMES, "utf8") : Array.from({ length: 9_999 }, game).join("");
  const choose = (text, padding) =>
    page.locator("#import-file").evaluate((input, [content, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content, new Uint8Array(bytes)], "games.pgn"));
      input.files = transfer.files;
      input.dispatchEvent(new Event("change"));
    }, [text, padding]);
  await press(page, "FEN and PGN");
  await choose("", 64 * 2 ** 20 + 1);
  await shows(page, "transfer-message", "limit of 64 MiB");

  await measure(t, page, "file-count", "10,000 games", () => choose(`${games}\n[White "Zukertort"]\n1. Nf3 b5 *\n`, 0));
  await page.getByLabel("Search the file").fill("zukertort");
  await page.locator("#file .game").click();
  await shows(page, "moves", "b5");

  await press(page, "FEN and PGN");
  await press(page, "The last file's games");
  await measure(t, page, "explorer-total", "10,000 games. White scores", () => press(page, "Explore their openings"));
  await shows(page, "explorer-count", "10,000 games in games.pgn");
});

test("a history of 1,000 games is listed a page at a time", async (t) => {
  const page = await open(t, { saved: FIXTURE });
  const game = await storedGame(page);
  // About the size of a long game with clocks and a review.
  const pgn = game.pgn.replace("Italian", "word ".repeat(2000));
  await storedGames(page, Array.from({ length: 999 }, (_, index) => ({ ...game, pgn, id: `copy-${index}`, changed: index })));
  await measure(t, page, "history-count", "1,000 games", () => press(page, "History"));
  await press(page, "Show more");
  assert.equal(await page.locator("#history .game").count(), 100);
});
