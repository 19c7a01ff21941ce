/** The format of the saved state. Whether its moves are legal is for the server to say. */

/** @import { Color, Game, GameRecord, Saved } from "./types.js" */
/** @typedef {(value: any) => boolean} Check */

const FORMAT = "tabiya-play";
const VERSION = 1;

/** @type {Check} */
const isText = (value) => typeof value === "string";
/** @type {Check} */
const isFlag = (value) => typeof value === "boolean";
/** @type {Check} */
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
/** @type {Check} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @type {(...choices: unknown[]) => Check} */
const oneOf = (...choices) => (value) => choices.includes(value);
/** @type {(check: Check) => Check} */
const orNull = (check) => (value) => value === null || check(value);
/** @type {(check: Check) => Check} */
const listOf = (check) => (value) => Array.isArray(value) && value.every(check);
/** @type {(check: Check) => Check} */
const byPly = (check) => (value) =>
  isObject(value) && Object.entries(value).every(([ply, item]) => /^\d+$/.test(ply) && check(item));

/** @type {Record<string, Check>} */
const FIELDS = {
  "game.start": orNull(isText),
  "game.moves": listOf(isText),
  "game.tags": listOf((tag) => listOf(isText)(tag) && tag.length === 2),
  "game.comments": byPly(isText),
  "game.result": oneOf(null, "1-0", "0-1", "1/2-1/2"),
  "game.player": oneOf("white", "black"),
  "game.seed": isCount,
  "game.resigned": isFlag,
  "game.assisted": isFlag,
  "game.sources": byPly((source) => isText(source?.kind) && isCount(source.level)),
  level: isCount,
  coaching: oneOf("off", "suggest", "automatic"),
  bandit: orNull(isObject),
  "settings.theme": oneOf("system", "light", "dark"),
  "settings.evaluation": isFlag,
  "settings.sound": isFlag,
};

/** Saved state that this page cannot use. The message says why. */
export class Unreadable extends Error {}

/**
 * @param {string} text
 * @returns {Saved}
 */
export function parseSaved(text) {
  let state;
  try {
    state = JSON.parse(text);
  } catch (cause) {
    throw new Unreadable("it is not valid JSON", { cause });
  }
  if (state?.format !== FORMAT) throw new Unreadable(`its format is not ${FORMAT}`);
  if (isCount(state.version) && state.version > VERSION) {
    throw new Unreadable(`a newer Tabiya wrote it, in version ${state.version} of the format`);
  }
  for (const [path, check] of Object.entries({ version: oneOf(VERSION), ...FIELDS })) {
    const value = path.split(".").reduce((part, name) => part?.[name], state);
    if (!check(value)) throw new Unreadable(`its field ${path} is damaged`);
  }
  return state;
}

/**
 * @param {number} level
 * @returns {Saved}
 */
export function freshState(level) {
  const settings = { theme: "system", evaluation: true, sound: true };
  const opponent = { level, coaching: "suggest", bandit: null };
  return { format: FORMAT, version: VERSION, game: newGame("white"), ...opponent, settings };
}

/**
 * @param {Color} player
 * @param {GameRecord} [record]
 * @returns {Game}
 */
export function newGame(player, record) {
  const blank = { start: null, moves: [], tags: todaysTags(), comments: {}, result: null };
  const seed = Math.floor(Math.random() * 2 ** 32);
  return { ...blank, ...record, player, seed, resigned: false, assisted: false, sources: {} };
}

/** @returns {[string, string][]} */
export function todaysTags() {
  const now = new Date();
  const parts = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  const date = parts.map((part) => String(part).padStart(2, "0")).join(".");
  return [["Event", "Sparring game"], ["Date", date]];
}
