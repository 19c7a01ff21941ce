/** The settings dialog, and applying what it holds. */

import { ask, find, onPress } from "./dom.js";

/** @import { Session } from "./session.js" */

export class SettingsPanel {
  #session;

  /**
   * @param {Session} session
   * @param {() => void} changed
   */
  constructor(session, changed) {
    this.#session = session;
    const { settings } = session.state;
    const theme = find("theme", HTMLSelectElement);
    const evaluation = find("show-evaluation", HTMLInputElement);
    const sound = find("sound", HTMLInputElement);
    theme.value = settings.theme;
    evaluation.checked = settings.evaluation;
    sound.checked = settings.sound;
    onPress("open-settings", () => ask("settings"));
    find("settings", HTMLDialogElement).addEventListener("change", () => {
      settings.theme = theme.value;
      settings.evaluation = evaluation.checked;
      settings.sound = sound.checked;
      changed();
    });
  }

  render() {
    const { state, ending } = this.#session;
    document.documentElement.dataset.theme = state.settings.theme;
    document.body.classList.toggle("no-evaluation", !state.settings.evaluation && !ending);
  }
}
