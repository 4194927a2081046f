// Links from the cells of a map to their sentences. The figure's SVG says where the cells lie.
import { element } from "elements";

function linksOf(image) {
  const svg = new DOMParser().parseFromString(atob(image.src.split(",")[1]), "image/svg+xml");
  const description = svg.querySelector("metadata description");
  return description ? JSON.parse(description.textContent) : [];
}

function cell({ href, title, box }) {
  const link = element("a", [], { href, title });
  const [left, bottom, width, height] = box.map((share) => `${share}%`);
  Object.assign(link.style, { left, bottom, width, height });
  return link;
}

export function linkMaps() {
  for (const image of document.querySelectorAll("figure img")) {
    const cells = linksOf(image).map(cell);
    if (!cells.length) continue;
    const map = element("div", [], { className: "map" });
    image.replaceWith(map);
    map.append(image, element("div", cells));
    const hint = element("span", "Click a cell for its sentences. ", { className: "map-hint" });
    map.closest("figure").querySelector("figcaption a").before(hint);
  }
}
