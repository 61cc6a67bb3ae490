// Results as markers on two logarithmic axes. Each stands at its value. Where they cover each other, a number
// counts them, and a click lists them.

const COVERING_PIXELS = 10;
const MARKER_MARGIN = { l: 58, r: 22, t: 10, b: 46 };
const MOST_NAMED_IN_A_TOOLTIP = 8;

function seriesOfModel(model) {
  return { name: model || "not named", ...lookOf(Object.hasOwn(looks, model) ? looks[model] : 0) };
}

// `reasons` pairs words with a test of a result. One that passes none of the tests is kept.
function sortOut(ids, reasons) {
  const byReason = Map.groupBy(ids, (id) => reasons.find(([, applies]) => applies(results[id]))?.[0]);
  const kept = byReason.get(undefined) ?? [];
  const counts = reasons.filter(([words]) => byReason.has(words)).map(([words]) => `${byReason.get(words).length} ${words}`);
  return { kept, leftOut: counts.length ? `Of ${counted(ids.length, "result")}, this leaves out ${listed(counts)}.` : "" };
}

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

// A point has `x`, `y`, a `label` and a `model`, and may have an `id`, `isRinged` and `isHollow`.
// `lines` are lists of points of one model.
function markerFigure(plot, { points, units, xBase = 10, lines = [], height, leftOut }, width) {
  if (!points.length) return { data: [] };
  const size = [width - MARKER_MARGIN.l - MARKER_MARGIN.r, height - MARKER_MARGIN.t - MARKER_MARGIN.b];
  const fixed = { automargin: false, fixedrange: true, tickangle: 0 };
  const at = (some) => ({ x: some.map((point) => point.x), y: some.map((point) => point.y) });
  const xaxis = { ...logAxis(units[0], at(points).x, xBase, size[0] / 45), ...fixed };
  const yaxis = { ...logAxis(units[1], at(points).y), ...fixed };
  const crowds = crowdsOf(points, pixelsOn(xaxis, size[0]), pixelsOn(yaxis, size[1]));
  const crowdOf = new Map(crowds.flatMap((crowd) => crowd.map((point) => [point, crowd])));
  const figures = ({ model, x, y }) => [model, `${short(x)} ${units[0]}`, `${short(y)} ${units[1]}`].filter(Boolean).join(", ");
  const tooltip = (point) => {
    const crowd = [point, ...crowdOf.get(point).slice(0, MOST_NAMED_IN_A_TOOLTIP).filter((other) => other !== point)];
    const more = crowdOf.get(point).length - crowd.length;
    return [...crowd.map((each) => plain(`${each.label}: ${figures(each)}`)), ...(more ? [`and ${more} more`] : [])].join("<br>");
  };

  const data = lines.filter((line) => line.length > 1).map((line) => {
    const { name, color } = seriesOfModel(line[0].model);
    return { name: plain(`${name}, fastest`), mode: "lines", ...at(line), hoverinfo: "skip", showlegend: false, opacity: 0.6, line: { color, width: 1.5 } };
  });
  // The rarest are drawn last, on top.
  const byModel = [...Map.groupBy(points, (point) => point.model)].sort(([, a], [, b]) => b.length - a.length);
  for (const [model, own] of byModel) {
    const { name, color, symbol } = seriesOfModel(model);
    const marker = {
      symbol,
      size: own.map((point) => (point.isRinged ? 13 : 10)),
      opacity: 1,
      color: own.map((point) => `${color}${point.isHollow ? "00" : "80"}`),
      line: { color: own.map((point) => (point.isRinged ? colour("text") : color)), width: own.map((point) => (point.isRinged ? 2 : 1.2)) },
    };
    const customdata = own.map((point) => point.id ?? "");
    data.push({ name: plain(name), mode: "markers", ...at(own), customdata, hovertext: own.map(tooltip), hoverinfo: "text", cliponaxis: false, marker });
  }
  const covered = crowds.filter((crowd) => crowd.length > 1);
  data.push({
    name: "counts",
    mode: "text",
    ...at(covered.map((crowd) => crowd.reduce((a, b) => (b.x > a.x ? b : a)))),
    text: covered.map((crowd) => `\u2002\u2009${crowd.length}`),
    textposition: "middle right",
    textfont: { size: 10, color: colour("text") },
    hoverinfo: "skip",
    showlegend: false,
    cliponaxis: false,
  });
  return {
    data,
    layout: { xaxis, yaxis, height, margin: MARKER_MARGIN, showlegend: false, dragmode: false },
    key: points.some((point) => point.model) ? byModel.map(([model]) => seriesOfModel(model)).sort((a, b) => collator.compare(a.name, b.name)) : [],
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
