// What every page needs to draw with plotly.

const PALETTE = ["#3b7ddd", "#e8833a", "#2ca58d", "#d1495b", "#9467bd", "#b8a000", "#17b0cf", "#d66fb4", "#8c6d5b"];
const MOST_NAMED_BARS = 20;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
// Plotly reads tags and entities in every label.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const short = (number) => number.toLocaleString("en", { maximumSignificantDigits: 5 });
const axis = (text, more = {}) => ({ title: { text: plain(text), standoff: 8 }, ...more });

function level(value, name, shade, dash = "dash") {
  const line = { color: colour(shade), width: 1.5, dash };
  return { type: "line", xref: "paper", x0: 0, x1: 1, y0: value, y1: value, line, name, showlegend: true };
}

// `runs` have their `parts` in seconds: training, evaluation and the rest, each null if unknown.
function splitFigure(runs, names) {
  const data = ["training", "evaluation", "other"].map((name, index) => ({
    type: "bar",
    name,
    x: [...runs.keys()],
    y: runs.map((run) => run.parts[index]),
    hovertext: runs.map((run, place) => `${plain(names[place])}<br>${name}: ${short(run.parts[index] ?? 0)} s`),
    hoverinfo: "text",
    marker: { color: [PALETTE[2], PALETTE[4], colour("faint")][index] },
  }));
  const every = Math.ceil(runs.length / MOST_NAMED_BARS);
  const tickvals = [...runs.keys()].filter((place) => place % every === 0);
  const ticktext = tickvals.map((place) => plain(names[place].replace(/result_|\.txt$/g, "").slice(-12)));
  return {
    data: data.filter((part) => part.y.some((seconds) => seconds !== null)),
    layout: { barmode: "stack", xaxis: axis("run", { showgrid: false, tickvals, ticktext }), yaxis: axis("seconds") },
  };
}

function plotly() {
  if (!window.Plotly) {
    const script = document.createElement("script");
    script.textContent = document.getElementById("plotting-library").textContent;
    document.head.append(script);
  }
  return window.Plotly;
}

function themed({ data, layout, longLegend }, width, count) {
  const grid = { gridcolor: colour("rule"), zeroline: false, automargin: true };
  const beside = longLegend && width > 760;
  const rows = longLegend && !beside ? data.length : 0;
  return {
    ...layout,
    height: (beside ? Math.max(340, 21 * data.length + 40) : count > 1 ? 200 : 330) + 20 * rows,
    margin: { l: 8, r: 8, t: beside || count > 1 ? 28 : 52, b: 8 },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("muted") },
    showlegend: true,
    legend: beside ? {} : { orientation: "h", traceorder: "normal", x: 0, y: 1.02, yanchor: "bottom", maxheight: 0.7, tracegroupgap: 0 },
    hovermode: "closest",
    xaxis: { ...grid, ...layout.xaxis },
    yaxis: { ...grid, ...layout.yaxis },
  };
}

function erase(container) {
  for (const graph of container.querySelectorAll(".js-plotly-plot")) plotly().purge(graph);
  container.replaceChildren();
}

// Returns the graphs.
function drawFigures(container, figures) {
  erase(container);
  const config = { responsive: true, displaylogo: false, modeBarButtons: [["autoScale2d", "resetScale2d", "toImage"]] };
  return figures.map((figure) => {
    const graph = container.appendChild(document.createElement("div"));
    const { height, ...layout } = themed(figure, container.clientWidth, figures.length);
    graph.style.height = `${height}px`;
    plotly().newPlot(graph, figure.data, layout, config);
    return graph;
  });
}

