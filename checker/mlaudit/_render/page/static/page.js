// Views, sorting, filtering and the dialog of a result. It follows plots.js in one module.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const filters = byId("filters");
const findingFilters = byId("finding-filters");
const dialog = byId("result");
const collator = new Intl.Collator("en", { numeric: true });
let view = null;

// Sorting. Empty cells and invalid results stay last in both directions.

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = [...body.rows].map((row) => {
    const { textContent: text, dataset } = row.cells[header.cellIndex];
    const last = row.classList.contains("invalid") ? 3 : !text ? 2 : "value" in dataset ? 0 : 1;
    return { row, text, last, value: Number(dataset.value) };
  });
  keyed.sort((a, b) => a.last - b.last || sign * (a.value - b.value || collator.compare(a.text, b.text)));
  body.append(...keyed.map(({ row }) => row));
}

// Filtering

const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);

function filterResults() {
  const { search, ...chosen } = Object.fromEntries(new FormData(filters));
  const matches = (result) =>
    Object.entries(chosen).every(([name, value]) => !value || result[name] === value) &&
    wordsOf(search).every((word) => result.search.includes(word));
  const shown = new Set(Object.keys(results).filter((id) => matches(results[id])));
  for (const row of all("main tr[data-result]")) row.hidden = !shown.has(row.dataset.result);
  for (const card of all(".filtered")) card.hidden = !card.querySelector("tr[data-result]:not([hidden])");
  const total = Object.keys(results).length;
  for (const card of all(".suite")) card.hidden = shown.size < total;
  byId("shown").value = `${shown.size} of ${total} shown`;
  byId("no-results").hidden = shown.size > 0;
  redrawComparisons();
}

function filterFindings() {
  const form = new FormData(findingFilters);
  const words = wordsOf(form.get("search"));
  for (const finding of all("#findings .finding")) {
    const text = `${finding.closest(".organisation").dataset.name} ${finding.textContent}`.toLowerCase();
    finding.hidden = !form.has(finding.dataset.severity) || !words.every((word) => text.includes(word));
  }
  for (const group of all("#findings :is(.code, .organisation)")) {
    group.hidden = !group.querySelector(".finding:not([hidden])");
    if (words.length && group.matches(".code")) group.open = true;
  }
  byId("no-findings").hidden = all("#findings .organisation:not([hidden])").length > 0;
}

// Plots across results are drawn when they scroll into sight.

const sight = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting)) {
      sight.unobserve(target);
      const rows = all(".side-by-side tr[data-result]:not([hidden])", target.closest(".card"));
      draw(target, rows.map((row) => row.dataset.result));
    }
  },
  { rootMargin: "200px" },
);

function redrawComparisons() {
  sight.disconnect();
  for (const plot of all("#compare .plot")) sight.observe(plot);
}

// Views, and the dialog

function openResult(id) {
  const template = byId(`about-${id}`);
  const { system, path, systemPath } = template.dataset;
  const body = byId("result-body");
  erase(body);
  body.append(...[template, byId(`about-${system}`)].map((each) => each.content.cloneNode(true)));
  const order = (finding) => ["error", "warning", "note"].indexOf(finding.dataset.severity);
  const own = all("#findings .finding").filter((finding) => [path, systemPath].includes(finding.dataset.about));
  const list = body.querySelector(".own-findings");
  list.hidden = !own.length;
  for (const finding of own.sort((a, b) => order(a) - order(b))) {
    list.appendChild(finding.cloneNode(true)).hidden = false;
  }
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  // After the next paint, so that the dialog does not wait for the plotting library.
  const plots = all(".plot", body);
  const drawAll = () => plots.forEach((plot) => plot.isConnected && draw(plot, results[id]));
  requestAnimationFrame(() => setTimeout(drawAll));
}

function followAddress() {
  const [name, id] = location.hash.slice(1).split("/");
  const views = all(".view");
  view = views.find((each) => each.id === name) ?? view ?? views[0];
  for (const each of views) each.hidden = each !== view;
  for (const link of all("nav a")) link.setAttribute("aria-current", link.hash === `#${view.id}`);
  filters.hidden = !view.querySelector(".filtered");
  if (name === "result" && Object.hasOwn(results, id)) openResult(id);
  else dialog.close();
}

document.addEventListener("click", ({ target }) => {
  const row = target.closest("tr[data-result]");
  if (target.closest("th")) sortBy(target.closest("th"));
  else if (target === dialog) dialog.close();
  else if (row && !target.closest("a") && getSelection().isCollapsed) location.hash = `result/${row.dataset.result}`;
});
dialog.addEventListener("close", () => {
  if (dialog.open) return; // another result was opened before this event arrived
  erase(byId("result-body"));
  history.replaceState(null, "", `#${view.id}`);
});
for (const form of all("main form")) form.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("input", filterResults);
filters.addEventListener("reset", () => setTimeout(filterResults));
findingFilters?.addEventListener("input", filterFindings);
addEventListener("hashchange", followAddress);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  redrawComparisons();
  followAddress();
});

followAddress();
filterResults();
if (findingFilters) filterFindings();
