/** Starts the server and Chromium for a file of tests, and acts on the page as a player does. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { chromium } from "playwright-core";

const root = resolve(import.meta.dirname, "../../..");
export const KEY = "tabiya.play";
export const FIXTURE = readFileSync(resolve(root, "fixtures/play-v1.json"), "utf8");
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

let server, browser, url;

function findBrowser() {
  const name = process.env.CHROMIUM ?? "chromium";
  const found = process.env.PATH.split(delimiter).map((dir) => resolve(dir, name)).find(existsSync);
  return found ?? assert.fail(`${name} is not on PATH; set CHROMIUM`);
}

before(async () => {
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  const binary = process.env.TABIYA ?? resolve(target, "debug/tabiya");
  server = spawn(binary, ["play", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  await once(server, "spawn");
  [url] = await once(createInterface(server.stdout), "line");
  browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-quic"] });
});

after(async () => {
  server?.kill();
  await browser?.close();
});

/**
 * Opens the page in a new profile, which holds `saved` if that is given. The test fails if the page
 * throws, breaks its Content-Security-Policy or asks anything of another origin.
 */
export async function open(t, { saved, ...options } = {}) {
  const { origin } = new URL(url);
  const localStorage = saved === undefined ? [] : [{ name: KEY, value: saved }];
  const context = await browser.newContext({
    viewport: { width: 1366, height: 850 },
    reducedMotion: "reduce",
    storageState: { cookies: [], origins: [{ origin, localStorage }] },
    ...options,
  });
  const faults = [];
  context.setDefaultTimeout(60_000);
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (line) => /Security Policy/.test(line.text()) && faults.push(line.text()));
  context.on("request", (sent) => new URL(sent.url()).origin === origin || faults.push(sent.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  await page.locator("#board").waitFor();
  return page;
}

/** The fixture's text, after `change` has had its way with the state. */
export function savedWith(change) {
  const state = JSON.parse(FIXTURE);
  change(state);
  return JSON.stringify(state);
}

export const savedText = (page) => page.evaluate((key) => localStorage.getItem(key), KEY);
export const savedState = async (page) => JSON.parse(await savedText(page));
export const square = (page, name) => page.locator(`[data-square=${name}]`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const moves = (page) => page.locator("#moves button").allTextContents();
export const shows = (page, id, hasText) => page.locator(`#${id}`, { hasText }).waitFor();

/** Waits until the game has this many plies and the player can move. */
export async function turnAfter(page, plies) {
  await page.waitForFunction(
    (count) =>
      document.querySelectorAll("#moves button").length === count &&
      document.querySelector(".movable"),
    plies,
  );
}

export async function clickMove(page, from, to) {
  await page.locator(`[data-square=${from}].movable`).click();
  await square(page, to).click();
}

export async function paste(page, text) {
  await press(page, "FEN and PGN");
  await page.getByLabel("Load a position or a game").fill(text);
  await press(page, "Load");
}

export async function load(page, text) {
  await paste(page, text);
  await page.locator("#transfer").waitFor({ state: "hidden" });
}
