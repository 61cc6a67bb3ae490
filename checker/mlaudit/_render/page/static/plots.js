// The report's plots. Each builder turns the data of plot_data.py into plotly figures.

const { results, references } = JSON.parse(document.getElementById("data").textContent);

const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "x"];
const MOST_NAMED_RUNS = 12;
const MOST_IN_A_LEGEND = 20;

const stateColour = (state) => colour({ dropped: "faint", failed: "error" }[state] ?? "accent");

function groupedBy(items, key) {
  const groups = new Map();
  for (const item of items) groups.set(key(item), [...(groups.get(key(item)) ?? []), item]);
  return [...groups];
}

const logRange = (values) => [Math.min(...values) / 1.3, Math.max(...values) * 1.3].map(Math.log10);

// Plotly's own minor labels on a logarithmic axis read "2, 5", whatever the decade.
function logAxis(text, values, base = 10) {
  const range = logRange(values);
  const [low, high] = range.map((exponent) => exponent / Math.log10(base));
  const span = high - low;
  const steps = base === 2 || span > 4 ? [1] : span > 1 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const tickvals = [];
  for (let exponent = Math.floor(low); exponent <= high; exponent += Math.ceil(span / 14)) {
    tickvals.push(...steps.map((step) => step * base ** exponent));
  }
  return axis(text, { type: "log", range, tickvals, ticktext: tickvals.map(short) });
}

function qualityFigures({ goals, runs }) {
  return goals.map((goal, index) => ({
    data: groupedBy(runs, (run) => run.state).flatMap(([state, alike]) =>
      alike.map((run, number) => ({
        x: run.times,
        y: run.qualities[index],
        text: plain(run.file),
        hoverinfo: "x+y+text",
        mode: run.times.length > 25 ? "lines" : "lines+markers",
        connectgaps: true,
        name: state,
        legendgroup: state,
        showlegend: number === 0 && runs.length > 1,
        opacity: runs.length > 1 ? 0.75 : 1,
        marker: { size: 4 },
        line: { color: stateColour(state), width: 1.5, dash: state === "dropped" ? "dot" : "solid" },
      })),
    ),
    layout: {
      xaxis: axis("minutes since the start", { rangemode: "tozero" }),
      yaxis: axis(goal.name),
      shapes: goal.value === null ? [] : [level(goal.value, `target ${short(goal.value)}`, "good")],
    },
  }));
}

function runFigures({ runs, kind, minutes, score }) {
  const together = kind === "throughput";
  const numbered = runs.map((run, place) => ({ ...run, place }));
  const names = runs.map((run) => plain(run.file.replace(/^result_|\.txt$/g, "").slice(-8)));
  const shapes = score === null ? [] : [level(score, `score ${short(score)}`, "text", "solid")];
  if (minutes !== score) shapes.push(level(minutes, `mean ${short(minutes)}`, "text", "dot"));
  const data = groupedBy(numbered, (run) => run.state).map(([state, alike]) => ({
    type: "bar",
    width: 0.8,
    name: state,
    x: alike.map((run) => run.place),
    y: alike.map((run) => run.minutes),
    base: alike.map((run) => (together ? run.start : 0)),
    hovertext: alike.map((run) => `${plain(run.file)}<br>${short(run.minutes ?? 0)} minutes, ${state}`),
    hoverinfo: "text",
    marker: { color: stateColour(state), pattern: { shape: { dropped: "/", failed: "x" }[state] ?? "" } },
  }));
  const ticks = runs.length > MOST_NAMED_RUNS ? {} : { tickvals: [...runs.keys()], ticktext: names };
  const xaxis = axis("run", { showgrid: false, range: [-0.6, runs.length - 0.4], ...ticks });
  return [{ data, layout: { barmode: "overlay", xaxis, yaxis: axis("minutes"), shapes } }];
}

