// Commitments that are not closed yet.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { dayOf, now, plural } from "../format.js";
import { region } from "../live.js";
import { button, deed, field } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { list, row } from "../parts/records.js";
import { aside, card, emptyCard, footnote, page, tag } from "../parts/states.js";
import { toast } from "../parts/toast.js";

export const loops = () =>
  page(
    "Open loops",
    "What agents have promised and not yet done.",
    region(() => get("loops"), draw),
  );

function draw({ loops, total }) {
  if (!loops.length) {
    const advice = "When an agent commits to something, it stays here until it is closed.";
    return emptyCard("ok", "No open loops", advice);
  }
  const more = total > loops.length && footnote("More appear as you close these.");
  return card(plural(total, "open loop"), aside("Oldest first"), list(loops, loop), more);
}

function loop(record) {
  const actions = h(
    "div.actions",
    button("Close with a note", () => closeWithNote(record)),
    deed("Mark done", "close_loop", { id: record.id }, "Loop closed", { symbol: "ok" }),
  );
  const isLate = /^\d{4}-\d\d-\d\d$/.test(record.due) && record.due < dayOf(now()); // `due` may be any words
  return row(
    record,
    actions,
    record.due && tag(`${isLate ? "Was due" : "Due"} ${record.due}`, isLate ? "problem" : "gold"),
  );
}

function closeWithNote(record) {
  async function submit(form) {
    await post("close_loop", { id: record.id, resolution: form.get("resolution") });
    toast("ok", "Loop closed");
  }
  const note = field("What happened", h("input", { name: "resolution", required: true, autocomplete: "off" }));
  const body = [h("p.text", { dir: "auto" }, record.content), note];
  openDialog({ title: "Close this loop", body, confirm: "Close loop", submit });
}
