/** Each tab remembers its own game, its place in it and its drill across a reload. */

import { attempt } from "./preferences.js";

/** @typedef {{ id: string, path: number[] }} Bookmark */

const [KEY, DRILL_KEY] = ["tabiya.tab", "tabiya.drill"];

/** @returns {Bookmark | undefined} */
export function readBookmark() {
  let bookmark;
  attempt(() => (bookmark = JSON.parse(sessionStorage.getItem(KEY) ?? "")));
  return bookmark;
}

/** @param {Bookmark} bookmark */
export function writeBookmark(bookmark) {
  attempt(() => sessionStorage.setItem(KEY, JSON.stringify(bookmark)));
}

/** The id of the repertoire that was being drilled, or "". */
export function readDrillMark() {
  let id = "";
  attempt(() => (id = sessionStorage.getItem(DRILL_KEY) ?? ""));
  return id;
}

/** @param {string} [id] */
export function writeDrillMark(id = "") {
  attempt(() => sessionStorage.setItem(DRILL_KEY, id));
}
