/** The opponent's level, and what the bandit makes of it. */

import { byId, enable, find, html, meter, onPress, set } from "./dom.js";
import { announce } from "./notices.js";

/** @import { Session } from "./session.js" */
/** @import { Coaching, Saved, Setup } from "./types.js" */

export class CoachPanel {
  #session;
  #levels;
  #slider = find("level", HTMLInputElement);
  #mode = find("coaching", HTMLSelectElement);
  /** The level last drawn. Until it changes, the slider is left in the player's hands. */
  #level = 0;
  /** @type {number | null} */
  #suggestion = null;

  /**
   * @param {Session} session
   * @param {Setup} setup
   */
  constructor(session, { levels }) {
    this.#session = session;
    this.#levels = levels;
    const slider = set(this.#slider, { min: 1, max: levels.length });
    slider.addEventListener("input", () => this.#name(slider.valueAsNumber));
    slider.addEventListener("change", () => session.adjust({ level: slider.valueAsNumber }));
    this.#mode.addEventListener("change", () => session.adjust({ coaching: this.#mode.value }));
    onPress("forget", () => session.adjust({ bandit: null }));
    onPress("accept", () => {
      slider.focus();
      session.adjust({ level: session.coaching.suggestion ?? session.state.level });
    });
  }

  render() {
    const { state, coaching } = this.#session;
    if (state.level !== this.#level) {
      this.#level = this.#slider.valueAsNumber = state.level;
      this.#name(state.level);
    }
    if (this.#mode.value !== state.coaching) this.#mode.value = state.coaching;
    const isOn = state.coaching !== "off" && coaching.explores;
    byId("bandit").hidden = !isOn;
    byId("arms").replaceChildren(...coaching.arms.map(drawArm));
    byId("advice").textContent = advice(state, coaching);
    enable("forget", exchanges(coaching) > 0);

    const suggestion = isOn ? coaching.suggestion : null;
    set(byId("accept"), { hidden: !suggestion && "" }).textContent = `Go to level ${suggestion}`;
    if (suggestion && suggestion !== this.#suggestion) announce(advice(state, coaching));
    this.#suggestion = suggestion;
  }

  /** @param {number} number */
  #name(number) {
    const level = this.#levels[number - 1];
    if (!level) return;
    const name = `Level ${number}: ${level.name}`;
    const rating = `${number === this.#levels.length ? "over" : "about"} ${level.rating} Elo`;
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

/**
 * @param {Saved} state
 * @param {Coaching} coaching
 */
function advice({ level, coaching: mode }, coaching) {
  const { suggestion } = coaching;
  if (mode === "off" || !coaching.explores) return "Tabiya plays every move at this level.";
  if (suggestion) {
    const finding = suggestion > level ? "You are outplaying this level" : "This level is a stretch";
    return `${finding}. Level ${suggestion} would give a closer game.`;
  }
  if (exchanges(coaching) > 0) return "No other level clearly gives you a closer game so far.";
  return "Tabiya mixes in moves from the neighbouring levels to see which you match best.";
}
