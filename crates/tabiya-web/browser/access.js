import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { FIXTURE, PHONE, load, open, press, shows } from "./harness.js";

async function audit(page) {
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), []);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= page.viewportSize().width);
}

for (const [name, options] of Object.entries({
  "light desktop": { colorScheme: "light" },
  "dark phone": { colorScheme: "dark", ...PHONE },
})) {
  test(`a ${name} passes the accessibility audit and needs no sideways scrolling`, async (t) => {
    const page = await open(t, { saved: FIXTURE, ...options });
    await page.evaluate(axe.source);
    await shows(page, "personality", /^[A-Z][\w-]+\. Black's position calls for (?!undefined)/);
    await audit(page);

    await load(page, `[White "${"Long name ".repeat(20)}"]\n1. f3 e5 2. g4 Qh4# {Oh} 0-1`);
    await shows(page, "mistakes", "g4??");
    await audit(page);
    await press(page, "FEN and PGN");
    await audit(page);
  });
}

test("the theme and a hidden evaluation outlast a reload", async (t) => {
  const page = await open(t, { colorScheme: "light" });
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await press(page, "Settings");
  await page.getByLabel("Theme").selectOption("dark");
  await page.getByLabel("Show the evaluation").uncheck();
  await page.reload();
  await shows(page, "status", "Your move");
  assert.notEqual(await paper(), light);
  assert.equal(await page.locator("#gauge").isVisible(), false);
});
