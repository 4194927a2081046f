// On paper, every fold is open, and a table that is too wide goes on below itself, at full size.
const PAPER = 670; // Pixels between the margins of A4.
const MOST_FOR_NAMES = 330; // Longer ones wrap.

const sum = (numbers) => numbers.reduce((total, own) => total + own, 0);

// The columns of each part. Each has the rows' names, and a group stays whole if it can.
function partsOf(table) {
  const headings = [...table.querySelectorAll("thead tr:last-child > *")];
  const widths = headings.map((own) => own.getBoundingClientRect().width);
  const names = [...headings.keys()].filter((at) => headings[at].matches(".text"));
  const room = PAPER - Math.min(sum(widths.slice(0, names.length)), MOST_FOR_NAMES);
  const groups = [];
  for (let at = names.length; at < headings.length; at++) {
    if (!groups.length || headings[at].matches(".first")) groups.push([]);
    groups.at(-1).push(at);
  }
  const fits = (columns) => sum(columns.map((at) => widths[at])) <= room;
  const parts = [];
  for (const columns of groups.flatMap((own) => (fits(own) ? [own] : own.map((at) => [at])))) {
    if (parts.length && fits([...parts.at(-1), ...columns])) parts.at(-1).push(...columns);
    else parts.push(columns);
  }
  return parts.map((columns) => [...names, ...columns]);
}

function copyWith(table, columns) {
  const copy = table.cloneNode(true);
  for (const row of copy.rows) {
    let start = 0;
    for (const cell of [...row.cells]) {
      const end = start + cell.colSpan;
      const kept = columns.filter((at) => start <= at && at < end).length;
      if (kept) cell.colSpan = kept;
      else cell.remove();
      start = end;
    }
  }
  return copy;
}

// Returns what undoes it.
function prepare() {
  const folds = [...document.querySelectorAll("details:not([open])")];
  const tables = [...document.querySelectorAll(".scroll > table")];
  const holders = tables.map((table) => table.parentElement);
  for (const fold of folds) fold.open = true;
  document.body.classList.add("paper", "measured");
  const parts = tables.map(partsOf);
  document.body.classList.remove("measured");
  for (const [at, table] of tables.entries()) {
    if (parts[at].length > 1) table.replaceWith(...parts[at].map((own) => copyWith(table, own)));
  }
  return () => {
    for (const [at, table] of tables.entries()) holders[at].replaceChildren(table);
    for (const fold of folds) fold.open = false;
    document.body.classList.remove("paper");
  };
}

export function startPrinting() {
  let undo;
  function setPrinting(isPrinting) {
    if (isPrinting) undo ??= prepare();
    else undo = undo?.();
  }
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
  // A preview of the print styles has neither event.
  matchMedia("print").addEventListener("change", ({ matches }) => setPrinting(matches));
}
