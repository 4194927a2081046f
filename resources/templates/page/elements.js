// Users' text only ever reaches the page as text nodes.
export const byId = (id) => document.getElementById(id);

export const grouped = (count) => count.toLocaleString("en");

export function element(tag, children = [], properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[children].flat());
  return made;
}

// `ranges` are [start, end, class], and may overlap.
export function marked(text, ranges) {
  const cuts = [...new Set([0, text.length, ...ranges.flatMap((range) => range.slice(0, 2))])];
  cuts.sort((a, b) => a - b);
  const parts = cuts.slice(1).map((end, at) => {
    const part = text.slice(cuts[at], end);
    const classes = ranges.filter(([from, to]) => from <= cuts[at] && end <= to).map((r) => r[2]);
    return classes.length ? element("mark", part, { className: classes.join(" ") }) : part;
  });
  return element("bdi", parts);
}
