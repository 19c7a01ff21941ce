/** The opponent's level, and what the coach makes of the player. */

import { byId, display, enable, find, html, meter, onPress, run, set } from "./dom.js";
import { emit } from "../state/events.js";
import { coachText, counted, percent, ratingText } from "../words.js";
import { announce } from "./notices.js";

/** @import { App } from "../state/app.js" */
/** @import { Coaching } from "../types.js" */

export class CoachPanel {
  #app;
  #slider = find("level", HTMLInputElement);
  #mode = find("coaching", HTMLSelectElement);
  /** The level last drawn. Until it changes, the slider is left in the player's hands. */
  #level = 0;
  /** @type {number | null} */
  #suggestion = null;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const { session, preferences, play, coach, setup } = app;
    /** @param {Partial<import("../types.js").Saved>} change */
    const prefer = (change) => {
      preferences.update(change);
      emit("changed");
    };
    /** @param {number} level */
    const choose = (level) => {
      if (!session.match) return prefer({ level });
      preferences.update({ level });
      return play.adjust({ level });
    };
    const slider = set(this.#slider, { min: 1, max: setup.levels.length });
    slider.addEventListener("input", () => this.#name(slider.valueAsNumber));
    slider.addEventListener("change", () => run(() => choose(slider.valueAsNumber)));
    this.#mode.addEventListener("change", () => prefer({ coaching: this.#mode.value }));
    onPress("forget", () => prefer({ bandit: null }));
    onPress("accept", () => {
      (session.match ? slider : this.#mode).focus();
      return choose(coach.advice?.suggestion ?? this.#level);
    });
    byId("confidence").textContent =
      "The rating is on Lichess's rapid scale, and comes from your moves and results. " +
      `The true one is within the range ${setup.confidence} times in 100.`;
  }

  render() {
    const { session, preferences, coach } = this.#app;
    const [{ match }, mode, coaching] = [session, preferences.saved.coaching, coach.advice];
    display({ opponent: match, coach: coaching, findings: mode !== "off", unwatched: mode === "off" });
    if (match && match.level !== this.#level) {
      this.#level = this.#slider.valueAsNumber = match.level;
      this.#name(match.level);
    }
    if (!coaching) return;
    if (this.#mode.value !== mode) this.#mode.value = mode;
    const { rating, fit } = coachText(coaching, !match);
    const text = this.#advice(coaching, !match);
    byId("rating").textContent = rating;
    byId("fit").textContent = fit;
    byId("advice").textContent = text;
    byId("arms").replaceChildren(...coaching.arms.map(drawArm));
    enable("forget", preferences.saved.bandit !== null);

    const suggestion = mode === "off" ? null : coaching.suggestion;
    display({ accept: suggestion });
    byId("accept").textContent = `Go to level ${suggestion}`;
    if (suggestion && suggestion !== this.#suggestion) announce(text);
    this.#suggestion = suggestion;
  }

  /**
   * @param {Coaching} coaching
   * @param {boolean} isOver
   */
  #advice({ suggestion, level }, isOver) {
    /** @param {number} number */
    const named = (number) => `${number}, ${ratingText(this.#app.setup.levels, number)}`;
    if (suggestion) return `Level ${named(suggestion)}, should give you closer games.`;
    return isOver ? `Your next game is at level ${named(level)}.` : "";
  }

  /** @param {number} number */
  #name(number) {
    const { levels } = this.#app.setup;
    const name = `Level ${number}: ${levels[number - 1]?.name}`;
    const rating = ratingText(levels, number);
    byId("level-name").textContent = name;
    byId("level-rating").textContent = rating;
    set(this.#slider, { "aria-valuetext": `${name}, ${rating}` });
  }
}

/** @param {Coaching["arms"][number]} arm */
function drawArm({ name, pulls, closeness }) {
  return html(
    "li",
    {},
    html("span", {}, name),
    set(meter(closeness), { role: "img", "aria-label": `closeness ${percent(closeness)}` }),
    html("span", { class: "figure" }, counted(pulls, "move")),
  );
}
