import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE, clickMove, load, moves, open, press, savedState, savedWith, shows, square, turnAfter,
} from "./harness.js";

const marked = (page, mark) =>
  page.locator(`.square.${mark}`).evaluateAll((cells) => cells.map((cell) => cell.dataset.square).sort());

async function drag(page, from, to) {
  await page.locator(`[data-square=${from}].movable`).hover();
  await page.mouse.down();
  await square(page, to).hover();
  await page.mouse.up();
}

test("a game is played to its end, reviewed, and kept with the bandit across a reload", async (t) => {
  const saved = savedWith((state) => {
    Object.assign(state.game, { moves: [], comments: {}, sources: {} });
    Object.assign(state, { level: 1, bandit: null });
  });
  const page = await open(t, { saved });
  const isOver = page.locator("#review");
  // A strong level chooses the player's moves, which are then clicked on the board.
  for (;;) {
    await page.locator(".movable").or(isOver).filter({ visible: true }).first().waitFor();
    if (await isOver.isVisible()) break;
    const data = { game: (await savedState(page)).game, level: 14, seed: 0 };
    const { ply } = await (await page.request.post(`${page.url()}api/reply`, { data })).json();
    await clickMove(page, ply.from, ply.to);
    if (ply.promotion) await page.locator(`#promotion [value=${ply.promotion}]`).click();
    await page.locator("#moves button").nth(data.game.moves.length).waitFor();
  }
  await shows(page, "status", "White wins");
  await shows(page, "announcements", "White wins. Checkmate");
  assert.equal((await marked(page, "in-check")).length, 1);

  await page.locator("#mistakes button").first().click();
  assert.equal(await page.locator("#arrows path").count(), 2);
  assert.equal(await page.locator("#graph circle").count(), await page.locator("#mistakes li").count());

  const [state, list] = [await savedState(page), await moves(page)];
  const arms = await page.locator("#arms").textContent();
  assert.ok(state.bandit.arms.filter(({ pulls }) => pulls > 0).length >= 2, arms);
  await page.reload();
  await page.locator("#graph").waitFor();
  assert.deepEqual([await savedState(page), await moves(page)], [state, list]);
  assert.equal(await page.locator("#arms").textContent(), arms);
});

test("moves are dragged, keyed and typed, and illegal ones are not played", async (t) => {
  const page = await open(t);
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
  assert.deepEqual([await marked(page, "last"), await marked(page, "movable")], [["f1", "g2"], []]);
});

test("a pawn promotes to the piece chosen, by touch too", async (t) => {
  const page = await open(t, PHONE);
  await load(page, "8/P6p/7k/8/8/8/7P/K7 w - - 0 50");
  for (const choice of ["Cancel", "Knight"]) {
    assert.deepEqual(await moves(page), []);
    await square(page, "a7").tap();
    await square(page, "a8").tap();
    await press(page, choice);
  }
  await turnAfter(page, 2);
  assert.equal((await moves(page))[0], "a8=N");
  assert.equal(await square(page, "a8").getAttribute("aria-label"), "a8, white knight");
});

test("Black can be played, with hint, undo and resignation", async (t) => {
  const page = await open(t);
  await press(page, "New game");
  await press(page, "Black");
  await turnAfter(page, 1);
  assert.equal(await page.locator(".square").first().getAttribute("data-square"), "h1");
  await shows(page, "source", "opening book");

  await press(page, "Hint");
  await shows(page, "status-detail", "Hint: ");
  assert.equal(await page.locator("#arrows .better").count(), 1);
  await clickMove(page, "g8", "f6");
  await turnAfter(page, 3);
  await press(page, "Undo");
  await turnAfter(page, 1);

  await press(page, "Resign");
  await page.locator("#resignation [value=resign]").click();
  await shows(page, "status-detail", "Resignation, 1-0");
  await press(page, "Undo");
  await turnAfter(page, 1);
});

test("the bandit changes the level by itself, but learns nothing from a helped move", async (t) => {
  const automatic = (assisted) =>
    savedWith((state) => {
      state.coaching = "automatic";
      state.game.assisted = assisted;
    });
  for (const [assisted, level] of [[true, 5], [false, 6]]) {
    const page = await open(t, { saved: automatic(assisted) });
    await clickMove(page, "h2", "h3");
    await turnAfter(page, 14);
    await shows(page, "level-name", `Level ${level}:`);
  }
});

test("play goes on once a silent server is back", async (t) => {
  const page = await open(t);
  await page.route("**/api/reply", (route) => route.abort(), { times: 1 });
  await clickMove(page, "e2", "e4");
  await shows(page, "notices", "does not answer");
  await press(page, "Try again");
  await turnAfter(page, 2);
});
