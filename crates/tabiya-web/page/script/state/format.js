/** The format of the saved state. Whether moves are legal is for the engine to say. */

/** @import { OldGame, Saved } from "../types.js" */
/** @typedef {(value: any) => boolean} Check */

const FORMAT = "tabiya-play";
export const VERSION = 2;
export const REPERTOIRE_VERSION = 1;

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
const COMMON_FIELDS = {
  level: isCount,
  coaching: oneOf("off", "suggest", "automatic"),
  bandit: orNull(isObject),
  "settings.theme": oneOf("system", "light", "dark"),
  "settings.evaluation": isFlag,
  "settings.sound": isFlag,
};

/** @type {Record<string, Check>} */
const OLD_GAME_FIELDS = {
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
};

/** @type {Record<number, Record<string, Check>>} */
const FIELDS = {
  1: { ...COMMON_FIELDS, ...OLD_GAME_FIELDS },
  2: { ...COMMON_FIELDS, current: orNull(isText), style: isText, timeControl: isText },
};

/** @type {Record<string, Check>} */
const REPERTOIRE_FIELDS = {
  version: oneOf(1),
  name: isText,
  pgn: isText,
  side: oneOf("white", "black"),
  progress: orNull(isObject),
};

/** Saved state that this page cannot use. The message says why. */
export class Unreadable extends Error {}

/**
 * @param {unknown} version
 * @param {number} [latest]
 */
export function checkVersion(version, latest = VERSION) {
  if (isCount(version) && Number(version) > latest) {
    throw new Unreadable(`a newer Tabiya wrote it, in version ${version} of the format`);
  }
}

/** @param {import("../types.js").Repertoire} repertoire */
export function checkRepertoire(repertoire) {
  checkVersion(repertoire.version, REPERTOIRE_VERSION);
  checkFields(repertoire, REPERTOIRE_FIELDS);
}

/**
 * @param {any} record
 * @param {Record<string, Check>} fields By their paths.
 */
function checkFields(record, fields) {
  for (const [path, check] of Object.entries(fields)) {
    const value = path.split(".").reduce((part, name) => part?.[name], record);
    if (!check(value)) throw new Unreadable(`its field ${path} is damaged`);
  }
}

/**
 * Reads any version. The game that version 1 holds comes back apart from the rest.
 * @param {string} text
 * @returns {{ saved: Saved, oldGame?: OldGame }}
 */
export function parseSaved(text) {
  let state;
  try {
    state = JSON.parse(text);
  } catch (cause) {
    throw new Unreadable("it is not valid JSON", { cause });
  }
  if (state?.format !== FORMAT) throw new Unreadable(`its format is not ${FORMAT}`);
  checkVersion(state.version);
  checkFields(state, { version: oneOf(1, 2), ...FIELDS[state.version] });
  const { game: oldGame, ...rest } = state;
  return { saved: { ...freshState(state.level), ...rest, version: VERSION }, oldGame };
}

/**
 * @param {number} level
 * @returns {Saved}
 */
export function freshState(level) {
  const settings = { theme: "system", evaluation: true, sound: true };
  const opponent = { level, style: "Human", timeControl: "", coaching: "suggest", bandit: null };
  return { format: FORMAT, version: VERSION, current: null, ...opponent, settings };
}
