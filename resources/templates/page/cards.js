// One sentence, with each output and how it fared.
import { addressOf } from "address";
import { ORDERS, shownSystems } from "choosing";
import { differences } from "differences";
import { element, marked } from "elements";

const isOfASpan = (flag) => flag.startsWith("lost-") || flag === "changed-number";

// Each place where a flagged span stands whole: the 2 in "2 cats", and not the one in "12".
function spansIn(source, flags) {
  const spans = new Set(flags.filter(({ flag }) => isOfASpan(flag)).map(({ detail }) => detail));
  return [...spans].flatMap((span) => {
    const escaped = [...span].map((own) => `\\u{${own.codePointAt(0).toString(16)}}`).join("");
    const before = /^\d/.test(span) ? "(?<!\\d[.,:]?)" : "";
    const word = /\p{L}$/u.test(span) ? "(?![\\p{L}\\d_])" : "";
    const after = /\d$/.test(span) ? "(?![.,:]?\\d)" : word;
    const places = [...source.matchAll(new RegExp(before + escaped + after, "gu"))];
    return places.map(({ index }) => [index, index + span.length, "lost"]);
  });
}

function entry(label, text, ranges = [], notes = [], className = "") {
  return [element("dt", label), element("dd", [marked(text, ranges), ...notes], { className })];
}

const score = (scores, row) => (scores ? [element("small", `chrF ${scores[row]}`)] : []);

function outputs(view, system, row) {
  const output = system.output[row];
  const rival = view.other && (system === view.system ? view.other : view.system).output[row];
  const twin = view.system && !view.other ? system.clean?.[row] : undefined;
  const failures = (system.flagsByRow.get(row) ?? []).map(({ flag, detail }) =>
    element("small", isOfASpan(flag) ? `${flag} ${detail}` : flag, { className: "failed" }),
  );
  const against = rival ?? twin;
  const ranges = against === undefined ? [] : differences(output, against);
  const entries = entry(system.name, output, ranges, [...score(system.chrf, row), ...failures]);
  if (twin !== undefined) {
    const label = `${system.name}, from the clean source`;
    entries.push(...entry(label, twin, differences(twin, output), score(system.cleanChrf, row)));
  }
  const beside = Object.entries(system.beside);
  return [
    ...entries,
    ...beside.flatMap(([name, own]) => entry(`${system.name}, ${name}`, own[row])),
  ];
}

export function card(view, row) {
  const { test } = view;
  const [source, clean] = [test.source[row], test.clean?.[row]];
  const flags = shownSystems(view).flatMap((system) => system.flagsByRow.get(row) ?? []);
  const lost = spansIn(source, view.flag ? flags.filter((own) => own.flag === view.flag) : flags);
  const given = [
    ["source", source, [...(test.clean ? differences(source, clean) : []), ...lost]],
    ...(test.clean ? [["clean source", clean, differences(clean, source)]] : []),
    ...test.references.map((own, at) => [at ? `reference ${at + 1}` : "reference", own[row], []]),
  ];
  const list = element("dl", [
    ...given.flatMap((own) => entry(...own, [], "given")),
    ...shownSystems(view).flatMap((system) => outputs(view, system, row)),
  ]);
  const line = test.numbers[row];
  const href = addressOf({
    test: test.key,
    system: view.system?.name,
    other: view.other?.name,
    line,
  });
  const figure = view.sort ? [`${view.sort} ${ORDERS[view.sort].figure(view, row)}`] : [];
  const groups = Object.keys(test.groups).filter((name) => test.groups[name].includes(row));
  const notes = element("small", [...figure, ...groups].join(", "));
  const heading = element("h3", [element("a", `${test.name}, line ${line}`, { href }), notes]);
  return element("article", [heading, list], { tabIndex: -1 });
}
