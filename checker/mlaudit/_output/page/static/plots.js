// Keeps a page's plots up to date, and draws each as it comes into sight.

const PRINTED_WIDTH = 660;
const DOWNLOADED = { width: 1200, height: 560, lineHeight: 20, lineLength: 160 };

// By a plot's data-plot. Each takes the plot and its width, and returns plotly figures, which may also have
// `key`, a list of {name, color, glyph}; `leftOut`, a sentence; and `onClick`, which takes a point's customdata.
const PLOTS = {};

const isPrinting = () => document.documentElement.classList.contains("printing");
const dataOfGroups = new WeakMap();

// The JSON that stands beside it.
function dataOf(plot) {
  const group = plot.closest(".plots");
  if (!dataOfGroups.has(group)) dataOfGroups.set(group, JSON.parse(group.querySelector("script").textContent));
  return dataOfGroups.get(group);
}

function plotly() {
  if (!window.Plotly) {
    const script = document.createElement("script");
    script.textContent = byId("plotting-library").textContent;
    document.head.append(script);
  }
  return window.Plotly;
}

function figuresOf(plot, width) {
  const figures = PLOTS[plot.dataset.plot](plot, width).filter(({ data }) => data.length);
  return figures.map((figure) => ({ ...figure, layout: themed(figure.layout, figures.length) }));
}

function erase(within) {
  for (const graph of all(".js-plotly-plot", within)) plotly().purge(graph);
  within.replaceChildren();
}

// All but the drawing is done at once, so that the page has its height from the start.
function layOut(plots) {
  const everyFigure = plots.map((plot) => figuresOf(plot, PRINTED_WIDTH)); // they read styles, so before any change
  plots.forEach((plot, place) => makeRoom(plot, everyFigure[place]));
}

function makeRoom(plot, figures) {
  const frame = plot.closest("figure");
  erase(plot);
  frame.hidden = !figures.length;
  plot.style.height = `${figures.reduce((sum, { layout }) => sum + layout.height, 0)}px`;
  const key = figures.flatMap((figure) => figure.key ?? []).map(({ name, color, glyph }) => {
    const swatch = element("i");
    swatch.dataset.glyph = glyph;
    swatch.style.color = color;
    return element("li", swatch, name);
  });
  frame.querySelector(".key").replaceChildren(...key);
  frame.querySelector(".picked").replaceChildren();
  say(frame.querySelector(".left-out"), [...new Set(figures.map((figure) => figure.leftOut))].join(" ").trim());
}

function draw(plot) {
  sight.unobserve(plot);
  erase(plot);
  // Printing does not wait for a plot to follow the paper's width.
  const width = isPrinting() ? PRINTED_WIDTH : undefined;
  figuresOf(plot, width ?? plot.clientWidth).forEach(({ data, layout, onClick }, place) => {
    const graph = plot.appendChild(element("div"));
    const save = { name: "Download as a picture", icon: plotly().Icons.camera, click: () => download(plot, place) };
    const config = {
      responsive: !width,
      displaylogo: false,
      modeBarButtons: [layout.dragmode ? ["autoScale2d", "resetScale2d", save] : [save]],
      displayModeBar: matchMedia(PHONE).matches ? false : "hover",
    };
    graph.style.height = `${layout.height}px`;
    plotly().newPlot(graph, data, { ...layout, width }, config);
    graph.on("plotly_click", ({ points: [{ customdata }] }) => customdata && onClick?.(customdata));
  });
}

// A picture leaves the page behind, so it takes the headings, the key, the notes and the small print with it.
function download(plot, place) {
  const { width, lineHeight, lineLength } = DOWNLOADED;
  const { data, layout } = figuresOf(plot, width)[place];
  const [frame, card] = [plot.closest("figure"), plot.closest(".card, dialog")];
  const textsOf = (found) => found.filter((each) => each && !each.hidden).map((each) => each.textContent.replace(/\s+/g, " ").trim()).filter(Boolean);
  const [name] = textsOf([frame.querySelector("figcaption")]);
  const subject = textsOf([document.querySelector("h1"), card.querySelector(".kicker"), ...card.querySelector("h2").childNodes]).join(" · ");
  const notes = [subject, ...textsOf([card.querySelector(".narrowed"), ...all(".aside", frame), document.querySelector("footer")])];
  const lines = notes.flatMap((note) => note.match(new RegExp(`\\S.{0,${lineLength}}(?=\\s|$)|\\S+`, "g")) ?? []);
  const top = 60 + lineHeight * lines.length;
  const height = top + Math.max(DOWNLOADED.height, layout.height, lineHeight * data.filter((trace) => trace.name && trace.showlegend !== false).length + 60);
  const subtitle = { text: lines.map(plain).join("<br>") };
  const title = { text: plain(name), subtitle, font: { color: colour("text") }, x: 0.01, y: 1 - 30 / height, yanchor: "bottom" };
  const whole = { ...layout, title, showlegend: true, legend: { traceorder: "normal" }, margin: { l: 70, r: 60, t: top, b: 50 } };
  plotly().downloadImage({ data, layout: whole }, { format: "png", width, height, scale: 2, filename: name });
}

const sight = new IntersectionObserver(
  (changes) => changes.filter((change) => change.isIntersecting).forEach(({ target }) => draw(target)),
  { rootMargin: "200px" },
);

// Paper has all the views, unless a dialog is open.
function shownPlots() {
  if (isPrinting() && document.querySelector("dialog[open]")) return all("dialog .plot");
  return all(".plot").filter((plot) => !plot.closest(isPrinting() ? ".card[hidden]" : ":is(.card, .view)[hidden]"));
}

function redrawPlots() {
  sight.disconnect();
  const plots = shownPlots();
  layOut(plots);
  plots.forEach(isPrinting() ? draw : (plot) => sight.observe(plot));
}

function drawFirstPlots() {
  const first = shownPlots()[0]?.closest("main .plots");
  if (first) all(".plot", first).forEach(draw);
}
