// What went wrong on a line: its flags, its one cause, and where its lost spans stand.
import { grouped } from "elements";

export const isOfASpan = (flag) => flag.startsWith("lost-") || flag === "changed-number";

// Those that the view's choice of failure leaves.
export function flagsOn({ flag }, system, row) {
  return system.flagsByRow[row].filter((own) => !flag || own.flag === flag);
}

export function causeOn({ test, shown }, row) {
  const found = shown.flatMap((own) => own.flagsByRow[row].map(({ flag }) => test.causeOf[flag]));
  return test.causes.find((cause) => found.includes(cause)) ?? test.causes.at(-1);
}

// A line can lose several spans, and either of two systems can fail, so lines alone would mislead.
export function tally(view, rows) {
  if (!view.flag || !rows.length || !(view.other || isOfASpan(view.flag))) return "";
  const count = (systems) =>
    grouped(systems.flatMap((own) => rows.flatMap((row) => flagsOn(view, own, row))).length);
  if (!isOfASpan(view.flag)) {
    const { system, other } = view;
    return `${system.name} fails on ${count([system])} of those, and ${other.name} on ${count([other])}.`;
  }
  const counts = view.system
    ? view.shown.map((own) => `${count([own])} by ${own.name}`)
    : [`${count(view.shown)} by all systems together`];
  const what =
    view.flag === "changed-number" ? "Changed numbers" : view.flag.replace("lost-", "Lost ");
  return `${what} in those lines: ${counts.join(", and ")}.`;
}

// Each place where a span stands whole: the 2 in "2 cats", and not the one in "12".
export function placesOf(span, source) {
  const uncut = span.replace(/…$/, ""); // A flag quotes only the start of a long span.
  const codes = [...uncut].map((own) =>
    own === " " ? "\\s+" : `\\u{${own.codePointAt(0).toString(16)}}`,
  );
  const before = /^\d/.test(span) ? "(?<!\\d[.,:]?)" : "";
  const word = /\p{L}$/u.test(span) ? "(?![\\p{LC}\\d_])" : "";
  const after = /\d$/.test(span) ? "(?![.,:]?\\d)" : word;
  const pattern = new RegExp(before + codes.join("") + (uncut === span ? after : "\\S*"), "gu");
  return [...source.matchAll(pattern)].map((found) => [found.index, found.index + found[0].length]);
}

// Each flag stands for one copy of a span. As in the measures, the first copies are the kept ones.
export function lostPlaces(flags, source) {
  const spans = flags.filter(({ flag }) => isOfASpan(flag)).map(({ detail }) => detail);
  return [...new Set(spans)].flatMap((span) => {
    const copies = spans.filter((own) => own === span).length;
    return placesOf(span, source).slice(-copies);
  });
}
