// Overlays the two sides' runs, from the data of plots.py.

const SIDE_COLOURS = { old: PALETTE[0], new: PALETTE[1] };

// `points` gives a run's x and y.
function overlay(runs, points, shape = "linear") {
  const named = new Set();
  return runs.flatMap((run) => {
    const [x, y] = points(run);
    if (!y.some((value, index) => value !== null && x[index] !== null)) return [];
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
  }));

function paceFigures({ runs, unit }) {
  // A pace holds from the end of the stretch before, and the first from 0.
  const steps = ({ paceEnds, paces }) => [[0, ...paceEnds], [paces[0] ?? null, ...paces]];
  return [{ data: overlay(runs, steps, "vh"), layout: { xaxis: axis(unit), yaxis: axis(`${unit} a second`) } }];
}

const BUILDERS = {
  time: qualityFigures("times", "minutes since the start"),
  training: qualityFigures("amounts"),
  pace: paceFigures,
  split: ({ runs }) => [splitFigure(runs, runs.map((run) => `${run.side} ${run.file}`))],
};

drawWhenSeen((plot, comparison) => {
  const figures = BUILDERS[plot.dataset.plot](comparison).filter(({ data }) => data.length);
  plot.closest("figure").hidden = !figures.length;
  drawFigures(plot, figures);
});
