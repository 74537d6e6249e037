// A modal dialog. The browser keeps the focus inside it, and closes it on Escape.

import { fill, h } from "../dom.js";
import { sentence } from "../format.js";
import { refresh } from "../live.js";
import { notice } from "./states.js";

/** With `confirm` it is a form. If `submit` fails, the dialog stays open with the reason and what was typed. */
export function openDialog({ title, body, confirm, look = "primary", submit }) {
  const complaint = h("div", { role: "alert" });
  const dismiss = h("button.button", { type: "button", onclick: () => dialog.close() }, confirm ? "Cancel" : "Close");
  const proceed = confirm && h(`button.button.${look}`, confirm);
  const form = h("form", { onsubmit }, h("h2", title), body, complaint, h("div.actions", dismiss, proceed));
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);

  async function onsubmit(event) {
    event.preventDefault();
    proceed.disabled = true;
    try {
      await submit(new FormData(form));
      dialog.close();
    } catch (error) {
      fill(complaint, notice("problem", sentence(error.message)));
      proceed.disabled = false;
    }
    refresh();
  }

  document.body.append(dialog);
  dismiss.autofocus = look === "danger"; // so that a second press of Enter destroys nothing
  dialog.showModal();
}

/** One of a group of radio buttons, with a line that explains it. */
export const choice = (name, value, title, detail, checked = false) =>
  h("label.choice", h("input", { type: "radio", name, value, checked }), h("span", h("strong", title), detail));
