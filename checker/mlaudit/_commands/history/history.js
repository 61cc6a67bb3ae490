// The history's plots and trends, of the results that are shown. page.py describes those, and trends.py says what
// each trend is: a list of series of points, each a result and its ratio to another.

const MOST_LINES = 8;
const MOST_UNFOLDED = 500; // results, beyond which their tables would slow a search

const sortedBy = (items, key) => items.toSorted((a, b) => key(a) - key(b));
const groupsBy = (items, key) => [...Map.groupBy(items, key).values()];
const fastestOfEach = (some, key) => leastOfEach(some, key, "score");
const byRound = (some) => sortedBy(fastestOfEach(some, (result) => result.round), (result) => result.roundOrder);
const againstFirst = (some) => some.map((result) => ({ result, ratio: some[0].score / result.score }));
const isOnAccelerators = (result) => result.accelerator && result.accelerators;
const systemOf = (result) => (result.accelerators ? `${result.accelerators} x ${result.hardware}` : "processors only");
const byHardware = (some) => some.filter(isOnAccelerators).sort((a, b) => collator.compare(a.hardware, b.hardware) || a.accelerators - b.accelerators);

const TRENDS = {
  best(closed) {
    const best = byRound(closed);
    return best.length ? [best.map((result, place) => ({ result, ratio: place ? best[place - 1].score / result.score : null }))] : [];
  },
  software: (closed) => groupsBy(byHardware(closed), systemOf).map(byRound).filter((best) => best.length > 1).map(againstFirst),
  scaling: (closed) =>
    groupsBy(byHardware(closed), (result) => result.hardware).flatMap((own) => {
      const rounds = groupsBy(sortedBy(own, (result) => result.roundOrder), (result) => result.round);
      const best = rounds.map((some) => fastestOfEach(some, (result) => result.accelerators)).findLast((sizes) => sizes.length > 1);
      const spent = (result) => result.score * result.accelerators;
      return best ? [best.map((result) => ({ result, ratio: spent(best[0]) / spent(result) }))] : [];
    }),
  generations: (closed) =>
    groupsBy(sortedBy(closed.filter(isOnAccelerators), (result) => result.accelerators), (result) => result.accelerators)
      .map((own) => sortedBy(fastestOfEach(own, (result) => result.hardware), (result) => -result.score))
      .filter((best) => best.length > 1)
      .map(againstFirst),
};

const NOT_CLOSED_AND_TIMED = [
  ["without a score", (result) => !result.score],
  ["outside the closed division", (result) => !result.values.division.includes("closed")],
  ["of several models at once", (result) => result.isThroughput],
  ["of an unknown size", (result) => result.accelerators === null],
];

function closedIn(card, moreReasons = []) {
  const { kept, leftOut } = resultsToPlot(card.id, [...NOT_CLOSED_AND_TIMED, ...moreReasons]);
  return { closed: kept, leftOut };
}

PLOTS.results = (plot, width) => {
  const card = plot.closest(".card");
  const { closed, leftOut } = closedIn(card, [["without accelerators", (result) => !isOnAccelerators(result)]]);
  const own = pageData.own.filter((result) => result.group === card.id).map((result) => ({ ...result, isRinged: true }));
  const points = [...closed, ...own].map(({ id, label, accelerator, accelerators, score, round, isRinged }) => {
    return { id, x: accelerators, y: score, label: `${label}, ${round}`, model: accelerator, isRinged };
  });
  return [markerFigure(plot, { points, units: ["accelerators", "minutes"], xBase: 2, height: 460, leftOut }, width)];
};

const formatRatio = (trend, ratio) => (ratio === null ? "" : trend === "scaling" ? `${Math.round(100 * ratio)}%` : `${ratio.toFixed(2)}x`);

function markOf(result, x, y, label = "") {
  const about = [result.label, `${systemOf(result)}, ${result.round}`, `${result.minutes} minutes`, result.marks].filter(Boolean);
  return { x, y, label, about, result: result.id };
}

function linesOf(everySeries, name, x) {
  const longest = sortedBy(everySeries, (series) => -series.length).slice(0, MOST_LINES);
  const traces = longest.map((series) => {
    const marks = series.map(({ result, ratio }) => markOf(result, x(result), ratio));
    return { name: name(series[0].result), style: "line", look: looks[series[0].result.accelerator], marks };
  });
  const rest = everySeries.length - longest.length;
  return { traces, unplotted: rest ? `It has no room for ${counted(rest, "shorter line")}, which the table has.` : "" };
}

