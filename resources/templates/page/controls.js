// The browser's controls. One that cannot work for the test is absent; one that waits says why.
import { ORDERS } from "choosing";
import { byId } from "elements";

function offer(id, first, choices, value, waiting = "") {
  const select = byId(id);
  const options = choices.map(([key, label = key, disabled = false]) =>
    Object.assign(new Option(label, key), { disabled }),
  );
  select.replaceChildren(...(first ? [new Option(waiting || first, "")] : []), ...options);
  Object.assign(select, { value, disabled: Boolean(waiting) });
  select.parentElement.hidden = choices.length < (first ? 1 : 2);
}

export function show(view, tests) {
  const { test, system, other } = view;
  const names = test.systems.map((own) => [own.name]);
  offer(
    "test",
    "",
    tests.map((own) => [own.key, own.name]),
    test.key,
  );
  offer("system", "all", names, system?.name ?? "");
  const others = names.length > 1 ? names.filter(([name]) => name !== system?.name) : [];
  offer("other", "no other", others, other?.name ?? "", system ? "" : "choose a system first");
  offer(
    "flag",
    "any or none",
    view.flags.map((flag) => [flag]),
    view.flag,
  );
  const groups = Object.entries(test.groups).map(([name, rows]) => [
    name,
    `${name} (${rows.length})`,
  ]);
  offer("group", "all lines", groups, view.group);
  const orders = Object.entries(ORDERS).filter(([, order]) => order.offered(test));
  const choices = orders.map(([key, order]) => {
    const reason = order.lacks(view);
    return [key, reason ? `${order.label} (${reason})` : order.label, Boolean(reason)];
  });
  offer("sort", "line number", choices, view.sort);
  for (const id of ["search", "line"]) if (byId(id).value !== view[id]) byId(id).value = view[id];
}
