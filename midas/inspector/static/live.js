// Parts of the page that follow the store, whichever process writes to it.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { failure, skeleton } from "./parts/states.js";

const POLL_MS = 1000;
const FOCUSABLE = "a, button, input";

const regions = new Set();

/** An element that shows `draw(await load())`. Keep fields that a person types in outside it. */
export function region(load, draw, placeholder = skeleton()) {
  const element = h("div.region", { tabindex: -1 }, placeholder);
  let shown = null;
  let latest = 0;

  async function update({ onlyIfChanged = false } = {}) {
    const turn = ++latest;
    if (!onlyIfChanged) element.ariaBusy = "true";
    const { data, error } = await load().then(
      (data) => ({ data }),
      (error) => ({ error }),
    );
    if (turn !== latest) return;
    const spelled = error ? null : JSON.stringify(data);
    const mayKeep = onlyIfChanged && !element.ariaBusy && shown !== null;
    element.ariaBusy = null;
    if (mayKeep && (spelled === shown || error?.status === 0)) return;
    shown = spelled;
    keepingFocus(element, () => fill(element, error ? failure(error, () => update()) : draw(data)));
  }

  regions.add(Object.assign(element, { update }));
  update();
  return element;
}

export function refresh() {
  for (const each of regions) if (!each.isConnected) regions.delete(each);
  return Promise.all([...regions].map((each) => each.update({ onlyIfChanged: true })));
}

/** Poll the log's head for ever. `report` hears "live", "paused", "offline" or "signed-out". */
export async function follow(report) {
  for (let seen = null; ; await new Promise((wake) => setTimeout(wake, POLL_MS))) {
    if (document.hidden) continue;
    try {
      const { hash } = await get("head");
      const isPaused = hash !== seen && !getSelection().isCollapsed; // drawing again would drop the selection
      report(isPaused ? "paused" : "live");
      if (hash !== seen && !isPaused) {
        seen = hash;
        await refresh();
      }
    } catch (error) {
      report(error.status === 401 ? "signed-out" : "offline");
      seen = null;
    }
  }
}

function keepingFocus(element, redraw) {
  const identify = (each) => [each.closest("[data-id]")?.dataset.id, each.dataset.role ?? each.textContent].join("\n");
  const focused = element.contains(document.activeElement) && identify(document.activeElement);
  redraw();
  if (!focused) return;
  const twin = [...element.querySelectorAll(FOCUSABLE)].find((each) => identify(each) === focused && !each.disabled);
  (twin ?? element).focus({ preventScroll: true });
}
