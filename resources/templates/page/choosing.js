// Which rows a view shows, and in what order.
import { pattern } from "search";

// Each order gives a row's figure, or the reason why it cannot.
export const ORDERS = {
  drop: {
    label: "the system's drop",
    figure: ({ system }, row) => system.cleanChrf[row] - system.chrf[row],
    lacks: ({ system }) =>
      system ? !system.cleanChrf && "it has no clean score" : "choose a system",
    offered: (test) => test.systems.some((system) => system.cleanChrf),
  },
  lead: {
    label: "its lead over the other",
    figure: ({ system, other }, row) => system.chrf[row] - other.chrf[row],
    lacks: ({ other }) => !other && "choose two systems",
    offered: (test) => test.systems.length > 1 && test.systems[0].chrf,
  },
};

// The view with its names looked up. A name that the test lacks chooses nothing.
export function resolved(view, tests) {
  const test = tests.find((own) => own.key === view.test) ?? tests[0];
  const named = (name) => test.systems.find((own) => own.name === name);
  const system = named(view.system);
  const other = system && view.other !== view.system ? named(view.other) : undefined;
  const flags = [
    ...new Set(test.systems.flatMap((own) => own.flags.map((flag) => flag[1]))),
  ].sort();
  const order = Object.hasOwn(ORDERS, view.sort) && ORDERS[view.sort];
  return {
    ...view,
    test,
    system,
    other,
    flags,
    flag: flags.includes(view.flag) ? view.flag : "",
    group: Object.hasOwn(test.groups, view.group) ? view.group : "",
    line: /^\d+$/.test(view.line) ? view.line : "",
    sort: order?.offered?.(test) && !order.lacks({ system, other }) ? view.sort : "",
  };
}

export const shownSystems = (view) =>
  view.system ? [view.system, view.other].filter(Boolean) : view.test.systems;

export function rowsOf(view) {
  const { test } = view;
  let rows = view.group ? [...test.groups[view.group]] : [...test.numbers.keys()];
  if (view.line) rows = rows.filter((row) => test.numbers[row] === Number(view.line));
  if (view.flag) {
    const flags = (view.system ? [view.system] : test.systems).flatMap((system) => system.flags);
    const flagged = new Set(flags.filter((own) => own[1] === view.flag).map((own) => own[0]));
    rows = rows.filter((row) => flagged.has(row));
  }
  if (view.search.trim()) {
    const wanted = pattern(view.search);
    const outputs = shownSystems(view).flatMap((own) => [own.output, ...Object.values(own.beside)]);
    const texts = [test.source, test.clean, ...test.references, ...outputs].filter(Boolean);
    rows = rows.filter((row) => texts.some((text) => wanted.test(text[row])));
  }
  const figure = ORDERS[view.sort]?.figure;
  return figure ? rows.sort((a, b) => figure(view, b) - figure(view, a)) : rows;
}
