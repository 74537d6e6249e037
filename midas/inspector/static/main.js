// Starts the page, and shows the view that the address names.

import { current, href } from "./address.js";
import { byId, fill, h } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { follow } from "./live.js";
import { emptyCard, page } from "./parts/states.js";
import { buildShell, markCurrent, showConnection } from "./shell.js";
import { VIEWS } from "./views/index.js";

const lost = () =>
  page(
    "Not found",
    "",
    emptyCard("search", "There is no such view", "", h("a.button", { href: href("") }, "Overview")),
  );

function show() {
  const { view: name, params } = current();
  const view = VIEWS.find((each) => each.name === name);
  document.querySelector("dialog")?.close();
  fill(byId("view"), (view?.draw ?? lost)(params));
  document.title = `${view?.title ?? "Not found"} · Midas`;
  markCurrent(view?.under ?? name);
}

const focusHeading = () => document.querySelector("h1").focus({ preventScroll: true });

history.replaceState(null, "", `/${location.hash}`); // the link's token is spent
buildShell();
show();
listenForKeys();
follow(showConnection);
byId("skip").addEventListener("click", focusHeading);
addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
  focusHeading();
});
