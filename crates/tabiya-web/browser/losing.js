/** Random use of the page, after each step of which every earlier move must still be stored. */

import assert from "node:assert/strict";
import { bookmark, callApi, load, newProfile, openTab, press, reload, storedGame, storedGames, test, type } from "./harness.js";

const STEPS = Number(process.env.STEPS ?? 50);
const SEEDS = (process.env.SEEDS ?? "1").split(",").map(Number);

function generator(seed) {
  let state = seed * 7919;
  return (items) => items[(state = (state * 48_271) % 2_147_483_647) % items.length];
}

/** Each stored move, as its game's id and the moves up to it, with the moves to the place shown. */
async function survey(page, known) {
  const [games, { id, path }] = [await storedGames(page), await bookmark(page)];
  const lines = new Set();
  let shown;
  for (const game of games) {
    if (!known.has(game.pgn)) known.set(game.pgn, (await callApi(page, "edit", game.pgn)).nodes);
    const nodes = known.get(game.pgn);
    const names = [];
    for (const node of nodes) names.push(node.uci ? `${names[node.parent]} ${node.uci}` : game.id);
    // A game that was only set out has no move of the user's yet.
    if (!game.isDraft) for (const name of names.slice(1)) lines.add(name);
    const child = (parent, rank) => [...nodes.keys()].filter((index) => nodes[index].parent === parent)[rank];
    if (game.id === id) shown = names[path.reduce(child, 0)];
  }
  return { lines, shown };
}

for (const seed of SEEDS) {
  test(`no move is lost in ${STEPS} random steps from seed ${seed}`, async (t) => {
    const [context, pick, known] = [await newProfile(t, { seed }), generator(seed), new Map()];
    const page = await openTab(context);
    const settle = () => page.locator("#entry-play:not([aria-disabled])").waitFor();
    /** Acts, and waits until the page has announced the result and the player can move. */
    const announced = async (action, hasText = /\./) => {
      await page.locator("#announcements").evaluate((log) => log.replaceChildren());
      await action();
      await page.locator("#announcements p", { hasText, hasNotText: /review|[lL]evel|rating|play like/ }).first().waitFor();
      await settle();
      return true;
    };
    const tryPress = async (id, then) => {
      const button = page.locator(`#${id}:not([aria-disabled]):visible`);
      return (await button.count()) > 0 && announced(() => button.click().then(then));
    };
    const choose = (side) => async () => (await page.locator("#new-game[open]").count()) && press(page, side);
    const move = async ({ shown }) => {
      const { nodes, at } = await callApi(page, "edit", (await storedGame(page)).pgn, (await bookmark(page)).path);
      const ply = pick((await callApi(page, "view", { start: nodes[at].fen, moves: [] })).legal);
      if (!ply) return {};
      await announced(() => type(page, ply.san), ply.spoken);
      return { added: `${shown} ${ply.uci}` };
    };
    const wander = async () => void (await pick(await page.locator("#moves button").all())?.click());
    const replay = async () => {
      for (const id of ["return", "take-back"]) await tryPress(id);
      return move(await survey(page, known));
    };
    const steps = {
      move, second: move, third: move, fourth: move, wander, again: wander, replay, once: replay,
      promote: () => tryPress(pick(["promote", "main-line"])),
      takeBack: () => tryPress(pick(["take-back", "return", "swap"])),
      resume: () => tryPress("resume", choose(pick(["White", "Black"]))),
      resign: () => tryPress("resign", () => page.locator("#resignation [value=resign]").click()),
      remove: async ({ shown }) => (await tryPress("remove")) && { deleted: shown },
      undo: async () => (await tryPress("remove")) && tryPress("undo"),
      load: () => load(page, pick(["1. d4 d5 (1... Nf6 2. c4) 2. c4 *", "1. e4 c5 2. Nf3 1-0"])),
      reload: () => reload(page),
      newGame: () => tryPress("open-new", choose(pick(["White", "Black"]))),
      reopen: async () => {
        await press(page, "History");
        await page.locator("#history[open]").waitFor();
        await (pick(await page.locator("#history .game").all())?.click() ?? press(page, "Close"));
        await page.locator("#history").waitFor({ state: "hidden" });
      },
    };

    const taken = [];
    let before = await survey(page, known);
    while (taken.length < STEPS) {
      taken.push(pick(Object.keys(steps)));
      const { added, deleted } = (await steps[taken.at(-1)](before)) || {};
      await settle();
      const after = await survey(page, known);
      const expected = [...before.lines, ...(added ? [added] : [])].filter((line) => !line.startsWith(deleted ?? "-"));
      assert.deepEqual(expected.filter((line) => !after.lines.has(line)), [], taken.join());
      before = after;
    }
    assert.ok(before.lines.size > 0);
    t.diagnostic(`${before.lines.size} moves kept`);
  });
}
