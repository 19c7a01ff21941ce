/** The opponent's level, and what the bandit makes of it. */

import { byId, display, enable, find, html, meter, onPress, run, set } from "./dom.js";
import { emit } from "../state/events.js";
import { ratingText } from "../words.js";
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
    const { preferences, play, coach, setup } = app;
    /** @param {Partial<import("../types.js").Saved>} change */
    const prefer = (change) => {
      preferences.update(change);
      emit("changed");
    };
    /** @param {number} level */
    const choose = (level) => {
      preferences.update({ level });
      return play.adjust({ level });
    };
    const slider = set(this.#slider, { min: 1, max: setup.levels.length });
    slider.addEventListener("input", () => this.#name(slider.valueAsNumber));
    slider.addEventListener("change", () => run(() => choose(slider.valueAsNumber)));
    this.#mode.addEventListener("change", () => prefer({ coaching: this.#mode.value }));
    onPress("forget", () => prefer({ bandit: null }));
    onPress("accept", () => {
      slider.focus();
      return choose(coach.advice?.suggestion ?? this.#level);
    });
  }

  render() {
    const { session, preferences, coach } = this.#app;
    const [{ match }, mode, coaching] = [session, preferences.saved.coaching, coach.advice];
    display({ opponent: match });
    if (!match || !coaching) return;
    if (match.level !== this.#level) {
      this.#level = this.#slider.valueAsNumber = match.level;
      this.#name(match.level);
    }
    if (this.#mode.value !== mode) this.#mode.value = mode;
    const isOn = mode !== "off" && coaching.explores;
    const text = isOn ? advice(coaching) : "Tabiya plays every move at this level.";
    byId("arms").replaceChildren(...coaching.arms.map(drawArm));
    byId("advice").textContent = text;
    enable("forget", exchanges(coaching) > 0);

    const suggestion = isOn ? coaching.suggestion : null;
    display({ bandit: isOn, accept: suggestion });
    byId("accept").textContent = `Go to level ${suggestion}`;
    if (suggestion && suggestion !== this.#suggestion) announce(text);
    this.#suggestion = suggestion;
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

/** @param {Coaching} coaching */
const exchanges = ({ arms }) => arms.reduce((sum, arm) => sum + arm.pulls, 0);

/** @param {Coaching["arms"][number]} arm */
function drawArm({ name, pulls, closeness }) {
  return html(
    "li",
    {},
    html("span", {}, name),
    set(meter(closeness), { role: "img", "aria-label": `fit ${Math.round(100 * closeness)}%` }),
    html("span", { class: "figure" }, `${pulls} ${pulls === 1 ? "move" : "moves"}`),
  );
}

/** @param {Coaching} coaching */
function advice(coaching) {
  const { suggestion, level } = coaching;
  if (suggestion) {
    const finding = suggestion > level ? "You are outplaying this level" : "This level is a stretch";
    return `${finding}. Level ${suggestion} would give a closer game.`;
  }
  if (exchanges(coaching) > 0) return "No other level clearly gives you a closer game so far.";
  return "Tabiya mixes in moves from the neighbouring levels to see which you match best.";
}
