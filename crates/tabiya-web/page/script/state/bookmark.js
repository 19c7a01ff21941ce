/** Each tab remembers its own game and its place in it across a reload. */

import { attempt } from "./preferences.js";

/** @typedef {{ id: string, path: number[] }} Bookmark */

const KEY = "tabiya.tab";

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
