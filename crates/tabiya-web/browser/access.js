import assert from "node:assert/strict";
import { FIXTURE, PHONE, audit, load, open, paste, press, reload, shows, test, visit } from "./harness.js";

for (const [name, options] of Object.entries({
  "light desktop": { colorScheme: "light" },
  "dark phone": { colorScheme: "dark", ...PHONE },
  "phone on its side": { ...PHONE, viewport: { width: 740, height: 360 } },
})) {
  test(`a ${name} passes the accessibility audit and needs no sideways scrolling`, async (t) => {
    const page = await open(t, { saved: FIXTURE, ...options });
    await shows(page, "personality", "Human. It moves like a person");
    await page.getByText("Details").click();
    await shows(page, "advice", "closer games");
    await audit(page);
    const [board, { height }] = [await page.locator("#board").boundingBox(), page.viewportSize()];
    assert.ok(board.y + board.height <= height, "the whole board is in view");

    await load(page, `[White "${"Long name ".repeat(20)}"]\n1. f3 (1. e4 e5 (1... c5)) e5 2. g4 Qh4# {Oh [%clk 0:01:00]} 0-1`);
    await shows(page, "mistakes", "g4??");
    await visit(page, "e4");
    await page.getByText("Glyphs and clock").click();
    await page.getByRole("switch").check();
    await page.locator("#lines li").first().waitFor();
    await audit(page);
    await press(page, "Retry White's");
    await audit(page);
    await press(page, "Stop");
    await page.getByRole("switch").uncheck();
    if (name === "phone on its side") return;

    for (const steps of [["FEN and PGN"], ["History"], ["Tags"], ["Settings"], ["New game"], ["New game", "Set up a position"]]) {
      for (const step of steps) await press(page, step);
      await page.locator("dialog[open]").waitFor();
      await audit(page, "dialog[open]");
      await press(page, "Close");
    }
    await paste(page, '[White "A"]\n1. e4 *\n[White "B"]\n1. e5 *');
    await shows(page, "file-count", "2 games");
    await audit(page, "dialog[open]");
  });
}

test("the theme and a hidden evaluation outlast a reload", async (t) => {
  const page = await open(t, { colorScheme: "light" });
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await press(page, "Settings");
  await page.getByLabel("Theme").selectOption("dark");
  await page.getByLabel("Show the evaluation").uncheck();
  await reload(page);
  await shows(page, "status", "Your move");
  assert.notEqual(await paper(), light);
  assert.equal(await page.locator("#gauge").isVisible(), false);
});
