import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import {
  FIXTURE, REFUSALS, downloaded, load, moves, newProfile, open, openTab, paste, press, reload, shows, storedGame, test, testBoth,
  upload,
} from "./harness.js";
import { program, root } from "./hosts.js";

const MARKUP = "<img id=intruder src=x onerror=alert(1)><b id=intruder>&amp;";

test("markup in a PGN stays text wherever it is shown", async (t) => {
  const page = await open(t);
  const assertText = async (id) => {
    await shows(page, id, MARKUP);
    assert.equal(await page.locator("#intruder").count(), 0);
  };
  const game = `[White "${MARKUP}"]\n[Black "${MARKUP}"]\n1. f3 e5 2. g4 Qh4# {${MARKUP}} 0-1\n\n`;
  await paste(page, `${game}[White "?"]\n[Variant "${MARKUP}"]\n1. e4 *`);
  await assertText("file-rows button");
  await assertText("file-rows .error");
  await page.locator("#file-rows button").click();
  for (const id of ["player-top", "player-bottom", "moves"]) await assertText(id);

  await reload(page);
  await assertText("moves");
  await page.locator("#graph").waitFor();
  await press(page, "Add to the game");
  await shows(page, "moves", "was better");
  await press(page, "History");
  await assertText("history-rows");
  assert.ok((await downloaded(page, () => press(page, "Save all as PGN"))).includes(`[White "${MARKUP}"]`));
});

testBoth("a game goes out and comes back, and bad text changes nothing", async (t) => {
  const page = await open(t, { saved: FIXTURE, ...REFUSALS });
  const [list, game] = [await moves(page), await storedGame(page)];
  await paste(page, "1. e4 e5 2. Ke3");
  await shows(page, "transfer-message", /line 1.*Ke3/);
  assert.deepEqual(await storedGame(page), game);

  const fen = "r2qk2r/ppp2ppp/2np1n2/2b1p3/2B1P1b1/2PP1N2/PP3PPP/RNBQ1RK1 w kq - 2 7";
  assert.equal(await page.getByLabel("This position").inputValue(), fen);
  await page.waitForFunction(() => document.getElementById("pgn-out").value);
  const pgn = await page.locator("#pgn-out").inputValue();
  assert.match(pgn, /\[Black "Tabiya, level 5"\][^]*Bc4 \{The Italian Game\}/);
  await press(page, "Close");

  await load(page, fen);
  assert.deepEqual(await moves(page), []);
  await upload(page, Buffer.from(`\ufeff${pgn}`, "utf16le"));
  await shows(page, "moves", "Bg4");
  assert.deepEqual(await moves(page), list);
});

test("a position is set up on the board and shared as a link", async (t) => {
  const page = await open(t, REFUSALS);
  await press(page, "New game");
  await press(page, "Set up a position");
  await press(page, "Empty board");
  for (const [piece, at] of [["white king", "a1"], ["white king", "e1"], ["white rook", "h1"], ["black king", "e8"]]) {
    await press(page, "Analyse");
    await shows(page, "editor-message", /no legal position.*king/);
    await press(page, piece);
    await page.locator(`#editor-board [data-square=${at}]`).click();
  }
  await page.getByLabel("White O-O", { exact: true }).check();
  await press(page, "Analyse");
  await page.locator("#lines li").first().waitFor();
  await press(page, "FEN and PGN");
  const link = await page.getByLabel("A link to it").inputValue();
  await page.close();

  const other = await openTab(await newProfile(t, REFUSALS), link);
  await other.locator("#lines li").first().waitFor();
  assert.equal((await storedGame(other)).fen, "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
  await other.goto("#fen=8/8");
  await shows(other, "notices", "link's position cannot be opened");
});

const { TABIYA_DATA } = process.env;

// The routes' own tests take every game of these files the same way, but for the download.
test("the last game of each annotated file is saved as `tabiya pgn` writes it", { skip: !TABIYA_DATA }, async (t) => {
  const annotated = resolve(root, TABIYA_DATA, "pgn/annotated");
  const page = await open(t);
  for (const file of readdirSync(annotated).map((name) => resolve(annotated, name))) {
    const games = execFileSync(program, ["pgn", file, "--to", "pgn"], { encoding: "utf8" }).split(/^(?=\[Event )/m);
    await upload(page, readFileSync(file));
    if (games.length > 1) await page.locator("#file .game").nth(games.length - 1).click();
    await page.locator("dialog[open]").waitFor({ state: "detached" });
    await press(page, "FEN and PGN");
    assert.equal(await downloaded(page, () => press(page, "Save PGN")), games.at(-1));
    await press(page, "Close");
  }
});
