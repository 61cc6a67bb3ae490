// Overlays the two sides' runs, from the data of plots.py.

const SIDE_COLOURS = { old: PALETTE[0], new: PALETTE[1] };

const hasPoints = ([x, y]) => y.some((value, index) => value !== null && x[index] !== null);

// `points` gives a run's x and y.
function overlay(runs, points, shape = "linear") {
  const named = new Set();
  return runs.flatMap((run) => {
    const [x, y] = points(run);
    if (!hasPoints([x, y])) return [];
    const name = run.failed ? `${run.side}, failed` : run.side;
    const showlegend = !named.has(name);
    named.add(name);
    // Checkpoints may be evaluated in any order.
    const order = [...x.keys()].sort((a, b) => x[a] - x[b]);
    return {
      x: order.map((index) => x[index]),
      y: order.map((index) => y[index]),
      name,
      legendgroup: name,
      showlegend,
      text: plain(`${run.side}: ${run.file}`),
      hoverinfo: "x+y+text",
      mode: x.length > 25 || shape !== "linear" ? "lines" : "lines+markers",
      connectgaps: true,
      opacity: 0.75,
      marker: { size: 5, symbol: run.side === "old" ? "circle" : "diamond" },
      line: { color: SIDE_COLOURS[run.side], width: 1.5, dash: run.failed ? "dot" : "solid", shape },
    };
  });
}

const qualityFigures = (field, title) => ({ goals, runs, unit }) =>
  goals.map((goal, index) => ({
    data: overlay(runs, (run) => [run[field], run.qualities[index]]),
    layout: {
      xaxis: axis(title ?? unit, { rangemode: "tozero" }),
      yaxis: axis(goal.name),
      shapes: goalLines(goal),
    },
    leftOut: runsLeftOut(runs, (run) => hasPoints([run[field], run.qualities[index]]), "such evaluations"),
  }));

function paceFigures({ runs, unit }) {
  // A pace holds from the end of the stretch before, and the first from 0.
  const steps = ({ paceEnds, paces }) => [[0, ...paceEnds], [paces[0] ?? null, ...paces]];
  const layout = { xaxis: axis(unit), yaxis: axis(`${unit} a second`) };
  return [{ data: overlay(runs, steps, "vh"), layout, leftOut: runsLeftOut(runs, (run) => hasPoints(steps(run)), "a pace") }];
}

// A side's band and mean where all of its runs reach a quality, and rings where only some do.
function reachTraces({ side, runs, levels }, qualities) {
  const placed = levels.map((each, index) => ({ ...each, quality: qualities[index] }));
  const [all, some] = [(n) => n === runs, (n) => n < runs].map((fits) => placed.filter(({ reached }) => reached && fits(reached)));
  const color = SIDE_COLOURS[side];
  const described = ({ reached, low, high }) => `${side}: ${reached} of ${runs} runs, ${short(low)} to ${short(high)}`;
  const trace = (points, figure) => ({ x: points.map((each) => each.quality), y: points.map((each) => each[figure]), legendgroup: side });
  const edge = { mode: "lines", line: { width: 0 }, hoverinfo: "skip", showlegend: false };
  const mean = (points) => ({ ...trace(points, "mean"), text: points.map(described), hoverinfo: "x+y+text" });
  return [
    { ...trace(all, "low"), ...edge },
    { ...trace(all, "high"), ...edge, fill: "tonexty", fillcolor: `${color}33` },
    { ...mean(all), name: side, mode: all.length > 25 ? "lines" : "lines+markers", line: { color, width: 2 } },
    { ...mean(some), name: `${side}, only some runs`, mode: "markers", marker: { color, size: 6, symbol: "circle-open" } },
  ].filter(({ x }) => x.length);
}

const reachFigures = ({ goals, reach, reachUnit }) =>
  goals.map((goal, index) => {
    const { sides, qualities, isReversed } = reach[index];
    const upright = ({ y0, ...shape }) => ({ ...shape, xref: "x", yref: "paper", x0: y0, x1: y0, y0: 0, y1: 1 });
    return {
      data: sides.flatMap((side) => reachTraces(side, qualities)),
      layout: {
        xaxis: axis(goal.name, { autorange: isReversed ? "reversed" : true }),
        yaxis: axis(reachUnit, { rangemode: "tozero" }),
        shapes: goalLines(goal).map(upright),
      },
    };
  });

// Each side's bars stand on a band of its colour, under its name.
function sidesSplitFigures({ runs }) {
  const figure = splitFigure(runs);
  const sides = runs.map((run) => run.side);
  const shapes = [...new Set(sides)].map((side) => ({
    type: "rect",
    layer: "below",
    x0: sides.indexOf(side) - 0.5,
    x1: sides.lastIndexOf(side) + 0.5,
    yref: "paper",
    y0: 0,
    y1: 1,
    fillcolor: `${SIDE_COLOURS[side]}22`,
    line: { width: 0 },
    label: { text: side, textposition: "top center", font: { color: SIDE_COLOURS[side], weight: 700 } },
  }));
  const tallest = Math.max(...runs.map((run) => run.parts.reduce((sum, seconds) => sum + seconds, 0)));
  const yaxis = { ...figure.layout.yaxis, range: [0, 1.15 * tallest] };
  return [{ ...figure, layout: { ...figure.layout, shapes, yaxis } }];
}

const BUILDERS = {
  reach: reachFigures,
  time: qualityFigures("times", "minutes since the start"),
  training: qualityFigures("amounts"),
  pace: paceFigures,
  split: sidesSplitFigures,
};

for (const [kind, figuresFrom] of Object.entries(BUILDERS)) {
  PLOTS[kind] = (plot) => {
    const comparison = dataOf(plot);
    return figuresFrom(comparison).map((figure) => ({ ...figure, leftOut: `${comparison.leftOut} ${figure.leftOut ?? ""}` }));
  };
}
