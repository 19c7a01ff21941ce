/** The form that chooses the explorer's games. Its fields are named as the command's options are. */

import { counted, reason } from "../words.js";
import { button, byId, find, html, onPress } from "./dom.js";

/** @import { App } from "../state/app.js" */
/** @import { Chosen } from "../state/explorer.js" */

/** In a download of one player's games, the first is the one to prepare for. */
const SUGGESTED_PLAYERS = 3;

export class ExplorerFilter {
  #explorer;
  #form = find("filter", HTMLFormElement);
  #player = find("filter-player", HTMLInputElement);
  /** The filter that was last asked for, as text. */
  #asked = "[]";
  /** @type {Chosen | undefined} */
  #drawn;

  /** @param {App} app */
  constructor({ explorer, session }) {
    this.#explorer = explorer;
    this.#form.addEventListener("change", () => this.#apply());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#apply();
    });
    onPress("filter-here", () => {
      find("filter-position", HTMLInputElement).value = session.shown.frame.fen;
      return this.#apply();
    });
    onPress("filter-clear", () => {
      this.#form.reset();
      return this.#apply();
    });
  }

  render() {
    const [{ chosen }, drawn] = [this.#explorer, this.#drawn];
    if (!chosen || chosen === drawn) return;
    this.#drawn = chosen;
    if (chosen.file !== drawn?.file) {
      this.#form.reset();
      this.#asked = "[]";
      for (const id of ["filter-error", "filter-hint"]) byId(id).replaceChildren();
      byId("filter-players").replaceChildren(...chosen.players.map(([value, games]) => html("option", { value }, counted(games, "game"))));
    }
    const suggested = this.#player.value ? [] : chosen.players.slice(0, SUGGESTED_PLAYERS);
    byId("filter-suggestions").replaceChildren(...suggested.map(([name, games]) => this.#suggestion(name, games)));
    const more = chosen.filter.filter(([name]) => name !== "player" && name !== "side").length;
    byId("filter-more").textContent = more > 0 ? `More filters (${more} set)` : "More filters";
    this.#describe();
  }

  /**
   * @param {string} name
   * @param {number} games
   */
  #suggestion(name, games) {
    const pick = () => {
      this.#player.value = name;
      byId("filter-side").focus();
      return this.#apply();
    };
    return button({ "aria-label": `${name}, ${counted(games, "game")}` }, pick, html("span", {}, name), html("span", { class: "figure" }, games.toLocaleString("en")));
  }

  async #apply() {
    /** @type {import("../types.js").Filter} */
    const fields = [...new FormData(this.#form)].map(([name, value]) => [name, String(value).trim()]);
    const filter = fields.filter(([name, value]) => value && (name !== "side" || this.#player.value.trim()));
    const asked = JSON.stringify(filter);
    const lacksPlayer = fields.some(([name, value]) => name === "side" && value) && !this.#player.value.trim();
    byId("filter-hint").textContent = lacksPlayer ? "Now choose the player who has that colour." : "";
    if (asked === this.#asked) return;
    this.#asked = asked;
    byId("filter-error").replaceChildren();
    byId("explorer-count").textContent = "Reading…";
    try {
      await this.#explorer.narrow(filter);
    } catch (error) {
      if (asked !== this.#asked) return;
      this.#asked = "";
      byId("filter-error").textContent = `${reason(error)}. The games shown are still those of the last filter.`;
      this.#describe();
    }
  }

  #describe() {
    if (!this.#drawn) return;
    const { name, summary: { games, chosen, repeats, faults, fault, noMatch, namesakes } } = this.#drawn;
    const notes = [
      `${chosen === games ? "" : `${chosen.toLocaleString("en")} of `}${counted(games, "game")} in ${name}.`,
      repeats > 0 && `${counted(repeats, "repeat")} left out.`,
      noMatch && `${reason(noMatch).replace(/[^.?]$/, "$&.")}`,
      ...namesakes.map(([sought, names]) => `“${sought}” fits several names: ${names.join("; ")}.`),
      fault && `${counted(faults, "game")} could not be read, first: ${fault}.`,
    ];
    byId("explorer-count").textContent = notes.filter(Boolean).join(" ");
  }
}
