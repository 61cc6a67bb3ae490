// The plots across the results of one contest.

const FIGURE_NAMES = { accelerators: "a count of accelerators", usd: "a cost", kilojoules: "an energy" };

const unitOf = (figure, result) => ({ score: result.unit, usd: "USD", kilojoules: "kJ" })[figure] ?? figure;

// The points of the results that are shown, and have a valid score and that figure.
function contestPoints(plot, figure, x, y) {
  const { kept, leftOut } = resultsToPlot(plot.closest(".card").dataset.group, [
    ["of inference", (result) => result.kind === "inference"],
    ["without a valid score", (result) => !result.toBeat || !result.score],
    [`without ${FIGURE_NAMES[figure]}`, (result) => !result[figure]],
  ]);
  const points = kept.map((result) => ({ id: result.id, x: result[x], y: result[y], label: result.label, model: result.accelerator }));
  return { points, leftOut, units: kept.length ? [x, y].map((each) => unitOf(each, kept[0])) : [] };
}

// At each x, from left to right.
const lowest = (points) => leastOfEach(points, (point) => point.x, "y").sort((a, b) => a.x - b.x);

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
