// The orders that lines can be put in. A line with no score has no figure, and goes last.
export const scoreOf = (scores, metric, row) => scores[metric.name]?.[row] ?? Number.NaN;

// By how much the first score is the better one.
function margin(first, second, metric, row) {
  return metric.sign * (scoreOf(first, metric, row) - scoreOf(second, metric, row));
}

function meanScore(systems, metric, row) {
  const scores = systems.map((own) => scoreOf(own.scores, metric, row)).filter(Number.isFinite);
  return scores.reduce((sum, score) => sum + score, 0) / scores.length;
}

function unscored({ metric, system, other }) {
  const lacking = [system, other].find((own) => own && !own.scores[metric.name]);
  return lacking && `${lacking.name} has no ${metric.label}`;
}

const ofAPair = {
  lacks: (view) => (view.other ? unscored(view) : "choose two systems"),
  offered: (test) => test.systems.length > 1,
};

// The largest figure comes first, unless `sign` turns it. `lacks` says why there is none.
export const ORDERS = {
  worst: {
    label: "worst first",
    name: ({ system }) => (system ? "score" : "mean"),
    figure: ({ test, system, metric }, row) =>
      meanScore(system ? [system] : test.systems, metric, row),
    sign: ({ metric }) => -metric.sign,
    lacks: ({ metric, system }) => unscored({ metric, system }),
    offered: () => true,
  },
  drop: {
    label: "the system's drop",
    name: ({ test }) => (test.isEstimated ? "estimated drop" : "drop"),
    figure: ({ system, metric }, row) => margin(system.cleanScores, system.scores, metric, row),
    lacks: ({ system, metric }) =>
      system
        ? !system.cleanScores[metric.name] && `${system.name} has no clean ${metric.label}`
        : "choose a system",
    offered: (test) => test.systems.some((system) => Object.keys(system.cleanScores).length),
  },
  lead: {
    label: "its lead over the other",
    name: () => "lead",
    figure: ({ system, other, metric }, row) => margin(system.scores, other.scores, metric, row),
    ...ofAPair,
  },
  loss: {
    label: "its loss to the other",
    name: () => "loss",
    figure: ({ system, other, metric }, row) => margin(other.scores, system.scores, metric, row),
    ...ofAPair,
  },
};

export function ordersOf(test) {
  return Object.keys(ORDERS).filter((key) => test.metrics.length && ORDERS[key].offered(test));
}

export function sorted(view, rows) {
  const order = ORDERS[view.sort];
  const sign = order.sign?.(view) ?? 1;
  const figures = view.test.numbers.map((_, row) => sign * order.figure(view, row));
  const scored = rows.filter((row) => Number.isFinite(figures[row]));
  const rest = rows.filter((row) => !Number.isFinite(figures[row]));
  return [...scored.sort((a, b) => figures[b] - figures[a]), ...rest];
}
