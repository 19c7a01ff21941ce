/** Editing the move that is shown: its place among the variations, its comment, glyphs and clock. */

import { GLYPHS, clockText, isGrade, numbered, prose } from "../words.js";
import { button, byId, display, enable, find, onPress, run, set } from "./dom.js";
import { announce } from "./notices.js";

/** @import { App } from "../state/app.js" */
/** @import { Node } from "../state/tree.js" */
/** @import { Edit } from "../types.js" */

/** A pause this long in typing stores the text. */
const TYPING_MS = 400;

export class NotesPanel {
  #app;
  #fields;
  #glyphs;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const { session } = app;
    /** @type {(id: string, action: () => Promise<void>, done: string) => void} */
    const act = (id, action, done) => onPress(id, () => action().then(() => announce(done)));
    act("promote", () => session.rearrange("promote"), "Variation promoted.");
    act("main-line", () => session.rearrange("mainLine"), "This is now the main line.");
    act("remove", () => session.rearrange("remove"), "Deleted from this move on.");
    act("undo", () => session.undo(), "Undone.");
    document.addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof Element && event.target.closest("input, textarea, dialog");
      if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping && !app.drill.round) byId("undo").click();
    });

    this.#fields = [
      new NoteField(app, find("comment", HTMLTextAreaElement), ({ frame }) => prose(frame.comment), (text, { frame }) => ({
        comment: withCommands(text, frame.comment),
      })),
      new NoteField(app, find("intro", HTMLTextAreaElement), ({ frame }) => prose(frame.intro), (text, { frame }) => ({
        intro: withCommands(text, frame.intro),
      })),
      new NoteField(app, find("move-clock", HTMLInputElement), ({ frame }) => (typeof frame.clock === "number" ? clockText(frame.clock) : ""), readClock),
    ];
    this.#glyphs = [...GLYPHS].map(([glyph, [sign, meaning]]) => {
      const attributes = { "aria-label": `${sign}, ${meaning}`, title: meaning };
      return { glyph, node: button(attributes, () => this.#toggle(glyph), sign) };
    });
    byId("glyphs").replaceChildren(...this.#glyphs.map(({ node }) => node));
  }

  render() {
    const { session, retry } = this.#app;
    const { shown, isLive, canUndo } = session;
    const isShown = (!isLive || canUndo) && !retry.attempt;
    display({ notes: isShown, "more-notes": shown.ply, intro: shown.frame.intro !== undefined });
    byId("notes-title").textContent = shown.ply ? `Notes on ${numbered(shown.ply)}` : "Notes";
    for (const id of ["promote", "main-line"]) enable(id, !shown.isMain);
    enable("remove", Boolean(shown.ply));
    enable("undo", canUndo);
    for (const field of this.#fields) field.render();
    for (const { glyph, node } of this.#glyphs) set(node, { "aria-pressed": String(shown.frame.glyphs?.includes(glyph) ?? false) });
  }

  /**
   * A move has one grade and one verdict on the position, so a new one replaces its like.
   * @param {number} glyph
   */
  #toggle(glyph) {
    const { session } = this.#app;
    const glyphs = session.shown.frame.glyphs ?? [];
    /** @param {number} other */
    const group = (other) => (isGrade(other) ? "grade" : other >= 10 && other <= 19 ? "verdict" : other);
    const kept = glyphs.filter((other) => group(other) !== group(glyph));
    const added = isGrade(glyph) ? [glyph, ...kept] : [...kept, glyph];
    return session.annotate(session.shown, { glyphs: glyphs.includes(glyph) ? kept : added });
  }
}

/** A text field for one note. What is typed goes to the move that was shown when it was typed. */
class NoteField {
  #session;
  #field;
  #read;
  #write;
  /** @type {{ id: string, node: Node, timer: number } | undefined} */
  #typed;
  /** Edits that are on their way. Until they arrive, the tree has older text than the field. */
  #pending = 0;
  #place = "";

  /**
   * @param {App} app
   * @param {HTMLInputElement | HTMLTextAreaElement} field
   * @param {(node: Node) => string} read
   * @param {(text: string, node: Node) => Edit | undefined} write Gives nothing for text that is not valid.
   */
  constructor({ session }, field, read, write) {
    this.#session = session;
    this.#field = field;
    this.#read = read;
    this.#write = write;
    field.addEventListener("input", () => {
      clearTimeout(this.#typed?.timer);
      this.#typed = { id: session.game.id, node: session.shown, timer: setTimeout(() => this.#store(), TYPING_MS) };
    });
    field.addEventListener("blur", () => this.#store());
  }

  render() {
    const { shown, game } = this.#session;
    const place = `${game.id} ${shown.key}`;
    const isBusy = this.#typed || this.#pending > 0 || document.activeElement === this.#field;
    if (place === this.#place && isBusy) return;
    this.#store();
    this.#place = place;
    set(this.#field, { "aria-invalid": false }).value = this.#read(shown);
  }

  #store() {
    const typed = this.#typed;
    if (!typed) return;
    clearTimeout(typed.timer);
    this.#typed = undefined;
    const edit = this.#write(this.#field.value, typed.node);
    set(this.#field, { "aria-invalid": !edit && "true" });
    if (!edit || typed.id !== this.#session.game.id) return;
    this.#pending += 1;
    run(() => this.#session.annotate(typed.node, edit).finally(() => (this.#pending -= 1)));
  }
}

/**
 * New text with the commands of the old comment, such as its arrows, which the field does not show.
 * @param {string} text
 * @param {string | undefined} old
 */
function withCommands(text, old) {
  const commands = old?.match(/\[%[^[\]]*\]/g) ?? [];
  return [...commands.filter((command) => !text.includes(command)), text].join(" ");
}

/**
 * @param {string} text Such as 1:30:00, 4:05 or 12.5.
 * @returns {Edit | undefined}
 */
function readClock(text) {
  if (text.trim() === "") return { clock: null };
  if (!/^(\d{1,3}:){0,2}\d{1,3}(\.\d+)?$/.test(text.trim())) return undefined;
  return { clock: Math.round(1000 * text.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0)) };
}
