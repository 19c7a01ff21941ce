import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { FIXTURE, clickMove, load, moves, open, paste, press, savedState, shows, turnAfter } from "./harness.js";

const MARKUP = "<img id=intruder src=x onerror=alert(1)><b id=intruder>&amp;";

test("markup in a PGN stays text wherever it is shown", async (t) => {
  const page = await open(t);
  const assertText = async (id) => {
    await shows(page, id, MARKUP);
    assert.equal(await page.locator("#intruder").count(), 0);
  };
  const game = `[White "${MARKUP}"]\n[Black "${MARKUP}"]\n1. f3 e5 2. g4 Qh4# {${MARKUP}} 0-1\n\n`;
  await paste(page, `${game}[White "?"]\n[Variant "${MARKUP}"]\n1. e4 *`);
  await assertText("import-games button");
  await assertText("import-games .error");
  await page.locator("#import-games button").click();
  for (const id of ["player-top", "player-bottom", "comment"]) await assertText(id);

  await page.reload();
  await assertText("comment");
  await page.locator("#graph").waitFor();
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Save annotated PGN")]);
  assert.ok((await text(await file.createReadStream())).includes(`[White "${MARKUP}"]`));
});

test("a game goes out and comes back, and bad text changes nothing", async (t) => {
  const page = await open(t, { saved: FIXTURE });
  const list = await moves(page);
  await paste(page, "1. e4 e5 2. Ke3");
  await shows(page, "transfer-message", /line 1.*Ke3/);
  assert.deepEqual(await savedState(page), JSON.parse(FIXTURE));

  const fen = "r2qk2r/ppp2ppp/2np1n2/2b1p3/2B1P1b1/2PP1N2/PP3PPP/RNBQ1RK1 w kq - 2 7";
  assert.equal(await page.getByLabel("This position").inputValue(), fen);
  await page.waitForFunction(() => document.getElementById("pgn-out").value);
  const pgn = await page.locator("#pgn-out").inputValue();
  assert.match(pgn, /\[Black "Tabiya, level 5"\][^]*Bc4 \{The Italian Game\}/);
  await press(page, "Close");

  await load(page, fen);
  assert.deepEqual(await moves(page), []);
  await press(page, "FEN and PGN");
  const buffer = Buffer.from(`\ufeff${pgn}`, "utf16le");
  await page.locator("#import-file").setInputFiles({ name: "a.pgn", mimeType: "text/plain", buffer });
  await shows(page, "moves", "Bg4");
  assert.deepEqual(await moves(page), list);
});

test("a resigned game can be played on, and then has other players", async (t) => {
  const page = await open(t);
  await load(page, '[White "Ann"]\n[Black "Bo"]\n[Result "1-0"]\n1. e4 e5 2. Nf3');
  await page.getByText("moves may be missing").first().waitFor();
  await press(page, "Play on from here");
  await clickMove(page, "b8", "c6");
  await turnAfter(page, 5);
  assert.ok((await savedState(page)).game.tags.every(([, value]) => value !== "Ann"));
});
