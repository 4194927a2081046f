// Links within the page, Back and reload. Each step in the history keeps the reader's place.
import { addressOf, parsed } from "address";
import { byId } from "elements";

const SETTLED = 150; // Milliseconds. Browsers limit how often the history may be written.

export function rememberPlace() {
  const link = [...document.links].indexOf(document.activeElement);
  history.replaceState({ top: scrollY, cards: byId("lines").childElementCount, link }, "");
}

export function stepTo(address) {
  rememberPlace();
  if (address !== location.hash) history.pushState(null, "", address);
}

function goTo(place) {
  const target = byId(place);
  if (!target) return;
  target.closest("details")?.setAttribute("open", "");
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

// `render` takes the view that an address asks for, and how many sentences were showing.
export function startNavigation(render) {
  function arrive(remembered) {
    const { wanted, place } = parsed(location.hash);
    render(wanted, remembered?.cards);
    if (remembered) {
      document.links[remembered.link]?.focus({ preventScroll: true });
      scrollTo(0, remembered.top);
    } else {
      goTo(place);
    }
    rememberPlace();
  }

  // The browser's own handling would ignore a link to the address that it already has.
  document.addEventListener("click", (event) => {
    const href = event.target.closest("a, area")?.getAttribute("href");
    if (!href?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (href.includes("=")) {
      stepTo(href);
      arrive();
    } else {
      const { place } = parsed(href);
      stepTo(addressOf(parsed(location.hash).wanted, place));
      goTo(place);
      rememberPlace();
    }
  });
  let timer;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(rememberPlace, SETTLED);
  });
  addEventListener("beforeunload", rememberPlace);
  addEventListener("popstate", ({ state }) => arrive(state));
  history.scrollRestoration = "manual";
  arrive(history.state);
}
