// The address bar holds the view and its filters, so that Back, reloading and bookmarks work.

import { queryString } from "./api.js";

export function href(view, params = {}) {
  const query = queryString(params);
  return `#/${view}${query && `?${query}`}`;
}

export function current() {
  const [view, ...query] = location.hash.slice(2).split("?");
  return { view, params: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

export function go(view, params) {
  location.hash = href(view, params);
}

/** Note a view's new filters without drawing it again. */
export function remember(params) {
  history.replaceState(null, "", href(current().view, params));
}
