// Filters the results, and works out again what depends on who is shown.

const filters = byId("filters");
const FILTER_NAMES = Object.keys(Object.values(results)[0]?.values ?? {});
const RESULT_PARAMS = [...FILTER_NAMES, "search", "only"];
let filteredBy = null;

const shownRows = (within) => all("tr[data-result]:not([hidden])", within);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// Returns what the address asks for that no result has.
function filterResults(params) {
  fillForm(filters, params);
  const chosen = FILTER_NAMES.filter((name) => params.get(name)).map((name) => [name, params.get(name)]);
  const has = (result, [name, value]) => result.values[name].includes(value);
  const unknown = chosen.filter((wish) => !Object.values(results).some((result) => has(result, wish)));
  const only = params.get("only")?.split(" ");
  const wishes = JSON.stringify(RESULT_PARAMS.map((name) => params.get(name)));
  if (wishes !== filteredBy) {
    filteredBy = wishes;
    const isFound = searchFor(params.get("search") ?? "");
    const matches = (id) =>
      chosen.every((wish) => has(results[id], wish)) && isFound(results[id].search) && (!only || only.includes(id));
    showResults(new Set(Object.keys(results).filter(matches)));
  }
  byId("clear").hidden = !RESULT_PARAMS.some((name) => params.get(name));
  const unknownIds = (only ?? []).filter((id) => !Object.hasOwn(results, id)).map((id) => ["result", id]);
  return [...unknown, ...unknownIds].map(([name, value]) => `${name} "${value}"`);
}

function showResults(shown) {
  for (const row of all("main tr[data-result]")) row.hidden = !shown.has(row.dataset.result);
  for (const card of all(".filtered")) card.hidden = !shownRows(card).length;
  const total = Object.keys(results).length;
  for (const card of all(".suite")) card.hidden = shown.size < total;
  byId("shown").value = `${shown.size} of ${total} shown`;
  byId("no-results").hidden = shown.size > 0;
  for (const card of all("#compare .card:not([hidden])")) {
    markUnbeaten(card);
    if (card.querySelector(".hyperparameters")) compareHyperparameters(card);
  }
  redrawContests();
}

const rivalsIn = (card) => all(".side-by-side tr[data-result]:not([hidden])", card).map((row) => row.dataset.result);

// As in unbeaten.py: lower is better in each figure.
function isUnbeaten(id, rivals) {
  const own = Object.entries(results[id].toBeat);
  return !rivals.some((rival) => {
    const other = results[rival].toBeat;
    return own.every(([name, value]) => other[name] <= value) && own.some(([name, value]) => other[name] < value);
  });
}

function markUnbeaten(card) {
  const rivals = rivalsIn(card);
  for (const cell of all("tr:not([hidden]) > td.unbeaten", card)) {
    const tag = Object.assign(element("span", "yes"), { className: "tag good" });
    cell.replaceChildren(...(isUnbeaten(cell.parentElement.dataset.result, rivals) ? [tag] : []));
  }
}

// The value that more cells have than any other, if there is one.
function commonest(texts) {
  const [first, second] = [...Map.groupBy(texts, (text) => text).values()].sort((a, b) => b.length - a.length);
  return first.length > (second?.length ?? 0) ? first[0] : null;
}

function compareHyperparameters(card) {
  const table = card.querySelector(".hyperparameters table");
  const rows = shownRows(table);
  const headers = all("th.minor", table);
  const shared = [];
  for (const header of rows.length ? headers : []) {
    const cells = rows.map((row) => row.cells[header.cellIndex]);
    const texts = cells.map((cell) => cell.textContent);
    const isShared = texts.every((text) => text === texts[0]);
    const usual = commonest(texts);
    if (isShared && usual) shared.push(element("div", element("dt", header.textContent), element("dd", usual)));
    header.hidden = isShared;
    for (const cell of cells) {
      cell.hidden = isShared;
      cell.classList.toggle("unusual", usual !== null && cell.textContent !== usual);
    }
  }
  card.querySelector(".differing").hidden = !rows.length || headers.every((each) => each.hidden);
  const list = card.querySelector(".shared");
  list.hidden = !shared.length;
  list.querySelector("summary").textContent = `With one value in every result that is shown: ${shared.length}`;
  list.querySelector("dl").replaceChildren(...shared);
}

filters.addEventListener("input", ({ target }) => goWithField(target));
filters.addEventListener("reset", (event) => {
  event.preventDefault();
  go({ params: paramsWith(cleared(RESULT_PARAMS)) });
});
