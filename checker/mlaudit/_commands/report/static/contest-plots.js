// The plots across the results of one contest.

const FIGURE_NAMES = { accelerators: "a count of accelerators", usd: "a cost", kilojoules: "an energy" };

const unitOf = (figure, id) => ({ score: results[id].unit, usd: "USD", kilojoules: "kJ" })[figure] ?? figure;

// The points of the results that are shown, and have a valid score and that figure.
function contestPoints(plot, figure, x, y) {
  const { kept, leftOut } = sortOut(shownOf(plot.closest(".card").dataset.group), [
    ["of inference", (result) => result.kind === "inference"],
    ["without a valid score", (result) => !result.toBeat || !result.score],
    [`without ${FIGURE_NAMES[figure]}`, (result) => !result[figure]],
  ]);
  const points = kept.map((id) => ({ id, x: results[id][x], y: results[id][y], label: results[id].label, model: results[id].accelerator }));
  return { points, leftOut, units: kept.length ? [x, y].map((each) => unitOf(each, kept[0])) : [] };
}

// The lowest at each x, from left to right.
function lowest(points) {
  const best = [...Map.groupBy(points, (point) => point.x).values()].map((alike) => alike.reduce((a, b) => (b.y < a.y ? b : a)));
  return best.sort((a, b) => a.x - b.x);
}

PLOTS.scale = (plot, width) => {
  const plotted = contestPoints(plot, "accelerators", "accelerators", "score");
  const lines = [...Map.groupBy(plotted.points, (point) => point.model).values()].map(lowest);
  return [markerFigure(plot, { ...plotted, lines, xBase: 2, height: 460 }, width)];
};

const againstScore = (figure) => (plot, width) => {
  const plotted = contestPoints(plot, figure, "score", figure);
  const rivals = rivalsIn(plot.closest(".card"));
  for (const point of plotted.points) {
    point.isRinged = isUnbeaten(point.id, rivals);
    point.isHollow = figure === "kilojoules" && results[point.id].estimated;
  }
  return [markerFigure(plot, { ...plotted, height: 330 }, width)];
};

PLOTS.cost = againstScore("usd");
PLOTS.energy = againstScore("kilojoules");
