import assert from "node:assert/strict";
import { test } from "node:test";
import {
  FIXTURE, KEY, clickMove, moves, open, press, savedState, savedText, savedWith, shows, turnAfter,
} from "./harness.js";

test("a state of version 1 keeps its meaning", async (t) => {
  const page = await open(t, { saved: FIXTURE });
  await turnAfter(page, 12);
  assert.deepEqual((await moves(page)).slice(-2), ["O-O", "Bg4"]);
  await shows(page, "arms", /Easier14 moves.*Keep22 moves.*Harder34 moves/);
  await shows(page, "source", /6… Bg4 was drawn .* level 6/);
  await page.locator("#moves button", { hasText: "Bc4" }).click();
  await shows(page, "comment", "The Italian Game");
  assert.deepEqual(await savedState(page), JSON.parse(FIXTURE));

  await press(page, "Go to level 6");
  await shows(page, "arms", /Easier22 moves.*Keep34 moves.*Harder0 moves/);
});

const UNUSABLE = {
  "not valid JSON": FIXTURE.slice(0, 200),
  "newer Tabiya": savedWith((state) => (state.version = 2)),
  "game.player is damaged": savedWith((state) => (state.game.player = "green")),
  "ply 13": savedWith((state) => state.game.moves.push("a1a8")),
  "level 99": savedWith((state) => (state.level = 99)),
  "version 3": savedWith((state) => (state.bandit.version = 3)),
};

for (const [cause, saved] of Object.entries(UNUSABLE)) {
  test(`unusable state is reported and never lost: ${cause}`, async (t) => {
    const page = await open(t, { saved });
    await shows(page, "notices", cause);
    await clickMove(page, "e2", "e4");
    await turnAfter(page, 2);
    assert.equal(await savedText(page), saved);

    await press(page, "Set it aside");
    const stored = await page.evaluate(() => Object.entries(localStorage));
    assert.equal(stored.find(([key]) => key.startsWith(`${KEY}.kept.`))[1], saved);
    assert.equal((await savedState(page)).game.moves.length, 2);
  });
}

test("a second tab takes the game over", async (t) => {
  const first = await open(t, { saved: FIXTURE });
  const second = await first.context().newPage();
  await second.goto(first.url());
  await clickMove(second, "h2", "h3");
  await turnAfter(second, 14);
  await press(first, "Continue here");
  await turnAfter(first, 14);
  assert.deepEqual(await moves(first), await moves(second));
});
