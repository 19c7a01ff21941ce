import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import {
  FIXTURE, KEY, REFUSALS, clickMove, downloaded, load, moves, open, openTab, press, reload, savedState, savedText, savedWith,
  shows, storedGame, storedGames, test, testBoth, turnAfter, type,
} from "./harness.js";
import { root } from "./hosts.js";

testBoth("a state of version 1 keeps its meaning", async (t) => {
  const page = await open(t, { saved: FIXTURE });
  await turnAfter(page, 12);
  assert.deepEqual((await moves(page)).slice(-2), ["O-O", "Bg4"]);
  await shows(page, "source", /6… Bg4 was drawn .* level 6/);
  await shows(page, "moves", /Bc4The Italian Game/);
  const { game, ...old } = JSON.parse(FIXTURE);
  const { id, pgn, match } = await storedGame(page);
  assert.deepEqual(await savedState(page), { ...old, version: 2, current: id, style: "Human", timeControl: "" });
  assert.match(pgn, /Event "Sparring game"[^]*Date "2026.12.25"/);
  assert.deepEqual([match.seed, Object.values(match.sources)], [game.seed, Object.values(game.sources)]);

  // Its bandit had seen the player outplay levels 4 to 6, and is stored anew with the next move.
  await page.locator("#accept").click();
  await page.locator("#accept").waitFor({ state: "hidden" });
  await type(page, "h3");
  await turnAfter(page, 14);
  const { level, bandit } = await savedState(page);
  assert.ok(level > 6);
  assert.deepEqual([bandit.version, bandit.level, bandit.estimate.moves], [2, level, 1]);
});

const UNUSABLE = {
  "not valid JSON": FIXTURE.slice(0, 200),
  "newer Tabiya": savedWith((state) => (state.version = 3)),
  "game.player is damaged": savedWith((state) => (state.game.player = "green")),
  "ply 13": savedWith((state) => state.game.moves.push("a1a8")),
  "level 99": savedWith((state) => (state.level = 99)),
  "version 3": savedWith((state) => (state.bandit.version = 3)),
};

for (const [cause, saved] of Object.entries(UNUSABLE)) {
  test(`unusable state is reported and never lost: ${cause}`, async (t) => {
    const page = await open(t, { saved, ...REFUSALS });
    await shows(page, "notices", cause);
    await clickMove(page, "e2", "e4");
    await turnAfter(page, 2);
    assert.equal(await savedText(page), saved);

    await press(page, "Set it aside");
    const stored = await page.evaluate(() => Object.entries(localStorage));
    assert.equal(stored.find(([key]) => key.startsWith(`${KEY}.kept.`))[1], saved);
    assert.equal((await savedState(page)).current, (await storedGame(page)).id);
  });
}

test("a state of version 2 keeps its meaning", async (t) => {
  const { saved, games } = JSON.parse(readFileSync(resolve(root, "fixtures/play-v2.json"), "utf8"));
  const page = await open(t);
  await storedGames(page, games);
  await page.evaluate(([key, text]) => localStorage.setItem(key, text), [KEY, JSON.stringify(saved)]);
  const tab = await openTab(page.context());
  await turnAfter(tab, 2);
  await shows(tab, "moves", /e4.*e5.*Nf3/);
  await shows(tab, "source", /1… e5 came from the opening book, at level 3/);
  await shows(tab, "player-top", "5:00");
  assert.deepEqual(await savedState(tab), saved);
  await press(tab, "History");
  await shows(tab, "history-rows", /Ann – Bo.*accuracy 20% and 100%0-1/);
});

test("a game that cannot be opened is reported and stays in the history", async (t) => {
  const page = await open(t, { saved: FIXTURE });
  const newer = { ...(await storedGame(page)), version: 3 };
  await storedGames(page, [newer]);
  await reload(page);
  await shows(page, "notices", "newer Tabiya");
  assert.deepEqual((await storedGames(page)).find(({ id }) => id === newer.id), newer);
});

test("two tabs that change one game both keep their moves", async (t) => {
  const first = await open(t, { saved: FIXTURE });
  const second = await openTab(first.context());
  for (const [page, move] of [[second, "h3"], [first, "a4"]]) {
    await type(page, move);
    await turnAfter(page, 14);
  }
  await shows(first, "notices", "Both versions");
  for (const [page, move] of [[second, "h3"], [first, "a4"]]) {
    await reload(page);
    assert.equal((await moves(page))[12], move);
  }
  assert.equal((await storedGames(first)).length, 2);
});

test("a full store is reported, its games can be downloaded, and they are saved once there is room", async (t) => {
  const page = await open(t, { saved: FIXTURE });
  await page.evaluate(() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function () {
      this.transaction.abort();
    };
  });
  await type(page, "h3");
  await turnAfter(page, 14);
  await press(page, "New game");
  await press(page, "White");
  await turnAfter(page, 0);
  await shows(page, "notices", "storage is full");
  assert.match(await downloaded(page, () => press(page, "Download them")), /7\. h3/);

  await page.evaluate(() => void (IDBObjectStore.prototype.put = window.put));
  await type(page, "e4");
  await page.locator("#notice-storage").waitFor({ state: "detached" });
  assert.ok((await storedGames(page)).some(({ pgn }) => /7\.\sh3/.test(pgn)));
});

test("the history reopens, exports, deletes and restores games", async (t) => {
  const page = await open(t, { saved: FIXTURE });
  await load(page, '[White "Réti"]\n1. Nf3 *');
  await press(page, "History");
  await shows(page, "history-count", "2 games");
  assert.match(await downloaded(page, () => press(page, "Save all as PGN")), /Bg4 \*\s+\[[^]*Nf3 \*/);

  await page.getByLabel("Search the history").fill("reti");
  await shows(page, "history-count", "1 of 2");
  assert.match(await downloaded(page, () => page.getByTitle("Save").click()), /^\[White "Réti"\]\s+1\. Nf3 \*\s+$/);
  await page.getByTitle("Delete").click();
  await shows(page, "history-count", "0 of 1");
  await press(page, "Undo deleting");
  await shows(page, "history-count", "1 of 2");

  await page.getByLabel("Search the history").fill("player");
  await page.locator("#history .game").click();
  await turnAfter(page, 12);
});
