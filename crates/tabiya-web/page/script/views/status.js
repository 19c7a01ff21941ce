/** The status line above the moves, as a headline and its detail. */

import { capital, numbered, outcome } from "../words.js";

/** @import { App } from "../state/app.js" */

/**
 * @param {App} app
 * @returns {[string, string]}
 */
export function status({ session, play, retry, drill }) {
  const { ending, shown, tree, isLive, view } = session;
  const after = shown.ply && `After ${numbered(shown.ply)}`;
  if (drill.round) return drillStatus(drill.round);
  if (retry.attempt) return retryStatus(retry.attempt, retry.played);
  if (ending && shown === tree.root.end) return outcome(ending);
  if (!isLive) {
    const state = view.ending ? capital(view.ending.reason) : `${capital(shown.frame.turn)} to move`;
    return [after ?? "The start", shown.isMain ? state : `${state}, in a variation`];
  }
  const note = play.isDrawDeclined ? "Tabiya declines the draw" : after;
  if (!play.isPlayersTurn) return ["Thinking…", note ?? "Tabiya begins"];
  const headline = shown.frame.check ? "Check! Your move" : "Your move";
  return [headline, play.hint ? `Hint: ${play.hint.san}` : (note ?? "Drag a piece, or click it")];
}

/**
 * @param {import("../state/retry.js").Attempt} attempt
 * @param {import("../types.js").Ply | undefined} played
 * @returns {[string, string]}
 */
function retryStatus({ phase, tried, index, mistakes }, played) {
  const progress = `Mistake ${index + 1} of ${mistakes.length}.`;
  const headlines = {
    asking: "Find a better move",
    judging: `Looking at ${tried?.san}…`,
    wrong: `Not ${tried?.san}. Try again`,
    right: `${tried?.san} is a good move`,
    revealed: `${tried?.san} was best`,
  };
  return [headlines[phase], played ? `${progress} The game had ${numbered(played)}.` : progress];
}

/**
 * @param {import("../state/drill.js").Round} round
 * @returns {[string, string]}
 */
function drillStatus({ phase, tried, expected, plies, isFlawless }) {
  const last = plies.at(-1);
  /** @type {Record<typeof phase, [string, string]>} */
  const texts = {
    asking: ["What do you play?", last ? `After ${numbered(last)}` : "You begin"],
    judging: [tried ? numbered(tried) : "Looking it up…", ""],
    wrong: [`Not ${tried?.san}. Try again`, "Your repertoire has another move."],
    revealed: [`Play ${expected.map(({ san }) => san).join(" or ")}`, "This position will come back soon."],
    over: ["The line ends here", isFlawless ? "Every move was right." : "What you missed will come back soon."],
  };
  return texts[phase];
}
