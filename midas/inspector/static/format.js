// Numbers, names and times in words. Times are in seconds, and days are "YYYY-MM-DD" in the person's own zone.

export const DAY = 86_400;

const LABELS = { user_confirmation: "Confirmation" };
const RELATIVE = new Intl.RelativeTimeFormat("en");

export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 6 });
export const plural = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");
export const label = (name) => (Object.hasOwn(LABELS, name) ? LABELS[name] : capital(name.replaceAll("_", " ")));

export function bytes(size) {
  const step = Math.min(Math.floor(Math.log10(size || 1) / 3), 4);
  return `${Number((size / 1000 ** step).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB"][step]}`;
}

export const now = () => Date.now() / 1000;
export const inWords = (seconds, options) => new Date(seconds * 1000).toLocaleString(undefined, options);
export const date = (seconds) => inWords(seconds, { dateStyle: "medium" });
export const moment = (seconds) => inWords(seconds, { dateStyle: "medium", timeStyle: "short" });

export function ago(seconds) {
  const age = now() - seconds;
  if (age < -60 || age > 7 * DAY) return date(seconds);
  if (age < 60) return "just now";
  const [unit, length] = age < 3600 ? ["minute", 60] : age < DAY ? ["hour", 3600] : ["day", DAY];
  return RELATIVE.format(-Math.floor(age / length), unit);
}

export function dayOf(seconds) {
  const offset = new Date(seconds * 1000).getTimezoneOffset() * 60;
  return new Date((seconds - offset) * 1000).toISOString().slice(0, 10);
}

export const startOf = (day) => new Date(`${day}T00:00`) / 1000;
export const endOf = (day) => new Date(`${day}T23:59:59.999`) / 1000;

/** The filters with each day as an instant, since the library would read a bare date as UTC. */
export function withInstants(filters) {
  const instant = (day, edge) => day && (new Date(edge(day) * 1000).toJSON() ?? day);
  const { since, until, as_of } = filters;
  return { ...filters, since: instant(since, startOf), until: instant(until, endOf), as_of: instant(as_of, endOf) };
}

/** For text that a person is asked to approve: nothing in it may hide or reorder the rest. */
export const spelledOut = (text) =>
  text.replace(/(?![\n\t])[\p{C}\p{Zl}\p{Zp}]/gu, (found) => `\\u{${found.codePointAt(0).toString(16)}}`);
