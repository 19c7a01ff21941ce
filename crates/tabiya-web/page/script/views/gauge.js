/** The evaluation, as a bar beside the board and in a word above the moves. */

import { byId, set } from "./dom.js";
import { capital, pawns } from "../words.js";

/** @import { Color, Score } from "../types.js" */

/**
 * White's part of the bar, in percent.
 * @param {number} centipawns
 */
const fill = (centipawns) => 50 + 50 * Math.tanh(centipawns / 600);

/**
 * @param {Score | undefined} score
 * @param {Color} bottom
 * @param {number} balancedWithin
 */
export function showGauge(score, bottom, balancedWithin) {
  const gauge = byId("gauge");
  gauge.classList.toggle("flipped", bottom === "black");
  gauge.style.setProperty("--band", `${fill(-balancedWithin)}%`);
  if (!score) return;
  const { text, leader } = verdict(score, balancedWithin);
  const label = `Evaluation: ${text}${leader ? `, ${capital(leader)} is better` : ""}`;
  gauge.style.setProperty("--white", `${fill(score.cp)}%`);
  set(gauge, { "aria-label": label, title: label });
  set(byId("verdict"), { "data-leader": leader }).textContent = text;
}

/**
 * @param {Score} score
 * @param {number} balancedWithin
 * @returns {{ text: string, leader?: Color }}
 */
function verdict({ cp, mate }, balancedWithin) {
  const leader = cp > 0 ? "white" : "black";
  if (mate !== null) return { text: mate === 0 ? "Mate" : `Mate in ${Math.abs(mate)}`, leader };
  return Math.abs(cp) <= balancedWithin ? { text: "Balanced" } : { text: pawns(cp), leader };
}
