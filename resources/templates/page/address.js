// The sentence browser's view, as the page's address: #test=posts&flag=refusal.
export const KEYS = ["test", "system", "other", "flag", "group", "search", "line", "sort"];

// An address with no "=" is a place on the page, and no view.
export function viewInAddress() {
  if (!location.hash.includes("=")) return null;
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, given.get(key) ?? ""]));
}

export function addressOf(view) {
  return `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
}
