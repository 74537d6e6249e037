// Dialogs that put a belief right: a correction, and the undoing of a revision.

import { current, go } from "../address.js";
import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { button, field } from "./controls.js";
import { choice, openDialog } from "./dialog.js";
import { beforeAndAfter, difference } from "./difference.js";
import { footnote } from "./states.js";
import { toast } from "./toast.js";

export function correct(record) {
  const editor = h("textarea", { rows: 4, required: true, dir: "auto", oninput: showPreview }, record.content);
  const preview = h("div.preview", { tabindex: 0, role: "group", "aria-label": "Preview" });

  function showPreview() {
    const { before, after } = difference(editor.defaultValue, editor.value);
    const isSame = editor.value === editor.defaultValue;
    fill(
      preview,
      isSame ? footnote("Nothing is changed yet. Saving it as it is confirms it.") : beforeAndAfter(before, after),
    );
  }

  async function submit() {
    const saved = await post("correct", { id: record.id, content: editor.value });
    const hasLostSecrets = saved.record.redacted.length > 0;
    toast("ok", `Correction saved${hasLostSecrets ? ", with its secrets redacted" : ""}`);
    go("record", { id: saved.record.id });
  }

  showPreview();
  const consequence =
    "The old text stays in the history. The new one counts as your own confirmation, so if it permits an action, " +
    "the guard allows that action for 24 hours.";
  const body = [field("Text", editor), preview, footnote(consequence)];
  openDialog({ title: "Correct this memory", body, confirm: "Save correction", submit });
}

/** For a revision whose newer version is still current. */
export const undoButton = (old, newer) =>
  button("Undo revision", () => undo(old, newer), { look: "small", symbol: "undo" });

function undo(old, newer) {
  async function submit(form) {
    await post("undo", { id: old.id, retire_newer: form.get("outcome") === "replace" });
    toast("ok", "Revision undone");
    if (current().view === "record") go("record", { id: old.id });
  }

  const { before, after } = difference(old.content, newer.content);
  const body = [
    h("div.preview", { tabindex: 0, role: "group", "aria-label": "The revision" }, beforeAndAfter(before, after)),
    choice(
      "outcome",
      "replace",
      "The earlier one is right",
      "It is current again. The newer one becomes history.",
      true,
    ),
    choice("outcome", "both", "Both are true", "They are about different things, and both stay current."),
  ];
  openDialog({ title: "Undo this revision", body, confirm: "Undo revision", submit });
}
