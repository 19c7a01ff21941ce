/** Small helpers for the document. Strings always become text nodes, never markup. */

import { fail } from "../state/events.js";

/** @typedef {Record<string, string | number | false | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page lacks #${id}.`);
  return found;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/** @param {string} id */
export const dialogById = (id) => find(id, HTMLDialogElement);

/**
 * Sets attributes, and removes those that are false or undefined.
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, String(value));
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes, ...children) {
  const node = set(document.createElement(tag), attributes);
  node.append(...children);
  return node;
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const node = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  node.append(...children);
  return node;
}

/**
 * Runs what the user asked for, and reports it if it fails.
 * @param {() => unknown} action
 */
export async function run(action) {
  try {
    await action();
  } catch (error) {
    fail(error);
  }
}

/**
 * @param {Attributes} attributes
 * @param {() => unknown} action
 * @param {(Node | string)[]} children
 */
export function button(attributes, action, ...children) {
  const node = html("button", attributes, ...children);
  node.addEventListener("click", () => run(action));
  return node;
}

/**
 * Gives a button of the page its action, which does not run while it is disabled.
 * @param {string} id
 * @param {() => unknown} action
 */
export function onPress(id, action) {
  const node = byId(id);
  node.addEventListener("click", () => node.getAttribute("aria-disabled") === "true" || run(action));
}

/**
 * Unlike the `disabled` attribute, this leaves the keyboard's focus where it is.
 * @param {string} id
 * @param {boolean} isEnabled
 */
export function enable(id, isEnabled) {
  set(byId(id), { "aria-disabled": !isEnabled && "true" });
}

/**
 * Shows or hides parts of the page. If that hides the keyboard's focus, the status line takes it.
 * @param {Record<string, unknown>} parts Whether each shows, by its id.
 */
export function display(parts) {
  for (const [id, isShown] of Object.entries(parts)) {
    const node = byId(id);
    if (!isShown && node.contains(document.activeElement)) {
      set(byId("status"), { tabindex: -1 }).focus({ preventScroll: true });
    }
    node.hidden = !isShown;
  }
}

/** @param {string} name */
export const icon = (name) => svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#icon-${name}` }));

/**
 * A bar that is filled to `share`, from 0 to 1.
 * @param {number} share
 * @param {string} [kind]
 */
export function meter(share, kind = "") {
  const node = html("span", { class: `meter ${kind}` }, html("span", {}));
  node.style.setProperty("--share", `${100 * share}%`);
  return node;
}

/**
 * Opens a dialog, and resolves to the value of the button that closed it, or to "".
 * @param {string} id
 * @returns {Promise<string>}
 */
export function ask(id) {
  const dialog = dialogById(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A copy still opens after the file has changed on the disk.
 * @param {Blob} file
 * @param {number} limit In bytes.
 */
export async function copyOf(file, limit) {
  if (file.size > limit) throw new Error(`that is more than the limit of ${limit / 2 ** 20} MiB`);
  return new Blob([await file.arrayBuffer()]);
}
