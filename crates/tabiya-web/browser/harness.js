/**
 * Starts a host and Chromium for a file of tests, and acts on the page as a player does. With SITE,
 * the folder of a static site, the tests run against that; otherwise against `tabiya play`.
 */

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { text as readText } from "node:stream/consumers";
import { after, before, test as anyTest } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { root, startFileServer, startProgram } from "./hosts.js";

export const { SITE } = process.env;
export const KEY = "tabiya.play";
export const FIXTURE = readFileSync(resolve(root, "fixtures/play-v1.json"), "utf8");
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** A test of something that the transport has a part in, which runs against both. */
export const testBoth = anyTest;
/** Any other test runs against the server alone, unless EVERYTHING is set. */
export const test = SITE && !process.env.EVERYTHING ? () => {} : anyTest;

let host, browser;

function findBrowser() {
  // The whole browser takes twice the time to open a profile.
  const name = process.env.CHROMIUM ?? "chromium-headless-shell";
  const found = process.env.PATH.split(delimiter).map((dir) => resolve(dir, name)).find(existsSync);
  return found ?? assert.fail(`${name} is not on PATH; set CHROMIUM`);
}

before(async () => {
  host = await (SITE ? startFileServer(SITE) : startProgram());
  browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-quic", "--disable-gpu", "--disable-software-rasterizer"] });
});

after(async () => {
  host?.stop();
  await browser?.close();
});

/** Runs in each page before its own scripts. */
function preparePage({ origin, key, saved, seed }) {
  if (location.origin !== origin) return;
  // Playwright's `storageState` would open a page of its own for this, which costs as much as a short test.
  if (saved !== undefined && localStorage.getItem(key) === null) localStorage.setItem(key, saved);
  // The opponent's choices follow from the page's random numbers.
  let state = seed * 7919;
  Math.random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/**
 * A new profile, which holds `saved` if that is given. The test fails if a page throws, logs an error
 * other than those that `allowed` matches, or asks anything of another origin.
 */
export async function newProfile(t, { saved, seed = 1, allowed, url = host.url, ...options } = {}) {
  const { origin } = new URL(url);
  const context = await browser.newContext({
    viewport: { width: 1366, height: 850 },
    reducedMotion: "reduce",
    serviceWorkers: "block",
    baseURL: url,
    ...options,
  });
  await context.addInitScript(preparePage, { origin, key: KEY, saved, seed });
  const faults = [];
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (line) => line.type() !== "error" || allowed?.test(line.text()) || faults.push(line.text()));
  context.on("request", (sent) => new URL(sent.url()).origin === origin || faults.push(sent.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context;
}

/** The browser logs each request that the server refuses, which some tests bring about. */
export const REFUSALS = { allowed: /status of 422/ };

export const ready = (page) => page.locator("#main:not([aria-busy])").waitFor();

export async function openTab(context, address = "") {
  const page = await context.newPage();
  await page.goto(address);
  await ready(page);
  return page;
}

export const open = async (t, options) => openTab(await newProfile(t, options));

export async function reload(page) {
  await page.reload();
  await ready(page);
}

/** Calls one of the page's own functions for a route, and so goes through its transport. */
export const callApi = (page, name, ...parameters) =>
  page.evaluate(
    async ([route, values]) => (await import(new URL("engine/api.js", document.scripts[0].src)))[route](...values),
    [name, parameters],
  );

/** Puts these records into one of the page's databases, and returns all that it holds. */
export const stored = (page, databaseName, storeName, added = []) =>
  page.evaluate(async ([name, part, records]) => {
    const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    const database = await result(indexedDB.open(name));
    const store = database.transaction(part, "readwrite").objectStore(part);
    for (const record of records) store.put(record);
    const all = await result(store.getAll());
    database.close();
    return all;
  }, [databaseName, storeName, added]);

export const storedGames = (page, added) => stored(page, "tabiya", "games", added);

export const bookmark = (page) => page.evaluate(() => JSON.parse(sessionStorage.getItem("tabiya.tab")));

export async function storedGame(page) {
  const { id } = await bookmark(page);
  return (await storedGames(page)).find((game) => game.id === id);
}

/** What follows the tags in the stored game's PGN, on one line. */
export const movetext = async (page) => (await storedGame(page)).pgn.replace(/^\[.*\n/gm, "").replace(/\s+/g, " ").trim();

export async function downloaded(page, action) {
  const [file] = await Promise.all([page.waitForEvent("download"), action()]);
  return readText(await file.createReadStream());
}

export async function upload(page, buffer) {
  await press(page, "FEN and PGN");
  await page.locator("#import-file").setInputFiles({ name: "a.pgn", mimeType: "text/plain", buffer });
}

export async function type(page, move) {
  await page.locator("#entry-play:not([aria-disabled])").waitFor();
  await page.getByLabel("Type a move").fill(move);
  await page.keyboard.press("Enter");
}

export const visit = (page, hasText) => page.locator("#moves button", { hasText }).first().click();

/** The fixture's text, after `change` has had its way with the state. */
export function savedWith(change) {
  const state = JSON.parse(FIXTURE);
  change(state);
  return JSON.stringify(state);
}

export const savedText = (page) => page.evaluate((key) => localStorage.getItem(key), KEY);
export const savedState = async (page) => JSON.parse(await savedText(page));
export const square = (page, name) => page.locator(`#board [data-square=${name}]`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const moves = (page) => page.locator("#moves .row button").allTextContents();
export const shows = (page, id, hasText) => page.locator(`#${id}`, { hasText }).waitFor();

/** Waits until play has come this many plies and the player can move. */
export async function turnAfter(page, plies) {
  await page.waitForFunction(
    (count) =>
      document.querySelectorAll("#moves .row button:not(.taken-back)").length === count &&
      /Your move/.test(document.getElementById("status").textContent) &&
      document.querySelector(".movable"),
    plies,
  );
}

export async function clickMove(page, from, to) {
  await page.locator(`#board [data-square=${from}].movable`).click();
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

/** Gives a file to the dialog "Prepare", as games to `explore` or as a `repertoire`. */
export async function prepareWith(page, use, name, buffer) {
  await press(page, "Prepare");
  await page.locator("#prepare[open]").waitFor();
  await page.locator(`#${use}-file`).setInputFiles({ name, mimeType: "text/plain", buffer });
}

/** Checks the rules of accessibility, and that the page needs no sideways scrolling. */
export async function audit(page, part = "html") {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  // Describing what passes, and sending it here, takes longer than checking.
  const options = { preload: false, resultTypes: ["violations"] };
  const violations = await page.evaluate(async (given) => (await window.axe.run(...given)).violations, [part, options]);
  assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), []);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= page.viewportSize().width);
}
