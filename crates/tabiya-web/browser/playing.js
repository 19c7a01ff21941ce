import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import {
  PHONE, REFUSALS, SITE, audit, callApi, clickMove, load, moves, movetext, open, press, reload, savedState, savedWith, shows,
  square, storedGame, storedGames, test, testBoth, turnAfter, type, visit,
} from "./harness.js";
import { root } from "./hosts.js";

const marked = (page, mark) =>
  page.locator(`.square.${mark}`).evaluateAll((cells) => cells.map((cell) => cell.dataset.square).sort());

async function drag(page, from, to) {
  await page.locator(`[data-square=${from}].movable`).hover();
  await page.mouse.down();
  await square(page, to).hover();
  await page.mouse.up();
}

testBoth("a game is played to its end, reviewed, and kept with the bandit across a reload", async (t) => {
  const saved = savedWith((state) => {
    // Black has given away enough for the end to be near.
    const opening = "e2e4 e7e5 g1f3 d8g5 f3g5 f8a3 b1a3 g8f6 d2d4 f6g4 d1g4 b8c6";
    Object.assign(state.game, { moves: opening.split(" "), comments: {}, sources: {} });
    Object.assign(state, { level: 1, bandit: null });
  });
  const page = await open(t, { saved });
  // A strong level chooses the player's moves, which are then clicked on the board.
  for (let plies = 12, isMate = false; !isMate; plies += 2) {
    await turnAfter(page, plies);
    const { nodes } = await callApi(page, "edit", (await storedGame(page)).pgn);
    const line = { start: nodes.at(-1).fen, moves: [] };
    const { ply } = await callApi(page, "reply", line, { level: 15, seed: 0, style: "Auto" }, 15);
    await clickMove(page, ply.from, ply.to);
    if (ply.promotion) await page.locator(`#promotion [value=${ply.promotion}]`).click();
    isMate = ply.san.endsWith("#");
  }
  await shows(page, "status", "White wins");
  await shows(page, "announcements", "White wins. Checkmate");
  assert.equal((await marked(page, "in-check")).length, 1);

  await page.locator("#mistakes button").first().click();
  assert.equal(await page.locator(".arrows path").count(), 2);
  assert.equal(await page.locator("#graph circle").count(), await page.locator("#mistakes li").count());

  await shows(page, "fit", "That game was one-sided.");
  const [state, list] = [await savedState(page), await moves(page)];
  assert.equal(state.bandit.game.points, 1);
  assert.ok(state.bandit.estimate.moves > 0);
  await reload(page);
  await page.locator("#graph").waitFor();
  assert.deepEqual([await savedState(page), await moves(page)], [state, list]);

  await press(page, "Rematch");
  await turnAfter(page, 1);
  await page.locator("#fit").waitFor({ state: "hidden" });
  await press(page, "History");
  await shows(page, "history-rows", /Player – Tabiya, level 1.*level 1 · accuracy \d+%1-0/);
});

test("moves are dragged, keyed and typed, and illegal ones are not played", async (t) => {
  const page = await open(t, REFUSALS);
  await drag(page, "e2", "e5");
  await page.locator("[data-square=g1].movable").click();
  assert.deepEqual([await marked(page, "target"), await moves(page)], [["f3", "h3"], []]);
  await drag(page, "g1", "f3");
  await turnAfter(page, 2);

  await square(page, "f2").focus();
  for (const key of ["ArrowRight", "Enter", "ArrowUp", "Space"]) await page.keyboard.press(key);
  await turnAfter(page, 4);

  await page.getByLabel("Type a move").fill("Ke5");
  await page.keyboard.press("Enter");
  await shows(page, "entry-error", "Ke5");
  await page.getByLabel("Type a move").fill("bg2");
  await page.keyboard.press("Enter");
  await turnAfter(page, 6);
  assert.deepEqual((await moves(page)).filter((_, ply) => ply % 2 === 0), ["Nf3", "g3", "Bg2"]);
  await shows(page, "announcements", "White: bishop f1 to g2.");

  await press(page, "Previous move");
  assert.deepEqual(await marked(page, "last"), ["f1", "g2"]);
});

test("a pawn promotes to the piece chosen, by touch too", async (t) => {
  const page = await open(t, PHONE);
  await load(page, "8/P6p/7k/8/8/8/7P/K7 w - - 0 50");
  await press(page, "Play from here");
  await press(page, "White");
  await turnAfter(page, 0);
  for (const choice of ["Cancel", "Knight"]) {
    assert.deepEqual(await moves(page), []);
    await square(page, "a7").tap();
    await square(page, "a8").tap();
    await page.locator("#promotion[open]").waitFor();
    await audit(page, "#promotion");
    await press(page, choice);
  }
  await turnAfter(page, 2);
  assert.equal((await moves(page))[0], "a8=N");
  assert.equal(await square(page, "a8").getAttribute("aria-label"), "a8, white knight");
});

testBoth("Black can be played, with a hint, a take-back and resignation", async (t) => {
  const page = await open(t);
  await press(page, "New game");
  await press(page, "Black");
  await turnAfter(page, 1);
  assert.equal(await page.locator("#board .square").first().getAttribute("data-square"), "h1");
  await shows(page, "source", "what people of its rating play");

  await press(page, "Hint");
  await shows(page, "status-detail", "Hint: ");
  assert.equal(await page.locator(".arrows .better").count(), 1);
  await clickMove(page, "g8", "f6");
  await turnAfter(page, 3);
  await press(page, "Take back");
  await turnAfter(page, 1);

  await press(page, "Resign");
  await page.locator("#resignation[open]").waitFor();
  await audit(page, "#resignation");
  await page.locator("#resignation [value=resign]").click();
  await shows(page, "status-detail", "Resignation, 1-0");
  assert.match(await movetext(page), /^1\. (\w+) \(1\. \1 Nf6 2\. \S+\) 1-0$/);
  await press(page, "Undo");
  await turnAfter(page, 1);
});

