// One sentence, with each output and how it fared.
import { addressOf } from "address";
import { differences } from "differences";
import { element, marked } from "elements";
import { flagsOn, isOfASpan, lostPlaces, placesOf } from "failures";
import { ORDERS, scoreOf } from "orders";

const withClass = (places, name) => places.map((place) => [...place, name]);

const cleanName = (test) => (test.isEstimated ? "estimated clean source" : "clean source");

function entry(view, label, text, ranges = [], notes = [], className = "") {
  const hits = withClass(view.finder?.placesIn(text) ?? [], "hit");
  const shown = marked(text, [...ranges, ...hits]);
  return [element("dt", label), element("dd", [shown, ...notes], { className })];
}

// Nothing, where the line has no score.
function figure(name, value, { decimals }) {
  return Number.isFinite(value) ? [`${name} ${value.toFixed(decimals).replace("-", "−")}`] : [];
}

function scoreNotes({ test }, scores, row) {
  const figures = test.metrics.flatMap((own) => figure(own.label, scoreOf(scores, own, row), own));
  return figures.map((text) => element("small", text));
}

function failureNotes(flags, source) {
  const names = flags.map(({ flag, detail }) => (isOfASpan(flag) ? `${flag} ${detail}` : flag));
  return [...new Set(names)].map((name) => {
    const { flag, detail } = flags[names.indexOf(name)];
    const copies = isOfASpan(flag) && detail ? placesOf(detail, source).length : 0;
    const share = copies > 1 ? ` (${names.filter((own) => own === name).length} of ${copies})` : "";
    return element("small", name + share, { className: "failed" });
  });
}

function outputs(view, system, row) {
  const [output, clean] = [system.output[row], system.clean?.[row]];
  const rival = view.other && (system === view.system ? view.other : view.system).output[row];
  const isAlone = view.system && !view.other;
  const against = isAlone ? clean : rival;
  const ranges = against === undefined ? [] : differences(output, against);
  const failures = failureNotes(system.flagsByRow[row], view.test.source[row]);
  const notes = [...scoreNotes(view, system.scores, row), ...failures];
  const name = system.normaliser ? `${system.name}, after ${system.normaliser}` : system.name;
  const entries = entry(view, name, output, ranges, notes);
  // Beside other systems, a clean output is shown where it is why the line was chosen.
  const isTheReason = () =>
    (view.sort === "drop" && system === view.system) ||
    (view.finder?.isIn(system.clean, row) && !view.finder.isIn(system.output, row));
  if (system.clean && (isAlone || isTheReason())) {
    const label = `${system.name}, from the ${cleanName(view.test)}`;
    const scores = scoreNotes(view, system.cleanScores, row);
    entries.push(...entry(view, label, clean, isAlone ? differences(clean, output) : [], scores));
  }
  const beside = Object.entries(system.beside);
  return [
    ...entries,
    ...beside.flatMap(([name, own]) => entry(view, `${system.name}, ${name}`, own[row])),
  ];
}

function heading(view, row) {
  const { test, metric } = view;
  const line = test.numbers[row];
  const href = addressOf({
    test: test.key,
    system: view.system?.name,
    other: view.other?.name,
    line,
  });
  const order = ORDERS[view.sort];
  const sortedBy = order
    ? figure(`${metric.label} ${order.name(view)}`, order.figure(view, row), metric)
    : [];
  const groups = Object.keys(test.groups).filter((name) => test.groups[name].includes(row));
  const notes = element("small", [...sortedBy, ...groups].join(", "));
  return element("h3", [element("a", `${test.name}, line ${line}`, { href }), notes]);
}

export function card(view, row) {
  const { test } = view;
  const [source, clean] = [test.source[row], test.clean?.[row]];
  const places = view.shown.flatMap((system) => lostPlaces(flagsOn(view, system, row), source));
  const lost = withClass(places, "lost");
  const normalisers = new Set(view.shown.map((own) => own.normaliser).filter(Boolean));
  const normalised = [...normalisers].map((name) => {
    const line = test.normalised[name][row];
    return [`normalised by ${name}`, line, differences(line, source)];
  });
  const given = [
    ["source", source, [...(test.clean ? differences(source, clean) : []), ...lost]],
    ...normalised,
    ...(test.clean ? [[cleanName(test), clean, differences(clean, source)]] : []),
    ...test.references.map((own, at) => [at ? `reference ${at + 1}` : "reference", own[row], []]),
  ];
  const list = element("dl", [
    ...given.flatMap((own) => entry(view, ...own, [], "given")),
    ...view.shown.flatMap((system) => outputs(view, system, row)),
  ]);
  return element("article", [heading(view, row), list], { tabIndex: -1 });
}
