// Results as markers on two logarithmic axes. Each stands at its value. Where they cover each other, a number
// counts them, and a click lists them.

const COVERING_PIXELS = 10;
const MARKER_MARGIN = { l: 58, r: 22, t: 10, b: 46 };
const MOST_NAMED_IN_A_TOOLTIP = 8;

function seriesOfModel(model) {
  return { name: model || "not named", ...lookOf(Object.hasOwn(looks, model) ? looks[model] : 0) };
}

// The results of a group that are shown, with their ids, but for those that a reason leaves out.
function resultsToPlot(group, reasons) {
  return sortOut(shownOf(group).map((id) => ({ id, ...results[id] })), "result", reasons);
}

// Of each group with one key, the item with the least of a figure.
function leastOfEach(items, key, figure) {
  const groups = [...Map.groupBy(items, key).values()];
  return groups.map((alike) => alike.reduce((a, b) => (b[figure] < a[figure] ? b : a)));
}

const coordinates = (points) => ({ x: points.map((point) => point.x), y: points.map((point) => point.y) });

function pixelsOn({ range: [low, high] }, length) {
  return (value) => ((Math.log10(value) - low) / (high - low)) * length;
}

function crowdsOf(points, across, up) {
  const crowds = [];
  for (const point of points.toSorted((a, b) => a.y - b.y)) {
    const [x, y] = [across(point.x), up(point.y)];
    const near = crowds.findLast((crowd) => Math.hypot(crowd.x - x, crowd.y - y) < COVERING_PIXELS);
    if (near) near.points.push(point);
    else crowds.push({ x, y, points: [point] });
  }
  return crowds.map((crowd) => crowd.points);
}

function lineTrace(points) {
  const { name, color } = seriesOfModel(points[0].model);
  return {
    name: plain(`${name}, fastest`),
    mode: "lines",
    ...coordinates(points),
    hoverinfo: "skip",
    showlegend: false,
    opacity: 0.6,
    line: { color, width: 1.5 },
  };
}

function markerTrace(points, tooltip) {
  const { name, color, symbol } = seriesOfModel(points[0].model);
  const ifRinged = (ringed, otherwise) => points.map((point) => (point.isRinged ? ringed : otherwise));
  return {
    name: plain(name),
    mode: "markers",
    ...coordinates(points),
    customdata: points.map((point) => point.id ?? ""),
    hovertext: points.map(tooltip),
    hoverinfo: "text",
    cliponaxis: false,
    marker: {
      symbol,
      size: ifRinged(13, 10),
      opacity: 1,
      color: points.map((point) => `${color}${point.isHollow ? "00" : "80"}`),
      line: { color: ifRinged(colour("text"), color), width: ifRinged(2, 1.2) },
    },
  };
}

function countsTrace(crowds) {
  return {
    name: "counts",
    mode: "text",
    ...coordinates(crowds.map((crowd) => crowd.reduce((a, b) => (b.x > a.x ? b : a)))),
    text: crowds.map((crowd) => `\u2002\u2009${crowd.length}`),
    textposition: "middle right",
    textfont: { size: 10, color: colour("text") },
    hoverinfo: "skip",
    showlegend: false,
    cliponaxis: false,
  };
}

function tooltipOf(point, crowd, figures) {
  const named = [point, ...crowd.slice(0, MOST_NAMED_IN_A_TOOLTIP).filter((other) => other !== point)];
  const lines = named.map((each) => plain(`${each.label}: ${figures(each)}`));
  if (crowd.length > named.length) lines.push(`and ${crowd.length - named.length} more`);
  return lines.join("<br>");
}

// A point has `x`, `y`, a `label` and a `model`, and may have an `id`, `isRinged` and `isHollow`.
// `lines` are lists of points of one model.
function markerFigure(plot, { points, units, xBase = 10, lines = [], height, leftOut }, width) {
  if (!points.length) return { data: [] };
  const size = [width - MARKER_MARGIN.l - MARKER_MARGIN.r, height - MARKER_MARGIN.t - MARKER_MARGIN.b];
  const fixed = { automargin: false, fixedrange: true, tickangle: 0 };
  const values = coordinates(points);
  const xaxis = { ...logAxis(units[0], values.x, xBase, size[0] / 45), ...fixed };
  const yaxis = { ...logAxis(units[1], values.y), ...fixed };
  const crowds = crowdsOf(points, pixelsOn(xaxis, size[0]), pixelsOn(yaxis, size[1]));
  const crowdOf = new Map(crowds.flatMap((crowd) => crowd.map((point) => [point, crowd])));
  const figures = ({ model, x, y }) => [model, `${short(x)} ${units[0]}`, `${short(y)} ${units[1]}`].filter(Boolean).join(", ");
  // The rarest are drawn last, on top.
  const byModel = [...Map.groupBy(points, (point) => point.model).values()].sort((a, b) => b.length - a.length);
  const key = byModel.map(([{ model }]) => seriesOfModel(model)).sort((a, b) => collator.compare(a.name, b.name));
  return {
    data: [
      ...lines.filter((line) => line.length > 1).map(lineTrace),
      ...byModel.map((own) => markerTrace(own, (point) => tooltipOf(point, crowdOf.get(point), figures))),
      countsTrace(crowds.filter((crowd) => crowd.length > 1)),
    ],
    layout: { xaxis, yaxis, height, margin: MARKER_MARGIN, showlegend: false, dragmode: false },
    key: points.some((point) => point.model) ? key : [],
    leftOut,
    onClick: (id) => pick(plot, crowdOf.get(points.find((point) => point.id === id)), figures),
  };
}

function pick(plot, crowd, figures) {
  if (crowd.length === 1) return go({ result: crowd[0].id });
  const list = plot.closest("figure").querySelector(".picked");
  const item = (point) => element("li", point.id ? linkTo(`result/${point.id}`, point.label) : point.label, ` ${figures(point)}`);
  list.replaceChildren(...crowd.map(item));
  list.scrollIntoView({ block: "nearest" });
}
