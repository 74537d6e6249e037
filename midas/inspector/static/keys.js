// Keyboard shortcuts. None of them changes the store.

import { go } from "./address.js";
import { byId, h } from "./dom.js";
import { openDialog } from "./parts/dialog.js";
import { VIEWS } from "./views/index.js";

const ACTIONS = new Map([
  ["/", search],
  ["?", showShortcuts],
  ["j", () => step(1)],
  ["k", () => step(-1)],
]);

export function listenForKeys() {
  let previous = null;
  addEventListener("keydown", (event) => {
    const isTaken = event.target.closest("input, textarea, select, dialog");
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    const view = previous === "g" && VIEWS.find((each) => each.key === event.key);
    const action = view ? () => go(view.name) : ACTIONS.get(event.key);
    previous = view ? null : event.key;
    if (!action) return;
    event.preventDefault();
    action();
  });
}

export function showShortcuts() {
  const rows = [
    ["Search", "/"],
    ["Next or previous memory", "j", "k"],
    ...VIEWS.filter((view) => view.key).map((view) => [view.title, "g", view.key]),
    ["This list", "?"],
  ];
  const row = ([what, ...keys]) =>
    h(
      "div",
      h("dt", what),
      h(
        "dd",
        keys.map((key) => h("kbd", key)),
      ),
    );
  openDialog({ title: "Keyboard shortcuts", body: h("dl.shortcuts", rows.map(row)) });
}

function search() {
  const focus = () => byId("search").select();
  if (byId("search")) return focus();
  // Not `go`: its event comes later, and the first letters typed would be lost.
  history.pushState(null, "", "#/memories");
  dispatchEvent(new HashChangeEvent("hashchange"));
  focus();
}

function step(direction) {
  const links = [...document.querySelectorAll("a.text")];
  links[links.indexOf(document.activeElement) + direction]?.focus();
}
