/** What only the static site does. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { FIXTURE, SITE, moves, newProfile, open, openTab, press, ready, reload, shows, turnAfter, type } from "./harness.js";
import { program, root, startFileServer } from "./hosts.js";

const options = { skip: !SITE };

test("the site is 4 MB or less when compressed", options, (t) => {
  const files = readdirSync(SITE, { recursive: true }).filter((name) => name.includes("."));
  const bytes = files.reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
  t.diagnostic(`${bytes} bytes in ${files.length} files`);
  assert.ok(bytes <= 4_000_000);
});

test("`bench` counts the same nodes in WebAssembly as in augur", options, async (t) => {
  const depth = Number(process.env.BENCH_DEPTH ?? 9);
  const fens = readFileSync(join(root, "crates/tabiya-engine/src/tools/bench.fen"), "utf8");
  const { nodes, milliseconds } = await (await open(t)).evaluate(async ([text, plies]) => {
    const script = document.scripts[0].src;
    const { instantiate, write } = await import(new URL("engine/instance.js", script));
    const bytes = await (await fetch(new URL("../tabiya.wasm", script))).arrayBuffer();
    const instance = await instantiate(await WebAssembly.compile(bytes));
    const run = () => {
      write(instance, new TextEncoder().encode(text));
      const start = performance.now();
      // The table has the 8 MB that an engine's `bench` uses.
      return { nodes: Number(instance.bench(plies, 8)), milliseconds: performance.now() - start };
    };
    // The browser optimises the module during the first run.
    run();
    return run();
  }, [fens, depth]);
  const native = execFileSync(join(dirname(program), "augur"), [`bench ${depth}`], { encoding: "utf8" }).trim().split("\n").at(-1);
  t.diagnostic(`WebAssembly: ${nodes} nodes ${Math.round((1000 * nodes) / milliseconds)} nps; augur: ${native}`);
  assert.equal(nodes, parseInt(native));
});

test("the board shows before the engine has arrived", options, async (t) => {
  const page = await (await newProfile(t)).newPage();
  const held = new Promise((resolve) => void page.route("**/*.wasm", resolve));
  await page.goto("");
  await page.getByRole("gridcell", { name: "e1, white king" }).waitFor();
  await shows(page, "status", "Loading the engine");
  await (await held).continue();
  await turnAfter(page, 0);
});

test("a new release takes over with the state kept, and then plays and reviews without a network", options, async (t) => {
  const scratch = mkdtempSync(join(tmpdir(), "tabiya-"));
  t.after(() => rmSync(scratch, { recursive: true }));
  const folder = join(scratch, "site");
  cpSync(SITE, folder, { recursive: true });
  const host = await startFileServer(folder);
  t.after(host.stop);
  const page = await openTab(await newProfile(t, { url: host.url, saved: FIXTURE, serviceWorkers: "allow" }));
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const devtools = await page.context().newCDPSession(page);
  const { errors, data } = await devtools.send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data).display], [[], "standalone"]);
  // Only a whole browser has a verdict on this; the headless shell always gives none.
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);

  // An empty custom section makes another module that does the same.
  const release = () => readdirSync(folder).find((name) => name.startsWith("release-"));
  const [old, module] = [release(), join(scratch, "next.wasm")];
  writeFileSync(module, Buffer.concat([readFileSync(join(folder, old, "tabiya.wasm")), Buffer.from([0, 1, 0])]));
  execFileSync(join(root, ".ci/site"), [folder], { env: { ...process.env, TABIYA_WASM: module } });
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await Promise.all([page.waitForEvent("load"), press(page, "Use it now")]);
  await ready(page);
  assert.notEqual(release(), old);
  assert.ok((await page.evaluate(() => document.scripts[0].src)).includes(release()));
  assert.equal((await page.evaluate(() => caches.keys())).length, 1);

  host.stop();
  await reload(page);
  assert.equal((await moves(page)).length, 12);
  await type(page, "h3");
  await turnAfter(page, 14);
  await press(page, "Resign");
  await page.locator("#resignation [value=resign]").click();
  await page.locator("#graph").waitFor();
});
