// The sentence browser: it keeps the controls, the address and the sentences in step.
import { addressOf, KEYS, viewInAddress } from "address";
import { card } from "cards";
import { resolved, rowsOf } from "choosing";
import { show } from "controls";
import { unpack } from "data";
import { byId } from "elements";

const AT_A_TIME = 10;
const NOTHING_CHOSEN = Object.fromEntries(KEYS.map((key) => [key, ""]));
const chosen = () => Object.fromEntries(KEYS.map((key) => [key, byId(key).value]));

export async function startBrowser() {
  const tests = await unpack(byId("packed").textContent);
  let [view, rows, lastUsed] = [null, [], null];

  function showMore() {
    const shown = byId("lines").childElementCount;
    const cards = rows.slice(shown, shown + AT_A_TIME).map((row) => card(view, row));
    byId("lines").append(...cards);
    byId("more").hidden = shown + AT_A_TIME >= rows.length;
    return cards[0];
  }

  function render(wanted) {
    view = resolved(wanted, tests);
    rows = rowsOf(view);
    show(view, tests);
    const [some, all] = [rows, view.test.numbers].map((own) => own.length.toLocaleString("en"));
    byId("count").textContent = `${some} of ${all} lines.`;
    byId("lines").replaceChildren();
    showMore();
  }

  function follow() {
    const wanted = viewInAddress();
    lastUsed = null;
    if (wanted || !view || !location.hash) render(wanted ?? NOTHING_CHOSEN);
    if (wanted) {
      Object.assign(byId("sentences"), { tabIndex: -1 }).focus({ preventScroll: true });
      byId("sentences").scrollIntoView();
    }
  }

  byId("controls").addEventListener("input", ({ target }) => {
    render(chosen());
    // Typing a word is one step back, and not one for each letter.
    const isTyping = target === lastUsed && target.tagName === "INPUT";
    history[isTyping ? "replaceState" : "pushState"](null, "", addressOf(chosen()));
    lastUsed = target;
  });
  byId("controls").addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => showMore().focus());
  addEventListener("hashchange", follow);
  follow();
  byId("controls").hidden = false;
}
