// The plots of one result. Each builder turns the data of plot_data.py into plotly figures.

const MOST_POINTS_MARKED = 25;
const MOST_NAMED_RUNS = 12;
const AFTER_STOP = "after the clock";

const stateColour = (state) => colour({ dropped: "faint", failed: "error" }[state] ?? "accent");
const failureMark = () => ({ symbol: "x", size: 11, color: colour("error") });

// The run itself, what it evaluated after its end, and a cross where it failed.
function runCurves(run, metric) {
  const [x, y] = [run.places, run.qualities[metric]];
  const part = (name, from, to) => ({ name, x: x.slice(from, to), y: y.slice(from, to), text: plain(run.file) });
  const dash = run.state === "dropped" ? "dot" : "solid";
  const mode = x.length > MOST_POINTS_MARKED ? "lines" : "lines+markers";
  const line = { color: stateColour(run.state), width: 1.5, dash };
  const curves = [{ ...part(run.state, 0, run.inRun), mode, line, marker: { size: 4 }, connectgaps: true }];
  if (run.inRun < x.length) {
    const marker = { size: 5, symbol: "circle-open", color: colour("faint") };
    curves.push({ ...part(AFTER_STOP, run.inRun), mode: "markers", marker });
  }
  if (run.state === "failed" && run.inRun) {
    curves.push({ ...part("end of a failed run", run.inRun - 1, run.inRun), mode: "markers", marker: failureMark() });
  }
  return curves;
}

function qualityFigures({ goals, runs, curveUnit }) {
  return goals.map((goal, metric) => {
    const byName = Map.groupBy(runs.flatMap((run) => runCurves(run, metric)), (curve) => curve.name);
    const data = [...byName].flatMap(([name, alike]) =>
      alike.map((curve, number) => ({
        ...curve,
        hoverinfo: "x+y+text",
        legendgroup: name,
        showlegend: number === 0 && (runs.length > 1 || byName.size > 1),
        opacity: runs.length > 1 ? 0.75 : 1,
      })),
    );
    const xaxis = axis(curveUnit ?? "minutes since the start", { rangemode: "tozero" });
    const leftOut = runsLeftOut(runs, (run) => run.places.length, "evaluations");
    return { data, layout: { xaxis, yaxis: axis(goal.name), shapes: goalLines(goal) }, leftOut };
  });
}

function runFigures({ runs, kind, unit, mean, score }) {
  const numbered = runs.map((run, place) => ({ ...run, place, base: kind === "throughput" ? run.start : 0 }));
  const shapes = score === null ? [] : [level(score, `score ${short(score)}`, "text", "solid")];
  if (mean !== score) shapes.push(level(mean, `mean ${short(mean)}`, "text", "dot"));
  const described = (run) =>
    `${plain(run.file)}<br>${run.figure === null ? `no ${unit}` : `${short(run.figure)} ${unit}`}, ${run.state}`;
  const data = [...Map.groupBy(numbered, (run) => run.state)].map(([state, alike]) => ({
    type: "bar",
    width: 0.8,
    name: state,
    showlegend: state !== "failed",
    x: alike.map((run) => run.place),
    y: alike.map((run) => run.figure),
    base: alike.map((run) => run.base),
    hovertext: alike.map(described),
    hoverinfo: "text",
    marker: { color: stateColour(state), pattern: { shape: { dropped: "/", failed: "x" }[state] ?? "" } },
  }));
  const failed = numbered.filter((run) => run.state === "failed" && run.figure !== null);
  if (failed.length) {
    data.push({
      name: "failed run",
      mode: "markers",
      x: failed.map((run) => run.place),
      y: failed.map((run) => run.base + run.figure),
      hovertext: failed.map(described),
      hoverinfo: "text",
      marker: failureMark(),
      cliponaxis: false,
    });
  }
  const xaxis = runAxis(runs.map((run) => run.file), MOST_NAMED_RUNS);
  const layout = { barmode: "overlay", xaxis, yaxis: axis(unit, { rangemode: "tozero" }), shapes };
  return [{ data, layout, leftOut: runsLeftOut(runs, (run) => run.figure !== null, `${unit} to the target`) }];
}

function convergenceFigures({ benchmark, convergence, runs }) {
  const { sizes, means, limits, measured, axis: unit } = pageData.references[benchmark];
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
  const tickvals = [...new Set([...measured, batchSize])];
  const range = logRange([...near.map((index) => sizes[index]), batchSize]);
  const xaxis = axis("global batch size", { type: "log", range, tickvals, ticktext: tickvals.map(short) });
  const yaxis = axis(`${unit} to converge`, { range: [low - margin, high + margin] });
  return [{ data, layout: { xaxis, yaxis }, leftOut: runsLeftOut(runs, (run) => converged.includes(run), `${unit} to converge`) }];
}

PLOTS.quality = () => qualityFigures(results[openId]);
PLOTS.runs = () => runFigures(results[openId]);
PLOTS.split = () => [splitFigure(results[openId].runs)];
PLOTS.convergence = () => convergenceFigures(results[openId]);
