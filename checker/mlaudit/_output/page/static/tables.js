// Sorting, which the address gives as sort=TABLE:COLUMN or sort=TABLE:-COLUMN, and the headings' place.

const collator = new Intl.Collator("en", { numeric: true });
const firstOrders = new WeakMap();

const sortPrefix = (table) => `${table.dataset.table}:`;

function sortOnClick(header) {
  const prefix = sortPrefix(header.closest("table"));
  const minus = header.getAttribute("aria-sort") === "ascending" ? "-" : "";
  const others = currentAddress().params.getAll("sort").filter((each) => !each.startsWith(prefix));
  const params = paramsWith({ sort: [...others, `${prefix}${minus}${header.textContent}`] });
  go({ params }, { replace: Boolean(header.closest("dialog")) });
}

function sortTables(params) {
  for (const table of all("table[data-table]")) {
    const prefix = sortPrefix(table);
    const wish = params.getAll("sort").find((each) => each.startsWith(prefix))?.slice(prefix.length) ?? "";
    if (wish !== (table.dataset.sorted ?? "")) sortTable(table, wish);
  }
}

// Empty cells and invalid results stay last in both directions.
function sortTable(table, wish) {
  const body = table.tBodies[0];
  if (!firstOrders.has(table)) firstOrders.set(table, [...body.rows]);
  table.dataset.sorted = wish;
  const headers = all("th", table);
  for (const each of headers) each.removeAttribute("aria-sort");
  const sign = wish.startsWith("-") ? -1 : 1;
  const header = headers.find((each) => each.textContent === wish.replace(/^-/, ""));
  if (!header) return body.append(...firstOrders.get(table));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = firstOrders.get(table).map((row) => {
    const { textContent: text, dataset } = row.cells[header.cellIndex];
    const last = row.classList.contains("invalid") ? 3 : !text ? 2 : "value" in dataset ? 0 : 1;
    return { row, text, last, value: Number(dataset.value) };
  });
  keyed.sort((a, b) => a.last - b.last || sign * (a.value - b.value || collator.compare(a.text, b.text)));
  body.append(...keyed.map(({ row }) => row));
}

// A table that needs no box to scroll in keeps its headings at the top of the window.
function fitTables() {
  const boxes = all(".view:not([hidden]) .scroll");
  const fitting = boxes.map((box) => box.firstElementChild.offsetWidth <= box.offsetWidth);
  boxes.forEach((box, index) => box.classList.toggle("fits", fitting[index]));
}
