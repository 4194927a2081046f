// The browser's controls. One that cannot work for the test is absent; one that waits says why.
import { byId, grouped } from "elements";
import { causeOn } from "failures";
import { ORDERS, ordersOf } from "orders";

function offer(id, first, choices, value = "", waiting = "") {
  const select = byId(id);
  const options = choices.map(([key, label = key, disabled = false]) =>
    Object.assign(new Option(label, key), { disabled }),
  );
  select.replaceChildren(...(first ? [new Option(waiting || first, "")] : []), ...options);
  Object.assign(select, { value, disabled: Boolean(waiting) });
  select.parentElement.hidden = choices.length < (first ? 1 : 2);
}

const counted = (name, count) => [name, `${name} (${grouped(count)})`];

function causes(view) {
  const { test } = view;
  const found = test.numbers.map((_, row) => causeOn(view, row));
  return test.causes
    .filter((cause) => cause === view.cause || (test.raised.size && found.includes(cause)))
    .map((cause) => counted(cause, found.filter((own) => own === cause).length));
}

function orders(view) {
  return ordersOf(view.test).map((key) => {
    const [label, reason] = [ORDERS[key].label, ORDERS[key].lacks(view)];
    return [key, reason ? `${label} (${reason})` : label, Boolean(reason)];
  });
}

export function show(view, tests) {
  const { test, system, other } = view;
  const titles = tests.map((own) => [own.key, own.name]);
  const names = test.systems.map((own) => [own.name]);
  const others = names.length > 1 ? names.filter(([name]) => name !== system?.name) : [];
  const flags = Object.keys(test.causeOf)
    .filter((flag) => test.raised.has(flag) || flag === view.flag)
    .map((flag) => [flag]);
  const groups = Object.entries(test.groups).map(([name, rows]) => counted(name, rows.length));
  // The first metric is the default, which the address leaves out.
  const metrics = test.metrics.map((own, at) => [at ? own.name : "", own.label]);
  offer("test", "", titles, test.key);
  offer("system", "all", names, system?.name);
  offer("other", "no other", others, other?.name, system ? "" : "choose a system first");
  offer("flag", "any or none", flags, view.flag);
  offer("cause", "any or none", causes(view), view.cause);
  offer("group", "all lines", groups, view.group);
  offer("sort", "line number", orders(view), view.sort);
  offer("metric", "", metrics, view.metric === test.metrics[0] ? "" : view.metric.name);
  for (const id of ["search", "line"]) if (byId(id).value !== view[id]) byId(id).value = view[id];
}
