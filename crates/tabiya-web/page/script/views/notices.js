/** What the page tells the player outside its panels. */

import { button, byId, html } from "./dom.js";

/**
 * Shows a message above the board, in place of an earlier one on the same topic.
 * @param {string} topic
 * @param {string} text
 * @param {Record<string, () => unknown>} [actions] Buttons, by their labels.
 */
export function notify(topic, text, actions = { Dismiss: () => dismiss(topic) }) {
  dismiss(topic);
  const buttons = Object.entries(actions).map(([label, action]) => button({}, action, label));
  const attributes = { id: `notice-${topic}`, class: "notice" };
  byId("notices").append(html("div", attributes, html("p", {}, text), ...buttons));
}

/** @param {string} topic */
export function dismiss(topic) {
  document.getElementById(`notice-${topic}`)?.remove();
}

/**
 * Has a screen reader say this.
 * @param {string} text
 */
export function announce(text) {
  const log = byId("announcements");
  log.append(html("p", {}, text));
  if (log.childElementCount > 8) log.firstElementChild?.remove();
}
