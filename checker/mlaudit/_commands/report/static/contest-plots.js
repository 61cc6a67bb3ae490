// The plots across results. They are laid out in pixels, so that no marker covers another.

const SYMBOLS = ["circle", "square", "diamond"];
const MARKER_ROOM = 15;
const MARGIN = { l: 58, r: 10, t: 8, b: 46 };
const HEIGHTS = { scale: 460, cost: 330, energy: 330 }; // as in report.css
const MOST_NAMED_IN_A_MARKER = 8;

const having = (ids, figure) => ids.filter((id) => results[id].score && results[id][figure]);

function modelSeries(ids) {
  const byModel = Map.groupBy(having(ids, "accelerators"), (id) => results[id].accelerator);
  return [...byModel.keys()].sort(collator.compare).map((model) => {
    const place = models.indexOf(model);
    return {
      name: model || "not named",
      ids: byModel.get(model),
      colour: PALETTE[place % PALETTE.length],
      symbol: SYMBOLS[Math.floor(place / PALETTE.length) % SYMBOLS.length],
    };
  });
}

const standingSeries = (figure) => (rivals) => {
  const standing = (id) => {
    if (figure === "kilojoules" && results[id].estimated) return "estimate";
    return isUnbeaten(id, rivals) ? "unbeaten" : "beaten";
  };
  const byStanding = Map.groupBy(having(rivals, figure), standing);
  return [
    { name: "unbeaten", colour: colour("good"), symbol: "diamond" },
    { name: "beaten", colour: colour("faint"), symbol: "circle" },
    { name: "estimate", colour: PALETTE[0], symbol: "square" },
  ].flatMap((each) => (byStanding.has(each.name) ? [{ ...each, ids: byStanding.get(each.name) }] : []));
};

const unitOf = (figure, id) => ({ score: results[id].unit, usd: "USD", kilojoules: "kJ" })[figure] ?? figure;

const CONTEST_PLOTS = {
  scale: { series: modelSeries, x: "accelerators", y: "score", joined: true },
  cost: { series: standingSeries("usd"), x: "score", y: "usd" },
  energy: { series: standingSeries("kilojoules"), x: "score", y: "kilojoules" },
};

function pixelScale({ range: [low, high] }, pixels) {
  return {
    toPixels: (value) => ((Math.log10(value) - low) / (high - low)) * pixels,
    toValue: (place) => 10 ** (low + (place / pixels) * (high - low)),
  };
}

// Each point takes the nearest free place to its left or right, at most `reach` pixels away.
// Without one it joins the marker that is in its way, of its own series if it can.
function placeMarkers(points, reach) {
  const markers = [];
  const inTheWay = (x, y) => markers.filter((each) => Math.hypot(each.x - x, each.y - y) < MARKER_ROOM - 0.01);
  const steps = Math.floor(reach / MARKER_ROOM);
  const shifts = Array.from({ length: 2 * steps + 1 }, (_, n) => Math.ceil(n / 2) * (n % 2 ? 1 : -1) * MARKER_ROOM);
  for (const point of points) {
    const shift = shifts.find((each) => !inTheWay(point.x + each, point.y).length);
    if (shift === undefined) {
      const near = shifts.flatMap((each) => inTheWay(point.x + each, point.y));
      const own = near.find((each) => each.series === point.series && each.origin === point.x);
      const joined = own ?? near[0];
      joined.ids.push(point.id);
      if (joined.series !== point.series) joined.series = null;
    } else {
      markers.push({ x: point.x + shift, y: point.y, origin: point.x, series: point.series, ids: [point.id] });
    }
  }
  return markers;
}

// A series' lowest result at each x, from left to right.
function lowest(ids, { x, y }) {
  const byPlace = Map.groupBy(ids, (id) => results[id][x]);
  const best = [...byPlace.values()].map((alike) => alike.reduce((a, b) => (results[b][y] < results[a][y] ? b : a)));
  return best.sort((a, b) => results[a][x] - results[b][x]);
}

function markerText(ids, { x, y }) {
  const lines = ids.slice(0, MOST_NAMED_IN_A_MARKER).map((id) => {
    const result = results[id];
    const figures = `${short(result[x])} ${unitOf(x, id)}, ${short(result[y])} ${unitOf(y, id)}`;
    return ids.length > 1 ? `${plain(result.label)}: ${figures}` : [plain(result.label), plain(result.accelerator), figures].filter(Boolean).join("<br>");
  });
  if (ids.length > lines.length) lines.push(`and ${ids.length - lines.length} more`);
  return lines.join("<br>");
}

