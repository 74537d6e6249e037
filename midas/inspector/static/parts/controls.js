// Buttons and fields.

import { remember } from "../address.js";
import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { label } from "../format.js";
import { refresh } from "../live.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

const TYPING_MS = 150;

export const button = (text, onclick, { look = "plain", symbol, role } = {}) =>
  h(`button.button.${look}`, { type: "button", onclick, "data-role": role }, symbol && icon(symbol), text);

/** A button that changes the store in one click, and says `done` or what went wrong. */
export function deed(text, route, body, done, options) {
  const element = button(text, act, options);
  element.classList.add("deed");
  async function act() {
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true"; // `disabled` would take the focus away
    await post(route, body).then(
      () => done && toast("ok", done),
      (error) => toast("problem", error.message),
    );
    await refresh();
    element.ariaDisabled = null;
  }
  return element;
}

export const field = (title, control) => h("label.field", h("span", title), control);

export const dayField = (title, name, params) =>
  field(title, h("input", { type: "date", name, value: params[name], max: "9999-12-31" }));

/** `choices` are pairs of a value and its text. */
export const choiceField = (title, name, params, choices) =>
  field(title, fill(h("select", { name }), options(choices, params[name])));

export const kindField = (params) => storeField("Kind", "kind", params, "Any", (meta) => meta.kinds, label);

export const namespaceField = (params, blank = "All") =>
  storeField("Namespace", "namespace", params, blank, (meta) => meta.namespaces, String);

/** A form that keeps `params` and the address in step with its fields, and then calls `changed`. */
export function filterForm(params, changed, ...fields) {
  let timer;
  const form = h("form.filters", { oninput: soon, onsubmit: (event) => event.preventDefault() }, fields);
  function soon() {
    Object.assign(params, Object.fromEntries(new FormData(form)), { offset: "" });
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (!form.isConnected) return;
      remember(params);
      changed();
    }, TYPING_MS);
  }
  return form;
}

/** Set a field of a filter form as if the person had. */
export function setField(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** A row of buttons, one of which is pressed. */
export function segments(title, choices, chosen, choose) {
  const buttons = choices.map(([value, text]) => {
    function onclick(event) {
      for (const each of buttons) each.ariaPressed = String(each === event.currentTarget);
      choose(value);
    }
    return h("button", { type: "button", "aria-pressed": String(value === chosen), onclick }, text);
  });
  return h("div.segments", { role: "group", "aria-label": title }, buttons);
}

function options(choices, chosen) {
  const isKnown = !chosen || choices.some(([value]) => value === chosen);
  const all = isKnown ? choices : [...choices, [chosen, chosen]];
  return all.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
}

/** Its choices are the values that the store has, read again whenever a person comes to it. */
function storeField(title, name, params, blank, valuesIn, spell) {
  const element = choiceField(title, name, params, [["", blank]]);
  const select = element.querySelector("select");
  let known;
  async function load() {
    const values = await get("meta").then(valuesIn, () => known ?? []);
    if (String(values) === String(known)) return;
    known = values;
    fill(select, options([["", blank], ...values.map((value) => [value, spell(value)])], select.value));
  }
  select.addEventListener("focus", load);
  load();
  return element;
}
