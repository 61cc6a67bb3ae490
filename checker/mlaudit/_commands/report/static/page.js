// Shows what the address says, and turns clicks into addresses. It is the last script of the module.

const PRINTED_PLOT_WIDTH = 660;
const SETTLING_MS = 150;

function showAddress() {
  const address = currentAddress();
  const view = VIEWS.includes(address.view) ? address.view : VIEWS[0];
  const result = Object.hasOwn(results, address.result) ? address.result : null;
  const linked = findings.find((finding) => finding.dataset.finding === address.finding);
  for (const each of VIEWS) byId(each).hidden = each !== view;
  for (const link of all("nav a")) link.setAttribute("aria-current", link.hash === `#${view}`);
  filters.hidden = !byId(view).querySelector(".filtered");

  const missing = [...filterResults(address.params), ...filterFindings(address.params, linked)];
  if (view !== address.view) missing.push(`part "${address.view}"`);
  if (address.result !== null && !result) missing.push(`result "${address.result}"`);
  if (address.finding !== null && !linked) missing.push(`finding "${address.finding}"`);
  const implementation = view === "code" ? openImplementation(address.params.get("of")) : null;
  if (view === "code" && address.params.has("of") && !implementation) missing.push("such code");
  byId("dead-link").hidden = !missing.length;
  byId("dead-link").textContent = `This report has no ${missing.join(" and no ")}. The link may be for another version of it.`;

  showResult(result);
  sortTables(address.params);
  fitTables();
  drawProgress();
  const remembered = history.state?.scrollY ?? null;
  if (linked && remembered === null) linked.scrollIntoView({ block: "center" });
  else if (implementation && !remembered) implementation.scrollIntoView();
  else scrollTo(0, remembered ?? 0);
}

// A link within the page keeps the filters and the sorting.
function follow(link) {
  const { view, result, finding, params } = parseAddress(link.hash);
  if (result) return go({ result });
  const changes = finding || String(params) ? { ...cleared(FINDING_PARAMS), ...Object.fromEntries(params) } : {};
  go({ view, result, finding, params: paramsWith({ of: "", ...changes }) });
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

function redraw() {
  if (document.documentElement.classList.contains("printing")) return;
  fitTables();
  drawProgress();
  redrawContests();
  drawResult();
}

// Printing does not scroll, and does not wait for a plot to follow the paper's width.
let openedForPrint = [];

function setPrinting(isPrinting) {
  const { classList } = document.documentElement;
  if (classList.contains("printing") === isPrinting) return;
  classList.toggle("printing", isPrinting);
  if (isPrinting) openedForPrint = all("details.code:not([open])");
  for (const each of openedForPrint) each.open = isPrinting;
  if (!isPrinting) return redraw();
  sight.disconnect();
  if (dialog.open) return drawResult(PRINTED_PLOT_WIDTH);
  drawProgress(PRINTED_PLOT_WIDTH);
  for (const container of all("#compare .card:not([hidden]) .plot")) {
    writeKey(container);
    drawContest(container, PRINTED_PLOT_WIDTH);
  }
}

let drawnWidth = innerWidth;
addEventListener(
  "resize",
  whenSettled(() => {
    if (innerWidth !== drawnWidth) redraw();
    drawnWidth = innerWidth;
  }),
);
addEventListener("scroll", whenSettled(rememberScroll));
addEventListener("popstate", showAddress);
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", ({ matches }) => setPrinting(matches));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
history.scrollRestoration = "manual";
showAddress();
