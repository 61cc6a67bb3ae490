// Draws the charts that charts.py describes. A script may add the scales "linear", "percent" and "names", and "bars".

const DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"];
const ROW_HEIGHT = 20; // of a bar, or a line of the legend
const HEIGHT = 380;
const WIDE_HEIGHT = 460;

function chartAxis({ title, scale, names, limit = null }, values) {
  const spanned = limit === null ? values : [...values, limit];
  if (scale === "log") return logAxis(title, spanned, 10, 8);
  if (scale === "doubling") {
    const doubling = logAxis(title, spanned, 2, matchMedia(PHONE).matches ? 6 : 16);
    return { ...doubling, ticktext: doubling.tickvals.map((count) => (count < 1 ? "" : short(count))) };
  }
  if (scale === "percent") return axis(title, { tickformat: ".0%", rangemode: "tozero" });
  if (scale === "linear") return axis(title, { ticksuffix: "x" });
  const range = [-0.6, names.length - 0.4];
  return axis(title, { range, tickvals: [...names.keys()], ticktext: names.map(plain), showgrid: false });
}

// Lines of one model have its colour, and differ in their dashes. A mark may have a look of its own.
function plotlyTraces({ name, style, marks, look }, place, traces) {
  const { color: shade, symbol } = look === undefined ? { color: colour("faint") } : lookOf(look);
  const namesakes = traces.slice(0, place).filter((other) => other.look === look && other.style === style);
  const own = marks.map((mark) => (mark.look === undefined ? { color: shade, symbol } : lookOf(mark.look)));
  const labels = matchMedia(PHONE).matches ? "" : "+text"; // a phone has no room for them
  const column = (field) => marks.map((mark) => mark[field]);
  const trace = {
    x: column("x"),
    y: column("y"),
    name: plain(name),
    showlegend: Boolean(name),
    hovertext: marks.map((mark) => mark.about.map(plain).join("<br>")),
    hoverinfo: "text",
    customdata: column("result"),
    text: marks.map((mark) => plain(mark.label ?? "")),
    textfont: { size: 10.5 },
    cliponaxis: false,
    line: { color: shade, width: 1.5, dash: DASHES[namesakes.length % DASHES.length] },
    marker: { color: own.map((each) => each.color), symbol: own.map((each) => each.symbol ?? "circle"), size: 7 },
  };
  if (style === "bars") return [{ ...trace, type: "bar", orientation: "h", textposition: "outside", marker: { color: shade } }];
  if (style === "dots") return [{ ...trace, mode: "markers", marker: { ...trace.marker, size: 8, opacity: 0.6 } }];
  if (style === "faint") return [{ ...trace, mode: "markers", marker: { color: colour("faint"), size: 5, opacity: 0.5 } }];
  if (style === "band") {
    const outline = { x: [...trace.x, ...trace.x.toReversed()], y: [...column("high"), ...column("low").toReversed()] };
    const band = { ...outline, mode: "none", fill: "toself", fillcolor: `${shade}30`, hoverinfo: "skip", showlegend: false };
    return [band, { ...trace, mode: "lines" }];
  }
  if (style === "chosen") {
    const ink = colour("text");
    const reach = (field) => marks.map((mark) => Math.abs((mark[field] ?? mark.y) - mark.y));
    const error_y = { array: reach("high"), arrayminus: reach("low"), color: ink, thickness: 1, width: 3, visible: "low" in marks[0] };
    const marker = { color: ink, symbol: "circle-open", size: 14, line: { width: 2 } };
    return [{ ...trace, mode: `markers${labels}`, textposition: "bottom left", error_y, marker }];
  }
  return [{ ...trace, mode: `lines+markers${labels}`, textposition: marks.map(sideClearOfLine) }];
}

function sideClearOfLine({ y }, place, marks) {
  const [before, after] = [marks[place - 1]?.y ?? y, marks[place + 1]?.y ?? y];
  if (before === y && after === y) return place % 2 ? "bottom center" : "top center";
  if (before <= y && after <= y) return "top center";
  if (before >= y && after >= y) return "bottom center";
  return before > y ? "top right" : "top left";
}

function limitLines(x, y) {
  const lines = y.limit ? [level(y.limit, "deadline", "error")] : [];
  if (!x.limit) return lines;
  const upright = { xref: "x", x0: x.limit, x1: x.limit, yref: "paper", y0: 0, y1: 1 };
  return [...lines, { ...level(0, "budget", "warning"), ...upright }];
}

function chartFigure({ x, y, traces, is_wide: isWide }) {
  const drawn = traces.filter((trace) => trace.marks.length);
  if (!drawn.length) return { data: [] };
  const marks = drawn.flatMap((trace) => trace.marks);
  const heights = marks.flatMap((mark) => [mark.y, mark.low ?? mark.y, mark.high ?? mark.y]);
  // On a phone the legend is one column.
  const phoneHeight = matchMedia(PHONE).matches ? 300 + ROW_HEIGHT * drawn.filter(({ name }) => name).length : 0;
  const layout = {
    xaxis: chartAxis(x, marks.map((mark) => mark.x)),
    yaxis: chartAxis(y, heights),
    shapes: limitLines(x, y),
    barmode: "overlay",
    height: Math.max(isWide ? WIDE_HEIGHT : HEIGHT, ROW_HEIGHT * (y.names?.length ?? 0) + 70, phoneHeight),
    margin: { l: 8, r: y.scale === "names" ? 44 : 8, t: 12, b: 8 },
  };
  return { data: drawn.flatMap(plotlyTraces), layout };
}

PLOTS.chart = (plot) => [chartFigure(dataOf(plot)[all(".plot", plot.closest(".plots")).indexOf(plot)])];
