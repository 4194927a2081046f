// The page's address holds the browser's view and a place: #test=posts&flag=refusal&at=scores.
export const KEYS = [
  "test",
  "system",
  "other",
  "flag",
  "cause",
  "group",
  "sort",
  "metric",
  "search",
  "line",
];
const BROWSER = "sentences";

// An address with no "=" is a place alone. A view's place is the browser, unless it names another.
export function parsed(address) {
  const text = address.slice(1);
  if (!text.includes("="))
    return { wanted: {}, place: new URLSearchParams(`at=${text}`).get("at") };
  const { at = BROWSER, ...wanted } = Object.fromEntries(new URLSearchParams(text));
  return { wanted, place: at };
}

export function addressOf(wanted, place = BROWSER) {
  const pairs = Object.entries(wanted).filter(([, value]) => value);
  if (!pairs.length) return `#${place}`;
  return `#${new URLSearchParams(place === BROWSER ? pairs : [...pairs, ["at", place]])}`;
}
