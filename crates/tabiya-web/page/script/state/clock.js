/** The clocks of a match. They run from the second move on, and only while it is being played. */

import { on } from "./events.js";

/** @import { Color } from "../types.js" */
/** @import { Session } from "./session.js" */

export class MatchClock {
  #session;
  /** The turn that is being timed, and when it began. */
  #turn = { key: "", since: 0 };
  /** @type {number | undefined} */
  #alarm;

  /**
   * @param {Session} session
   * @param {(color: Color) => void} flagFell
   */
  constructor(session, flagFell) {
    this.#session = session;
    on("changed", () => {
      const color = this.running;
      const key = color ? `${session.game.id} ${session.head.key}` : "";
      if (key === this.#turn.key) return;
      this.#turn = { key, since: Date.now() };
      clearTimeout(this.#alarm);
      if (color) this.#alarm = setTimeout(() => flagFell(color), this.left(color));
    });
  }

  /** The side whose time is running, if any. */
  get running() {
    const { match, head } = this.#session;
    return match?.clock && head.plies >= 2 && !this.#session.game.isDraft ? head.frame.turn : undefined;
  }

  /**
   * In milliseconds.
   * @param {Color} color
   */
  left(color) {
    const spent = color === this.running ? Date.now() - this.#turn.since : 0;
    return Math.max((this.#session.game.match?.clock?.[color] ?? 0) - spent, 0);
  }

  /**
   * The clocks once this side has moved.
   * @param {Color} color
   */
  pressed(color) {
    const clock = this.#session.game.match?.clock ?? null;
    return clock && this.running ? { ...clock, [color]: this.left(color) + clock.increment } : clock;
  }
}
