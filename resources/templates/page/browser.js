// The sentence browser: it keeps the controls, the address and the sentences in step.
import { addressOf, KEYS } from "address";
import { card } from "cards";
import { resolved, rowsOf } from "choosing";
import { show } from "controls";
import { unpack } from "data";
import { byId, grouped } from "elements";
import { tally } from "failures";
import { rememberPlace, startNavigation, stepTo } from "navigation";

const AT_A_TIME = 10;
const chosen = () => Object.fromEntries(KEYS.map((key) => [key, byId(key).value]));

function summary(view, rows) {
  if (view.faults.length) return `No line is shown. ${view.faults.join(" ")}`;
  const count = `${grouped(rows.length)} of ${grouped(view.test.numbers.length)} lines.`;
  return `${count} ${tally(view, rows)}`.trim();
}

export async function startBrowser() {
  const tests = await unpack(byId("packed").textContent);
  let [view, rows, typedIn] = [null, [], null];

  function showMore(count = AT_A_TIME) {
    const shown = byId("lines").childElementCount;
    const cards = rows.slice(shown, shown + count).map((row) => card(view, row));
    byId("lines").append(...cards);
    byId("more").hidden = shown + count >= rows.length;
    return cards[0];
  }

  function render(wanted, count) {
    view = resolved(wanted, tests);
    rows = view.faults.length ? [] : rowsOf(view);
    typedIn = null;
    show(view, tests);
    byId("count").textContent = summary(view, rows);
    byId("count").classList.toggle("warning", view.faults.length > 0);
    byId("sentences").classList.toggle("narrowed", Boolean(view.system || view.line));
    byId("lines").replaceChildren();
    showMore(count);
  }

  // A choice that another has made void, such as a system that the new test lacks, is dropped.
  function choose(wanted, isSameStep) {
    show(resolved(wanted, tests), tests);
    if (isSameStep) history.replaceState(null, "", addressOf(chosen()));
    else stepTo(addressOf(chosen()));
    render(chosen());
    rememberPlace();
  }

  byId("controls").addEventListener("input", ({ target }) => {
    // Typing a word is one step back, and not one for each letter.
    choose(chosen(), target === typedIn);
    if (target.tagName === "INPUT") typedIn = target;
  });
  byId("controls").addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => choose({ test: view.test.key }));
  byId("more").addEventListener("click", () => {
    showMore().focus();
    rememberPlace();
  });
  byId("controls").hidden = false;
  startNavigation(render);
}