test("the level jumps by itself, but not on a helped move", async (t) => {
  for (const assisted of [true, false]) {
    const saved = savedWith((state) => {
      state.coaching = "automatic";
      state.game.assisted = assisted;
      state.game.sources[12].level = state.level;
    });
    const page = await open(t, { saved });
    await clickMove(page, "h2", "h3");
    await turnAfter(page, 14);
    const { level, bandit } = await savedState(page);
    assert.deepEqual([level > 6, bandit.estimate.moves], assisted ? [false, 0] : [true, 1]);
    await shows(page, "level-name", `Level ${level}:`);
  }
});

testBoth("the coach gives a rating in plain words, and calls no game close that loses a queen", async (t) => {
  const bandit = JSON.parse(readFileSync(resolve(root, "fixtures/bandit-v2.json"), "utf8"));
  const page = await open(t, { saved: savedWith((state) => Object.assign(state, { bandit, level: bandit.level })) });
  await shows(page, "rating", /^You play like \d+0, give or take \d+0\.$/);
  assert.equal(await page.locator("#arms").isVisible(), false);
  await page.getByText("Details").click();
  await shows(page, "confidence", "80 times in 100");
  const closest = async () => {
    const labels = await page.locator("#arms [role=img]").evaluateAll((bars) => bars.map((bar) => bar.ariaLabel));
    return Math.max(...labels.map((label) => Number(label.match(/\d+/))));
  };
  assert.ok((await closest()) > 80);

  // The knight was pinned to the queen.
  await type(page, "Nh4");
  await shows(page, "fit", "This game is one-sided.");
  assert.ok((await closest()) < 40);
  await turnAfter(page, 14);
  await press(page, "Resign");
  await page.locator("#resignation [value=resign]").click();
  await shows(page, "announcements", /You play like .* That game was one-sided\./);
  assert.ok((await closest()) < 40);
  await audit(page, "#coach");

  await press(page, "Forget my play");
  await shows(page, "rating", "shows after");
});

test("play goes on once a silent server is back", { skip: Boolean(SITE) }, async (t) => {
  const page = await open(t, { allowed: /ERR_FAILED/ });
  await page.route("**/api/reply", (route) => route.abort(), { times: 1 });
  await clickMove(page, "e2", "e4");
  await shows(page, "notices", "does not answer");
  await press(page, "Try again");
  await turnAfter(page, 2);
});

test("play from an earlier position keeps the moves that it leaves", async (t) => {
  const page = await open(t, { saved: savedWith(() => {}) });
  await visit(page, "Nc6");
  await type(page, "Bb5");
  await shows(page, "status-detail", "in a variation");
  await press(page, "Play from here");
  await turnAfter(page, 6);
  assert.match(await movetext(page), /3\. Bb5 \(3\. Bc4 \{The Italian Game\} .* Bg4\) 3\.\.\. /);
});

test("a game starts with a rating, a style and clocks, takes premoves, and is lost on time", async (t) => {
  const page = await open(t);
  await press(page, "New game");
  await page.locator("#new-level").selectOption("3");
  await page.locator("#new-style").selectOption("Tal");
  await page.locator("#new-clock").selectOption("2+1");
  await press(page, "White");
  await shows(page, "player-bottom", "2:00");
  await shows(page, "personality", "Tal, as you chose");

  // With time stopped, the opponent stays in its pause while the premove is made.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await clickMove(page, "g2", "g3");
  await page.locator("#moves button").waitFor();
  await clickMove(page, "f1", "g2");
  assert.deepEqual([await marked(page, "premove"), await moves(page)], [["f1", "g2"], ["g3"]]);
  await page.clock.resume();
  await turnAfter(page, 4);
  assert.match(await movetext(page), /2\. Bg2 \{\[%clk 0:02:0[01]/);

  await shows(page, "source", /book|best move|better moves|slip/);
  await press(page, "Offer a draw");
  await shows(page, "status-detail", "declines");
  await page.clock.fastForward("02:05");
  await shows(page, "status-detail", "White ran out of time, 0-1");
  const { pgn, match } = await storedGame(page);
  assert.match(pgn, /TimeControl "120\+1"[^]*Termination "time forfeit"/);
  assert.deepEqual([match.level, match.style, match.clock.white], [3, "Tal", 0]);
});

test("an opponent that is a rook down shows it and takes a draw, and the game played from is kept", async (t) => {
  const page = await open(t);
  await load(page, '[White "Ann"]\n[Result "1-0"]\n[FEN "6k1/5pp1/7p/8/8/8/5PPP/R5K1 w - - 0 9"]\n9. h3 h5');
  await page.getByText("moves may be missing").first().waitFor();
  await press(page, "Latest move");
  await press(page, "Play from here");
  await press(page, "White");
  await turnAfter(page, 2);
  await shows(page, "player-bottom", "+5");
  await press(page, "Offer a draw");
  await shows(page, "status-detail", "Agreement, ½-½");
  const games = (await storedGames(page)).map(({ row }) => `${row.white} ${row.result}`);
  assert.deepEqual(games.sort(), ["Ann 1-0", "Player 1/2-1/2"]);
});
