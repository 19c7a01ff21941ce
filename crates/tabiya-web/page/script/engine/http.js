/** The transport to `tabiya play`. */

import { Refusal } from "./refusal.js";

/** @type {import("../types.js").Transport} */
export async function askServer(route, body, signal) {
  let response, answer;
  try {
    response = await fetch(`api/${route}`, { method: "POST", body, signal });
    answer = await response.json();
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error("Tabiya does not answer. Is “tabiya play” still running?", { cause });
  }
  signal?.throwIfAborted();
  if (response.ok) return answer;
  throw response.status === 422 ? new Refusal(answer.error) : new Error(answer.error);
}
