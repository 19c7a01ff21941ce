/** The dialog in which the game's tags are edited. */

import { reason } from "../words.js";
import { ask, button, byId, find, html, icon, onPress } from "./dom.js";

/** @import { App } from "../state/app.js" */

/** The moves depend on these. */
const FIXED = ["FEN", "SetUp", "Variant"];

/** @param {App} app */
export function connectTags({ session }) {
  const [newName, newValue] = [find("tag-name", HTMLInputElement), find("tag-value", HTMLInputElement)];

  /**
   * @param {string} name
   * @param {string | null} value
   */
  async function write(name, value) {
    byId("tags-message").replaceChildren();
    await session.annotate(session.tree.root, { tag: [name, value] }).catch((error) => {
      byId("tags-message").textContent = reason(error);
    });
  }

  /** @param {[string, string]} tag */
  function drawRow([name, value]) {
    const isFixed = FIXED.includes(name);
    const field = html("input", { "aria-label": name, value, readonly: isFixed && "", autocomplete: "off" });
    field.addEventListener("change", () => write(name, field.value));
    const remove = async () => {
      await write(name, null);
      draw();
      newName.focus();
    };
    const end = isFixed ? html("span", {}) : button({ class: "quiet", "aria-label": `Remove ${name}` }, remove, icon("delete"));
    return [html("span", {}, name), field, end];
  }

  function draw() {
    byId("tag-rows").replaceChildren(...session.tree.tags.flatMap(drawRow));
  }

  onPress("open-tags", () => {
    draw();
    byId("tags-message").replaceChildren();
    return ask("tags");
  });
  byId("tag-new").addEventListener("submit", async (event) => {
    event.preventDefault();
    await write(newName.value, newValue.value);
    newName.value = newValue.value = "";
    draw();
  });
}
