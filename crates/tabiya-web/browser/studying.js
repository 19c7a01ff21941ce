import assert from "node:assert/strict";
import {
  clickMove, load, moves, movetext, open, press, reload, shows, square, storedGame, test, testBoth, type, visit,
} from "./harness.js";

/** Acts, and waits until the stored game reads so. */
async function leadsTo(page, action, expected) {
  await action();
  for (let tries = 0; tries < 300 && (await movetext(page)) !== expected; tries += 1) await page.waitForTimeout(50);
  assert.equal(await movetext(page), expected);
}

test("variations are added, promoted and deleted, with undo", async (t) => {
  const page = await open(t);
  await load(page, "1. e4 e5 (1... e6) 2. Nf3 1-0");
  await visit(page, "e4");
  await leadsTo(page, () => clickMove(page, "c7", "c5"), "1. e4 e5 (1... e6) (1... c5) 2. Nf3 1-0");
  await leadsTo(page, () => press(page, "Promote"), "1. e4 e5 (1... c5) (1... e6) 2. Nf3 1-0");
  await leadsTo(page, () => press(page, "Main line"), "1. e4 c5 (1... e5 2. Nf3) (1... e6) 1-0");
  await page.keyboard.press("Shift+ArrowDown");
  await leadsTo(page, () => press(page, "Delete"), "1. e4 c5 (1... e6) 1-0");
  await leadsTo(page, () => press(page, "Undo"), "1. e4 c5 (1... e5 2. Nf3) (1... e6) 1-0");
  await leadsTo(page, () => page.keyboard.press("Control+z"), "1. e4 e5 (1... c5) (1... e6) 2. Nf3 1-0");
  await visit(page, "Nf3");
  await leadsTo(page, () => type(page, "d6"), "1. e4 e5 (1... c5) (1... e6) 2. Nf3 (2. Nf3 d6) 1-0");
});

test("comments, glyphs, clocks, arrows and tags are edited and outlast a reload", async (t) => {
  const page = await open(t);
  await load(page, "1. e4 {[%csl Re4] Old} e5 *");
  await visit(page, "e4");
  assert.equal(await page.getByLabel("Comment", { exact: true }).inputValue(), "Old");
  await page.getByLabel("Comment", { exact: true }).fill("Best by test");
  await page.getByText("Glyphs and clock").click();
  await press(page, "!?, interesting move");
  await page.getByLabel("Time left").fill("4:05");
  await square(page, "g1").hover();
  await page.mouse.down({ button: "right" });
  await square(page, "f3").hover();
  await page.mouse.up({ button: "right" });
  await press(page, "Tags");
  await page.getByLabel("Name of a new tag").fill("White");
  await page.getByLabel("Value of the new tag").fill("Ann");
  await press(page, "Add the tag");
  await shows(page, "player-bottom", /Ann.*4:05/);

  await reload(page);
  assert.equal(await movetext(page), "1. e4 $5 {[%clk 0:04:05] [%csl Re4] [%cal Gg1f3] Best by test} 1... e5 *");
  await shows(page, "moves", "e4!?Best by test");
  assert.equal(await page.locator(".arrows > *").count(), 2);
});

testBoth("analysis moves both sides, deepens, and plays a line out", async (t) => {
  const page = await open(t);
  await press(page, "New game");
  await press(page, "Analysis board");
  await shows(page, "status", "The start");
  const depth = async () => Number((await page.locator("#engine-depth", { hasText: "Depth" }).textContent()).match(/\d+/));
  const first = await depth();
  while ((await depth()) === first) await page.waitForTimeout(50);
  assert.ok((await depth()) > first);
  assert.deepEqual([await page.locator("#lines li").count(), await page.locator(".arrows path").count()], [3, 3]);

  for (const move of ["f2f3", "e7e5", "g2g4"]) await clickMove(page, move.slice(0, 2), move.slice(2));
  await page.locator("#lines .score", { hasText: "#−1" }).click();
  await shows(page, "status", "Black wins");
  assert.match((await moves(page)).join(), /^f3\S*,e5,g4\S*,Qh4#$/);
});

testBoth("a mistake is retried, and any good move is accepted", async (t) => {
  const page = await open(t);
  await load(page, "1. e4 e5 2. Ba6 {Mine} bxa6 0-1");
  await page.locator("#graph").waitFor();
  const { pgn, review } = await storedGame(page);
  await press(page, "Retry White's");
  await shows(page, "status-detail", "Mistake 1 of 1. The game had 2. Ba6");
  for (const move of ["Ba6", "Ke2"]) {
    await type(page, move);
    await shows(page, "status", `Not ${move}`);
  }
  const good = review.mistakes[0].better.san === "Nf3" ? "Nc3" : "Nf3";
  await type(page, good);
  await shows(page, "status", `${good} is a good move`);
  await press(page, "Next");
  assert.equal((await storedGame(page)).pgn, pgn);
});