// Each takes a trend's series, and an axis of the rounds.
const TREND_CHARTS = {
  best([series], rounds) {
    const brief = (result) => (result.accelerators ? `${result.accelerators} x ${result.accelerator.replace(/^\S+ /, "")}` : "");
    const marks = series.map(({ result }) => ({ ...markOf(result, rounds.names.indexOf(result.round), result.score, brief(result)), look: looks[result.accelerator] }));
    return { x: rounds, y: { title: "minutes to train", scale: "log" }, traces: marks.length > 1 ? [{ name: "", style: "line", marks }] : [] };
  },
  software: (everySeries, rounds) => ({
    x: rounds,
    y: { title: "speed-up since its first round", scale: "linear" },
    ...linesOf(everySeries, systemOf, (result) => rounds.names.indexOf(result.round)),
  }),
  scaling: (everySeries) => ({
    x: { title: "accelerators", scale: "doubling" },
    y: { title: "efficiency from its smallest size", scale: "percent" },
    ...linesOf(everySeries, (result) => `${result.hardware}, ${result.round}`, (result) => result.accelerators),
  }),
  generations(everySeries) {
    const [series, ...others] = sortedBy(everySeries, (each) => -each.length);
    return {
      x: { title: `speed-up over the slowest, at ${series[0].result.accelerators} accelerators`, scale: "linear" },
      y: { title: "", scale: "names", names: series.map(({ result }) => `${result.hardware}, ${result.round}`) },
      traces: series.map(({ result, ratio }, place) => {
        return { name: "", style: "bars", look: looks[result.accelerator], marks: [markOf(result, ratio, place, formatRatio("generations", ratio))] };
      }),
      unplotted: others.length ? `The table has ${counted(others.length, "other size")}.` : "",
    };
  },
};

for (const [trend, chartOf] of Object.entries(TREND_CHARTS)) {
  PLOTS[trend] = (plot) => {
    const { closed, leftOut } = closedIn(plot.closest(".card"));
    const everySeries = TRENDS[trend](closed);
    if (!everySeries.length) return [];
    const chart = chartOf(everySeries, { title: "round", scale: "names", names: byRound(closed).map((result) => result.round) });
    return [{ ...chartFigure(chart), leftOut: `${leftOut} ${chart.unplotted ?? ""}`, onClick: (id) => go({ result: id }) }];
  };
}

function fillTrend(table, trend) {
  const everySeries = TRENDS[trend](closedIn(table.closest(".card")).closed);
  const classes = all("th", table).map((header) => header.className);
  const rows = everySeries.flatMap((series) =>
    series.map(({ result, ratio }, place) => {
      const system = linkTo(`result/${result.id}`, result.label);
      const contents = [result.round, systemOf(result), result.minutes, result.marks, formatRatio(trend, ratio), system];
      const cells = contents.map((content, column) => Object.assign(element("td", content), { className: classes[column] }));
      return Object.assign(element("tr", ...cells), { className: place ? "" : "first" });
    }),
  );
  table.tBodies[0].replaceChildren(...rows);
  table.closest("details").hidden = !rows.length;
}

AFTER_FILTERING.push((wishes) => {
  for (const trend of Object.keys(TRENDS)) for (const table of all(`.trend.${trend}`)) fillTrend(table, trend);
  for (const fold of all("details:has(tr[data-result])")) fold.open = wishes.length > 0 && shownIds.size <= MOST_UNFOLDED;
});

// The cells of its row, and what the table has no room for.
function contentsOf(id) {
  const { label, values, more } = results[id];
  const row = document.querySelector(`tr[data-result="${id}"]`);
  const cells = all("th", row.closest("table")).map((header, column) => [header.textContent, row.cells[column].textContent]);
  const pairs = [...cells, ...Object.entries(more)].filter(([name, text]) => text && name !== "system");
  return [
    Object.assign(element("p", [...values.benchmark, ...values.round, ...values.division].filter(Boolean).join(" · ")), { className: "kicker" }),
    Object.assign(element("h2", label), { id: "result-title" }),
    Object.assign(element("dl", ...pairs.map(([name, text]) => element("div", element("dt", name), element("dd", text)))), { className: "settings" }),
  ];
}
