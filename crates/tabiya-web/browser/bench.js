/**
 * Runs `bench` in the WebAssembly module, and in an engine if one is named, whose count must be the same.
 *
 * Usage: node bench.js MODULE DEPTH [ENGINE]
 */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { instantiate, write } from "../page/script/engine/instance.js";
import { root } from "./hosts.js";

/** The table that an engine's `bench` uses. */
const MEGABYTES = 8;

const [module, depth, engine] = process.argv.slice(2);
const instance = await instantiate(await WebAssembly.compile(readFileSync(module)));
write(instance, readFileSync(resolve(root, "crates/tabiya-engine/src/tools/bench.fen")));
const start = performance.now();
const nodes = Number(instance.bench(Number(depth), MEGABYTES));
console.log(`WebAssembly: ${nodes} nodes ${Math.round((1000 * nodes) / (performance.now() - start))} nps`);
assert.ok(nodes > 0);
if (engine) {
  const native = execFileSync(engine, [`bench ${depth}`], { encoding: "utf8" }).trim().split("\n").at(-1);
  console.log(`Native: ${native}`);
  assert.equal(nodes, parseInt(native));
}
