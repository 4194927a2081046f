// Which rows a view shows.
import { KEYS } from "address";
import { causeOn, flagsOn } from "failures";
import { ORDERS, ordersOf, sorted } from "orders";
import { finder } from "search";

// The view with its names looked up. A name that cannot be followed chooses nothing, and is a fault.
export function resolved(wanted, tests) {
  const strange = Object.keys(wanted).filter((key) => !KEYS.includes(key));
  const faults = strange.map((key) => `An address has no key “${key}”.`);

  function lookUp(key, noun, choices, nameOf = (own) => own) {
    if (!wanted[key]) return undefined;
    const found = choices.find((own) => nameOf(own) === wanted[key]);
    if (!found) faults.push(`${noun} “${wanted[key]}”.`);
    return found;
  }

  const test = lookUp("test", "This page has no test", tests, (own) => own.key) ?? tests[0];
  // The other names belong to a test that is not here, so they are no further faults.
  if (wanted.test && wanted.test !== test.key) {
    return { ...resolved({ ...wanted, test: test.key }, tests), faults };
  }
  const [lacks, name] = [`The test ${test.name} has no`, (own) => own.name];
  const system = lookUp("system", `${lacks} system`, test.systems, name);
  const second = lookUp("other", `${lacks} system`, test.systems, name);
  const other = system && second !== system ? second : undefined;
  if (second && (second === system || !wanted.system)) {
    faults.push(`“${second.name}” needs another system to stand against.`);
  }
  const view = {
    test,
    system,
    other,
    shown: system ? [system, other].filter(Boolean) : test.systems,
    flag: lookUp("flag", "There is no failure", Object.keys(test.causeOf)),
    cause: lookUp("cause", "There is no cause", test.causes),
    group: lookUp("group", `${lacks} label or subset`, Object.keys(test.groups)),
    sort: lookUp("sort", "The lines cannot be sorted by", ordersOf(test)),
    metric: lookUp("metric", `${lacks} line scores by`, test.metrics, name) ?? test.metrics[0],
    search: wanted.search ?? "",
    finder: finder(wanted.search ?? ""),
    line: /^\d+$/.test(wanted.line) ? wanted.line : "",
  };
  if (wanted.line && !view.line) faults.push(`“${wanted.line}” is no line's number.`);
  const reason = view.sort && ORDERS[view.sort].lacks(view);
  if (reason && !faults.length)
    faults.push(`The lines cannot be sorted by ${view.sort}: ${reason}.`);
  return { ...view, sort: reason ? undefined : view.sort, faults };
}

export function rowsOf(view) {
  const { test, shown } = view;
  let rows = view.group ? test.groups[view.group] : [...test.numbers.keys()];
  if (view.line) rows = rows.filter((row) => test.numbers[row] === Number(view.line));
  if (view.flag) rows = rows.filter((row) => shown.some((own) => flagsOn(view, own, row).length));
  if (view.cause) rows = rows.filter((row) => causeOn(view, row) === view.cause);
  if (view.finder) {
    const outputs = shown.flatMap((own) => [own.output, own.clean, ...Object.values(own.beside)]);
    const sources = [
      test.source,
      test.clean,
      ...shown.map((own) => test.normalised[own.normaliser]),
    ];
    const texts = [...sources, ...test.references, ...outputs].filter(Boolean);
    rows = rows.filter((row) => texts.some((text) => view.finder.isIn(text, row)));
  }
  return view.sort ? sorted(view, rows) : rows;
}
