// The audit chain: how it stands, a full verification, and its latest entries.

import { href } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { label, moment, number, plural, sentence } from "../format.js";
import { region } from "../live.js";
import { meter } from "../parts/charts.js";
import { deed } from "../parts/controls.js";
import { aside, card, emptyCard, footnote, notice, page } from "../parts/states.js";

const PROGRESS_MS = 250;

const entries = (count) => plural(count, "entry", "entries");

export function audit() {
  const load = () => get("audit_chain");
  const standing = ({ checkpoint }) => notice(checkpoint.level, sentence(checkpoint.detail));
  const verify = deed("Verify everything", "verify", {}, null, { look: "primary" });
  const chain = card("The chain", verify, h("div.stack.tight", region(load, standing), verification()));
  const lead = "Every change is an entry in a hash chain, which holds no text.";
  return page("Audit log", lead, h("div.stack", chain, region(load, latest)));
}

function verification() {
  let timer;
  async function load() {
    const progress = await get("verification");
    clearTimeout(timer);
    if (progress.state === "running") timer = setTimeout(() => element.isConnected && element.update(), PROGRESS_MS);
    return progress;
  }
  const element = region(load, outcome, null);
  return element;
}

function outcome(found) {
  if (found.state === "idle") return footnote("A full verification also checks every entry, and every row against it.");
  if (found.state === "failed") return notice("problem", `The verification failed: ${found.error}.`);
  if (found.state === "running") {
    const share = found.done / (found.total || 1);
    const reading = { role: "progressbar", "aria-label": "Verification", "aria-valuenow": Math.round(100 * share) };
    const bar = h("div.progress", reading, meter(share));
    return [bar, footnote(`Verified ${number(found.done)} of ${entries(found.total)}`)];
  }
  if (!found.ok) return notice("problem", `The chain is broken: ${found.problem}.`);
  return notice("ok", `Intact: ${entries(found.entries)} and their rows were verified on ${moment(found.at)}.`);
}

function latest({ entries: count, tail }) {
  if (!count) return emptyCard("ledger", "The log is empty", "Its first entry comes with the first memory.");
  const heading = (text) => h("th", { scope: "col" }, text);
  const head = h("thead", h("tr", ["Entry", "Change", "Time", "Memory", "Hash"].map(heading)));
  return card("Latest entries", aside(`${entries(count)} in all`), h("table.log", head, h("tbody", tail.map(entry))));
}

function entry({ seq, op, at, record_id: id, hash }) {
  const memory = id && h("a", { href: href("record", { id }) }, h("code", id.slice(0, 8)));
  const cells = [number(seq), label(op), moment(at), memory, h("code", { title: hash }, hash.slice(0, 16))];
  return h(
    "tr",
    { "data-id": seq },
    cells.map((cell) => h("td", cell)),
  );
}