function convergenceFigures({ benchmark, convergence, runs }) {
  const { sizes, means, limits, measured, axis: unit } = references[benchmark];
  const { batchSize, mean } = convergence;
  const converged = runs.filter((run) => run.amount !== null);
  const curve = (name, y, shade, dash) => ({
    name,
    x: sizes,
    y,
    mode: "lines+markers",
    marker: { size: sizes.map((size) => (measured.includes(size) ? 6 : 0)), opacity: 1, line: { width: 0 } },
    line: { color: colour(shade), width: 1.5, dash },
  });
  const data = [
    curve("reference", means, "text", "solid"),
    curve("lowest allowed", limits, "error", "dash"),
    {
      name: "runs",
      x: converged.map(() => batchSize),
      y: converged.map((run) => run.amount),
      text: converged.map((run) => plain(run.file)),
      mode: "markers",
      marker: { color: colour("accent"), size: 7, opacity: 0.4 },
    },
    {
      name: "their mean",
      x: [batchSize],
      y: [mean],
      mode: "markers",
      marker: { color: colour("accent"), size: 11, symbol: "diamond", opacity: 0.9, line: { color: colour("card"), width: 1.5 } },
    },
  ];
  // The margin to the limit is too small to see on the whole curve, so the view starts near the result.
  const centre = Math.min(batchSize, sizes.at(-1));
  const near = [...sizes.keys()].filter((index) => sizes[index] >= centre / 2 && sizes[index] <= centre * 2);
  const heights = [...near.flatMap((index) => [means[index], limits[index]]), ...converged.map((run) => run.amount)];
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const margin = (high - low) / 10 || high / 10;
  const xaxis = {
    ...logAxis("global batch size", [...sizes, batchSize], 2),
    range: logRange([...near.map((index) => sizes[index]), batchSize]),
  };
  return [{ data, layout: { xaxis, yaxis: axis(`${unit} to converge`, { range: [low - margin, high + margin] }) } }];
}

function scatter(name, ids, x, y, marker) {
  return {
    name: plain(name),
    mode: "markers",
    x: ids.map((id) => results[id][x]),
    y: ids.map((id) => results[id][y]),
    customdata: ids,
    text: ids.map((id) => [results[id].label, results[id].accelerator].filter(Boolean).map(plain).join("<br>")),
    hoverinfo: "x+y+text",
    marker: { size: 10, opacity: 0.85, line: { color: colour("card"), width: 1 }, ...marker },
  };
}

const having = (ids, figure) => ids.filter((id) => results[id].ranked && results[id].score && results[id][figure]);
const valuesOf = (ids, figure) => ids.map((id) => results[id][figure]);

function scaleFigures(shown) {
  const ids = having(shown, "accelerators");
  if (!ids.length) return [];
  const groups = groupedBy(ids, (id) => results[id].accelerator).sort((a, b) => b[1].length - a[1].length);
  const rest = groups.splice(MOST_IN_A_LEGEND).flatMap(([, alike]) => alike);
  const data = [...groups, ...(rest.length ? [["others", rest]] : [])].map(([name, alike], index) =>
    scatter(name.slice(0, 44) || "not named", alike, "accelerators", "score", {
      color: PALETTE[index % PALETTE.length],
      symbol: SYMBOLS[index % SYMBOLS.length],
    }),
  );
  const xaxis = logAxis("accelerators", valuesOf(ids, "accelerators"), 2);
  return [{ data, layout: { xaxis, yaxis: logAxis("minutes", valuesOf(ids, "score")) }, longLegend: true }];
}

const tradeFigures = (figure, unit) => (shown) => {
  const ids = having(shown, figure);
  if (!ids.length) return [];
  const estimated = ids.filter((id) => figure === "kilojoules" && results[id].estimated);
  const measured = ids.filter((id) => !estimated.includes(id));
  const data = groupedBy(measured, (id) => results[id].unbeaten).map(([unbeaten, alike]) =>
    unbeaten
      ? scatter("unbeaten, counting quality", alike, "score", figure, { color: colour("good"), symbol: "diamond" })
      : scatter("beaten", alike, "score", figure, { color: colour("faint") }),
  );
  if (estimated.length) {
    data.push(scatter("estimate", estimated, "score", figure, { color: PALETTE[0], symbol: "x" }));
  }
  const xaxis = logAxis("minutes", valuesOf(ids, "score"));
  return [{ data, layout: { xaxis, yaxis: logAxis(unit, valuesOf(ids, figure)) } }];
};

const BUILDERS = {
  quality: qualityFigures,
  runs: runFigures,
  split: ({ runs }) => [splitFigure(runs, runs.map((run) => run.file))],
  convergence: convergenceFigures,
  scale: scaleFigures,
  cost: tradeFigures("usd", "USD"),
  energy: tradeFigures("kilojoules", "kJ"),
};

// `subject` is one result, or the ids of those to compare.
function draw(container, subject) {
  const graphs = drawFigures(container, BUILDERS[container.dataset.plot](subject));
  if (!graphs.length) container.textContent = "None of the results shown has these figures.";
  for (const graph of graphs) {
    graph.on("plotly_click", ({ points: [point] }) => {
      if (point.customdata) location.hash = `result/${point.customdata}`;
    });
  }
}

