// What surrounds every view: navigation, the store's name, the theme, and banners.

import { href } from "./address.js";
import { get } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { number } from "./format.js";
import { showShortcuts } from "./keys.js";
import { region } from "./live.js";
import { icon } from "./parts/icons.js";
import { notice } from "./parts/states.js";
import { VIEWS } from "./views/index.js";

const CONNECTION = {
  live: ["Live"],
  paused: ["Paused while text is selected"],
  offline: ["Offline", "The inspector is not answering. Run `midas inspect` again, and open the link that it prints."],
  "signed-out": ["Signed out", "This browser is signed out. Open the latest link that `midas inspect` printed."],
};

const badges = Object.fromEntries(VIEWS.filter((view) => view.counts).map((view) => [view.counts, h("span.badge")]));
const connectionBanner = h("div");

export function buildShell() {
  const groups = Map.groupBy(
    VIEWS.filter((view) => !view.under),
    (view) => view.group,
  );
  fill(
    byId("nav"),
    [...groups].map(([group, views]) => [group && h("p.nav-group", group), views.map(navLink)]),
  );
  fill(
    byId("tools"),
    tool("keyboard", "Keyboard shortcuts", showShortcuts),
    tool("theme", "Switch theme", switchTheme),
  );
  fill(byId("banners"), connectionBanner, region(loadStanding, showStanding, null));
}

export function markCurrent(name) {
  for (const link of byId("nav").querySelectorAll("a")) {
    link.ariaCurrent = link.hash === href(name) ? "page" : null;
  }
}

export function showConnection(state) {
  if (byId("pulse").dataset.state === state) return;
  const [word, advice] = CONNECTION[state];
  fill(byId("pulse"), word).dataset.state = state;
  fill(connectionBanner, advice && notice("problem", advice));
}

const navLink = (view) =>
  h("a", { href: href(view.name) }, icon(view.icon), h("span", view.title), view.counts && badges[view.counts]);

const tool = (name, title, onclick) =>
  h(`button.button.quiet.square.tool-${name}`, { type: "button", title, "aria-label": title, onclick }, icon(name));

// The view says what went wrong, so this stays silent.
const loadStanding = () => Promise.all([get("meta"), get("attention")]).catch(() => []);

function showStanding([meta, attention]) {
  if (!meta) return null;
  fill(byId("store-name"), meta.name).title = meta.db;
  for (const [name, badge] of Object.entries(badges)) {
    const [count, most] = [attention[name], attention.most_counted];
    fill(badge, count && (count >= most ? `${most}+` : number(count)));
  }
  const manage = h("a", { href: href("guard") }, "Go to the guard");
  return attention.locked && notice("problem", "The kill switch is on. Every action is refused.", manage);
}

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme === "system" ? system : root.dataset.theme) === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "system" : next;
  localStorage.setItem("theme", root.dataset.theme);
}
