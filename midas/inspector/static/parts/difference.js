// Where two texts differ: the words between their common start and their common end.

import { h } from "../dom.js";

const CONTEXT = 300; // characters kept on each side

/** Both texts, with what was taken out and what was put in marked. */
export function difference(before, after) {
  const [old, fresh] = [before, after].map((text) => text.split(/(\s+)/));
  const shorter = Math.min(old.length, fresh.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === fresh[start]) start++;
  while (end < shorter - start && old.at(-1 - end) === fresh.at(-1 - end)) end++;

  function marked(words, mark) {
    const stop = words.length - end;
    const [head, middle, tail] = [[0, start], [start, stop], [stop]].map((span) => words.slice(...span).join(""));
    return [
      head.length > CONTEXT ? `…${head.slice(-CONTEXT)}` : head,
      middle && h(mark, middle),
      tail.length > CONTEXT ? `${tail.slice(0, CONTEXT)}…` : tail,
    ];
  }
  return { before: marked(old, "del"), after: marked(fresh, "ins") };
}

export const beforeAndAfter = (before, after) =>
  h("dl.before-after", h("dt", "Was"), h("dd.was", before), h("dt", "Now"), h("dd", after));
