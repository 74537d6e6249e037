// A short message about what just happened.

import { byId, fill } from "../dom.js";
import { sentence } from "../format.js";
import { notice } from "./states.js";

const SHOWN_MS = { ok: 4000, problem: 12_000 };

export function toast(level, text) {
  const element = notice(level, sentence(text));
  fill(byId("toasts"), element);
  setTimeout(() => element.remove(), SHOWN_MS[level]);
}