function contestFigure(kind, rivals, width) {
  const plot = CONTEST_PLOTS[kind];
  const series = plot.series(rivals);
  const ids = series.flatMap((each) => each.ids);
  if (!ids.length) return null;
  const size = [width - MARGIN.l - MARGIN.r, HEIGHTS[kind] - MARGIN.t - MARGIN.b];
  const fixed = { automargin: false, fixedrange: true, tickangle: 0 };
  const values = (figure) => ids.map((id) => results[id][figure]);
  const xaxis = { ...logAxis(unitOf(plot.x, ids[0]), values(plot.x), plot.joined ? 2 : 10, size[0] / 45), ...fixed };
  const yaxis = { ...logAxis(unitOf(plot.y, ids[0]), values(plot.y)), ...fixed };
  const [across, up] = [pixelScale(xaxis, size[0]), pixelScale(yaxis, size[1])];

  const lines = new Map(series.map((each) => [each, plot.joined ? lowest(each.ids, plot) : []]));
  const points = series.flatMap((each) =>
    each.ids.map((id) => ({ id, series: each, x: across.toPixels(results[id][plot.x]), y: up.toPixels(results[id][plot.y]) })),
  );
  const isOnLine = (point) => Number(lines.get(point.series).includes(point.id));
  points.sort((a, b) => isOnLine(b) - isOnLine(a) || a.y - b.y);
  // A third of the way to twice as many accelerators still reads as the same number.
  const reach = plot.joined ? Math.min((across.toPixels(2) - across.toPixels(1)) / 3, size[0] / 12) : MARKER_ROOM;
  const markers = placeMarkers(points, Math.max(reach, MARKER_ROOM));
  const markerOf = new Map(markers.flatMap((marker) => marker.ids.map((id) => [id, marker])));
  const placed = (some) => ({ x: some.map(({ x }) => across.toValue(x)), y: some.map(({ y }) => up.toValue(y)) });

  const data = [...lines].filter(([, line]) => line.length > 1).map(([each, line]) => ({
    name: `${plain(each.name)}, fastest`,
    mode: "lines",
    ...placed(line.map((id) => markerOf.get(id))),
    hoverinfo: "skip",
    opacity: 0.6,
    line: { color: each.colour, width: 1.5 },
  }));
  for (const [each, own] of Map.groupBy(markers, (marker) => marker.series)) {
    data.push({
      name: plain(each?.name ?? "several"),
      mode: "markers+text",
      ...placed(own),
      customdata: own.map((marker) => marker.ids.join(" ")),
      text: own.map((marker) => (marker.ids.length > 1 ? String(marker.ids.length) : "")),
      textfont: { color: each ? "#fff" : colour("card"), size: 9, weight: 700 },
      hovertext: own.map((marker) => markerText(marker.ids, plot)),
      hoverinfo: "text",
      cliponaxis: false,
      marker: {
        color: each?.colour ?? colour("text"),
        symbol: each?.symbol ?? "circle",
        size: own.map((marker) => (marker.ids.length > 1 ? MARKER_ROOM : 11)),
        opacity: 1,
        line: { color: colour("card"), width: 0.5 },
      },
    });
  }
  return { data, layout: { xaxis, yaxis, height: HEIGHTS[kind], margin: MARGIN, showlegend: false, dragmode: false } };
}

function drawContest(container, width = container.clientWidth) {
  const figure = contestFigure(container.dataset.plot, rivalsIn(container.closest(".card")), width);
  for (const graph of drawFigures(container, figure ? [figure] : [], width)) {
    graph.on("plotly_click", ({ points: [{ customdata: ids }] }) => {
      go(ids.includes(" ") ? { params: paramsWith({ only: ids }) } : { result: ids });
    });
  }
}

// The key is written at once, so that the page keeps its height when the plot is drawn.
function writeKey(container) {
  const series = CONTEST_PLOTS[container.dataset.plot].series(rivalsIn(container.closest(".card")));
  container.closest("figure").hidden = !series.length;
  const items = series.map((each) => {
    const swatch = Object.assign(element("i"), { className: each.symbol });
    swatch.style.background = each.colour;
    return element("li", swatch, each.name);
  });
  container.nextElementSibling.replaceChildren(...items);
}

const sight = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting && change.target.clientWidth)) {
      sight.unobserve(target);
      drawContest(target);
    }
  },
  { rootMargin: "200px" },
);

// Each plot is drawn when it scrolls into sight.
function redrawContests() {
  sight.disconnect();
  for (const container of all("#compare .plot")) {
    writeKey(container);
    sight.observe(container);
  }
}
