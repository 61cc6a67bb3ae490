// What every page needs to draw with plotly.

const PALETTE = ["#3b7ddd", "#e8833a", "#2ca58d", "#d1495b", "#9467bd", "#b8a000", "#17b0cf", "#d66fb4", "#8c6d5b", "#6aa528"];
const SYMBOLS = Object.entries({ circle: "●", square: "■", diamond: "◆", "triangle-up": "▲", "triangle-down": "▼", cross: "✚" });
const MOST_NAMED_BARS = 20;
const PHONE = "(pointer: coarse), (max-width: 700px)";

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
// Plotly reads tags and entities in every label.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const short = new Intl.NumberFormat("en", { maximumSignificantDigits: 5 }).format;
const axis = (text, more = {}) => ({ title: { text: plain(text), standoff: 8 }, ...more });

// A look is a number. Colours come round again with another symbol.
function lookOf(look) {
  const [symbol, glyph] = SYMBOLS[Math.floor(look / PALETTE.length) % SYMBOLS.length];
  return { color: PALETTE[look % PALETTE.length], symbol, glyph };
}

// `reasons` pairs words with a test of an item. One that passes none of the tests is kept.
function sortOut(items, noun, reasons) {
  const byReason = Map.groupBy(items, (item) => reasons.find(([, applies]) => applies(item))?.[0]);
  const counts = reasons.filter(([words]) => byReason.has(words)).map(([words]) => `${byReason.get(words).length} ${words}`);
  const leftOut = counts.length ? `Of ${counted(items.length, noun)}, this leaves out ${listed(counts)}.` : "";
  return { kept: byReason.get(undefined) ?? [], leftOut };
}

function runsLeftOut(runs, isPlotted, lacking) {
  return sortOut(runs, "run", [[`without ${lacking}`, (run) => !isPlotted(run)]]).leftOut;
}

function level(value, name, shade, dash = "dash") {
  const line = { color: colour(shade), width: 1.5, dash };
  return { type: "line", xref: "paper", x0: 0, x1: 1, y0: value, y1: value, line, name, showlegend: true };
}

const goalLines = ({ value, label }) => (value === null ? [] : [level(value, `${label} ${short(value)}`, "good")]);

// For a bar of each run. Only some are named where there are many, each by its own file.
function runAxis(names, mostNamed = MOST_NAMED_BARS) {
  const every = Math.ceil(names.length / mostNamed);
  const tickvals = [...names.keys()].filter((place) => place % every === 0);
  const ticktext = tickvals.map((place) => plain(names[place].replace(/result_|\.txt$/g, "").slice(-12)));
  return axis("run", { showgrid: false, range: [-0.6, names.length - 0.4], tickvals, ticktext });
}

// `runs` have their `parts` in seconds: training, evaluation and the rest, each null if unknown.
function splitFigure(runs) {
  const data = ["training", "evaluation", "other"].map((name, index) => ({
    type: "bar",
    name,
    x: [...runs.keys()],
    y: runs.map((run) => run.parts[index]),
    hovertext: runs.map((run) => `${plain([run.side, run.file].filter(Boolean).join(": "))}<br>${name}: ${short(run.parts[index] ?? 0)} s`),
    hoverinfo: "text",
    marker: { color: [PALETTE[2], PALETTE[4], colour("faint")][index] },
  }));
  return {
    data: data.filter((part) => part.y.some((seconds) => seconds !== null)),
    layout: { barmode: "stack", xaxis: runAxis(runs.map((run) => run.file)), yaxis: axis("seconds") },
    leftOut: runsLeftOut(runs, (run) => run.parts.some((seconds) => seconds !== null), "parts that the log marks"),
  };
}

function themed(layout, count) {
  // A swipe on a phone scrolls the page.
  const isFixed = matchMedia(PHONE).matches;
  const grid = { gridcolor: colour("rule"), zeroline: false, automargin: true, fixedrange: isFixed };
  return {
    height: count > 1 ? 220 : 330,
    margin: { l: 8, r: 8, t: count > 1 ? 28 : 52, b: 8 },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("muted") },
    showlegend: true,
    legend: { orientation: "h", traceorder: "normal", x: 0, y: 1.02, yanchor: "bottom", maxheight: 0.7, tracegroupgap: 0 },
    hovermode: "closest",
    dragmode: isFixed ? false : "zoom",
    ...layout,
    xaxis: { ...grid, ...layout.xaxis },
    yaxis: { ...grid, ...layout.yaxis },
  };
}

// Leaves a tenth of the span free at each end.
function logRange(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)].map(Math.log10);
  const margin = Math.max((high - low) / 10, high === low ? 0.1 : 0.002);
  return [low - margin, high + margin];
}

// Plotly's own minor labels on a logarithmic axis read "2, 5", whatever the decade.
function logAxis(text, values, base = 10, mostTicks = 14) {
  const range = logRange(values);
  const [low, high] = range.map((exponent) => exponent / Math.log10(base));
  const span = high - low;
  const tickvals = [];
  if (base === 2 && span < 2) {
    tickvals.push(...new Set(values));
  } else if (span < 0.5) {
    const [least, most] = range.map((exponent) => 10 ** exponent);
    const unit = 10 ** Math.floor(Math.log10((most - least) / 3));
    const step = unit * [5, 2, 1].find((size) => (most - least) / (size * unit) >= 3 || size === 1);
    for (let count = Math.ceil(least / step); count * step <= most; count++) tickvals.push(count * step);
  } else {
    const steps = base === 2 || 3 * span > mostTicks ? [1] : span > 1 || 6 * span > mostTicks ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
    const first = steps.length > 1 ? Math.floor(low) : Math.ceil(low);
    for (let exponent = first; exponent <= high; exponent += Math.ceil(span / mostTicks)) {
      tickvals.push(...steps.map((step) => step * base ** exponent));
    }
  }
  return axis(text, { type: "log", range, tickvals, ticktext: tickvals.map(short) });
}
