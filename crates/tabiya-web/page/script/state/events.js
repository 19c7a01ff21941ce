/** How the state speaks to the views, which it does not know. */

/** @import { Ending, Game, Ply } from "../types.js" */

/**
 * @typedef {object} Events
 * @property {void} changed Anything that a view shows may be different.
 * @property {unknown} failed Work that nobody waits for threw this.
 * @property {void} retried The user wants what failed tried again.
 * @property {string} said For a screen reader.
 * @property {Ply} replied The opponent moved.
 * @property {Ply} drilled The other side moved in a drill.
 * @property {void} explored The explorer has opened another file, or the history.
 * @property {Ending} ended
 * @property {void} forked Another tab had changed the game, so this tab's version became a copy.
 * @property {Game[]} unsaved The games that the browser would not store, which may be none.
 */

/** @type {Map<string, ((detail: any) => void)[]>} */
const listeners = new Map();

/**
 * @template {keyof Events} K
 * @param {K} name
 * @param {(detail: Events[K]) => void} listener
 */
export function on(name, listener) {
  listeners.set(name, [...(listeners.get(name) ?? []), listener]);
}

/**
 * @template {keyof Events} K
 * @param {K} name
 * @param {Events[K]} [detail]
 */
export function emit(name, detail) {
  for (const listener of listeners.get(name) ?? []) listener(detail);
}

/** @param {unknown} error */
export const fail = (error) => emit("failed", error);
