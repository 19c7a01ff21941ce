/** Lays a game out: the main line in two columns, broken by its comments and variations. */

import { GLYPHS, isGrade, prose, resultText, scoreText } from "../words.js";
import { html } from "./dom.js";

/** @import { Node, Tree } from "../state/tree.js" */
/** @import { Ply, Review } from "../types.js" */

/** The classes that colour a move, by its glyph. */
const GRADES = new Map([[6, "inaccuracy"], [2, "mistake"], [4, "blunder"]]);

export class Notation {
  /** @type {Map<Node, HTMLElement>} */
  buttons = new Map();
  /** @type {HTMLElement[]} */
  blocks = [];
  #review;

  /**
   * @param {Tree} tree
   * @param {Review | null} review
   */
  constructor({ root, mainLine, result }, review) {
    this.#review = review;
    this.#interrupt(comment(root.frame.comment));
    /** @type {HTMLElement | undefined} */
    let row;
    for (const node of mainLine) {
      if (!node.ply) continue;
      if (!row || node.ply.color === "white") {
        row = html("div", { class: "row" }, html("span", { class: "number" }, String(node.ply.number)));
        this.blocks.push(row);
      }
      row.append(this.#move(node, node.ply, ""));
      const variations = alternatives(node).map((first) => html("div", { class: "variation" }, ...this.#line(first)));
      if (this.#interrupt([...comment(node.frame.comment), ...variations])) row = undefined;
    }
    if (result) this.blocks.push(html("p", { class: "result" }, resultText(result)));
  }

  /** @param {HTMLElement[]} parts */
  #interrupt(parts) {
    if (parts.length > 0) this.blocks.push(html("div", { class: "aside" }, ...parts));
    return parts.length > 0;
  }

  /**
   * A variation as running text, with its own variations in brackets.
   * @param {Node} first
   */
  #line(first) {
    const parts = comment(first.frame.intro);
    let needsNumber = true;
    for (let node = /** @type {Node | undefined} */ (first); node?.ply; node = node.children[0]) {
      const { color, number } = node.ply;
      const prefix = color === "white" ? `${number}. ` : needsNumber ? `${number}… ` : "";
      const others = node === first ? [] : alternatives(node);
      const after = [...comment(node.frame.comment), ...others.map((other) => html("span", { class: "nested" }, ...this.#line(other)))];
      parts.push(this.#move(node, node.ply, prefix), ...after);
      needsNumber = after.length > 0;
    }
    return [...parts, ...comment(first.frame.afterword)];
  }

  /**
   * @param {Node} node
   * @param {Ply} ply
   * @param {string} prefix
   */
  #move(node, ply, prefix) {
    const glyphs = node.frame.glyphs ?? [];
    const own = glyphs.find(isGrade);
    const mistake = node.isMain && !own ? this.#review?.mistakes.find((found) => found.ply === node.plies) : undefined;
    const signs = glyphs.map((glyph) => `${glyph === own ? "" : " "}${GLYPHS.get(glyph)?.[0] ?? `$${glyph}`}`);
    const text = `${prefix}${ply.san}${mistake?.mark ?? ""}${signs.join("")}`;
    const meanings = [mistake?.grade, ...glyphs.map((glyph) => GLYPHS.get(glyph)?.[1]), !node.isMain && "variation"];
    const label = [text, `${ply.color} ${ply.spoken}`, ...meanings].filter(Boolean).join(", ");
    const score = node.isMain && (node.frame.score ?? this.#review?.positions[node.plies]?.score);
    const move = html("button", {
      class: mistake?.grade ?? GRADES.get(own ?? 0),
      tabindex: -1,
      "aria-label": label,
      "data-side": ply.color,
      "data-score": score ? scoreText(score) : undefined,
    }, text);
    this.buttons.set(node, move);
    return move;
  }
}

/** @param {Node} node */
const alternatives = (node) => node.parent?.children.slice(1) ?? [];

/**
 * @param {string | undefined} text
 * @returns {HTMLElement[]}
 */
const comment = (text) => (prose(text) ? [html("span", { class: "comment" }, prose(text))] : []);
