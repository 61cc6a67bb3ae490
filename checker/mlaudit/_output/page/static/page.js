// Shows what the address says, and turns clicks into addresses. It is the last script of the module.

const SETTLING_MS = 150;
let plottedFor = null;

// Without a `scrollY`, the page goes to what the address names.
function showAddress({ scrollY: height = null, open = null }) {
  const address = currentAddress();
  const view = viewOf(address.place);
  const linked = address.place === view ? null : PLACES.get(address.place);
  for (const each of VIEWS) each.hidden = each.id !== view;
  for (const link of all("nav a")) link.setAttribute("aria-current", link.hash === `#${view}`);
  for (const each of PLACES.values()) each.classList.toggle("linked", each === linked);

  const missing = PARTS.flatMap((show) => show(address));
  if (linked === undefined) missing.push(namedAsMissing(address.place));
  if (linked?.hidden) missing.push(`${namedAsMissing(address.place)} under these filters`);
  say(byId("dead-link"), missing.length ? `This page has no ${missing.join(" and no ")}. The link may be for another version of it.` : "");

  if (open) FOLDS.forEach((fold, index) => (fold.open = open.includes(index)));
  if (linked && height === null) unfold(linked);
  sortTables(address.params);
  fitTables();
  const plotted = `${view}?${paramsWith({ sort: "" })}`;
  if (plotted !== plottedFor) redrawPlots();
  plottedFor = plotted;
  if (linked && height === null) linked.scrollIntoView({ block: linked.offsetHeight < innerHeight / 2 ? "center" : "start" });
  else scrollTo(0, height ?? 0);
  rememberWhenSettled();
}

function namedAsMissing(place) {
  const [kind, ...id] = place.split("/");
  return id.length ? `${kind} "${id.join("/")}"` : `part "${kind}"`;
}

function unfold(place) {
  for (let fold = place.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// A link keeps the filters and the sorting. One that leads into a view sets that view's own controls anew.
function follow(link) {
  const { place, result, params } = parseAddress(link.hash);
  if (result) return go({ result });
  const view = PLACES.get(viewOf(place));
  const own = view && (view.id !== place || String(params)) ? all("form [name]", view).map((field) => field.name) : [];
  go({ place, result, params: paramsWith({ ...cleared(own), ...Object.fromEntries(params) }) });
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[href^='#']");
  const row = target.closest("tr[data-result]");
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link) {
    event.preventDefault();
    follow(link);
  } else if (target.closest("[data-table] th")) {
    sortOnClick(target.closest("th"));
  } else if (row && getSelection().isCollapsed) {
    go({ result: row.dataset.result });
  }
});
for (const form of all("main form")) form.addEventListener("submit", (event) => event.preventDefault());

function whenSettled(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, SETTLING_MS);
  };
}

const rememberWhenSettled = whenSettled(() => isPrinting() || rememberPosition());

function redraw() {
  fitTables();
  redrawPlots();
}

let openedForPrint = [];

// Paper has every fold open. The lines of code are so many that they are printed only from their own view.
function setPrinting(is) {
  if (isPrinting() === is) return;
  document.documentElement.classList.toggle("printing", is);
  if (is) openedForPrint = all("details:not([open], .view[hidden] .file)");
  for (const fold of openedForPrint) {
    fold.open = is;
    fold.dispatchEvent(new Event("toggle")); // the browser's own comes too late
  }
  redraw();
}

let drawnWidth = innerWidth;
addEventListener(
  "resize",
  whenSettled(() => {
    if (innerWidth !== drawnWidth && !isPrinting()) redraw();
    drawnWidth = innerWidth;
  }),
);
addEventListener("scroll", rememberWhenSettled);
addEventListener("toggle", rememberWhenSettled, true);
addEventListener("popstate", () => showAddress(history.state ?? {}));
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", ({ matches }) => setPrinting(matches));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => isPrinting() || redraw());
history.scrollRestoration = "manual";

// A reload goes back to what the address names, if that is more than a view.
const { place: firstPlace } = currentAddress();
showAddress({ ...history.state, ...(firstPlace === viewOf(firstPlace) ? {} : { scrollY: null }) });
drawFirstPlots();
