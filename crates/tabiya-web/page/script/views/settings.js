/** The settings dialog, and applying what it holds. */

import { emit } from "../state/events.js";
import { ask, dialogById, find, onPress } from "./dom.js";

/** @import { App } from "../state/app.js" */

export class SettingsPanel {
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const theme = find("theme", HTMLSelectElement);
    const evaluation = find("show-evaluation", HTMLInputElement);
    const sound = find("sound", HTMLInputElement);
    onPress("open-settings", () => {
      const { settings } = app.preferences.saved;
      [theme.value, evaluation.checked, sound.checked] = [settings.theme, settings.evaluation, settings.sound];
      return ask("settings");
    });
    dialogById("settings").addEventListener("change", () => {
      app.preferences.update({ settings: { theme: theme.value, evaluation: evaluation.checked, sound: sound.checked } });
      emit("changed");
    });
  }

  render() {
    const { preferences, session, retry } = this.#app;
    const { theme, evaluation } = preferences.saved.settings;
    document.documentElement.dataset.theme = theme;
    document.body.classList.toggle("no-evaluation", !evaluation && Boolean(session.match));
    document.body.classList.toggle("retrying", Boolean(retry.attempt));
  }
}
