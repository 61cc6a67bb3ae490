// Filters the results, and says so. results.py describes them.

const { results, looks, narrowedTo, ...pageData } = JSON.parse(byId("data").textContent);
const filters = byId("filters");
const FILTER_NAMES = [...Object.keys(Object.values(results)[0]?.values ?? {}), "search"];
const GROUPS = Map.groupBy(Object.keys(results), (id) => results[id].group);
// Each works out again what depends on who is shown.
const AFTER_FILTERING = [];
let filteredBy = null;
let shownIds = new Set();

const shownRows = (within) => all("tr[data-result]:not([hidden])", within);
const shownOf = (group) => (GROUPS.get(group) ?? []).filter((id) => shownIds.has(id));
const worded = (wishes) => listed(wishes.map(([name, value]) => `${name} "${value}"`));

function matching(wishes) {
  const tests = wishes.map(([name, value]) => {
    const isFound = searchFor(value);
    return name === "search" ? (result) => isFound(result.search) : (result) => result.values[name].includes(value);
  });
  return Object.keys(results).filter((id) => tests.every((test) => test(results[id])));
}

PARTS.push(({ place, params }) => {
  const view = PLACES.get(viewOf(place)) ?? document;
  byId("filtering").hidden = !view.querySelector(".filtered");
  fillForm(filters, params);
  const wishes = FILTER_NAMES.filter((name) => params.get(name)).map((name) => [name, params.get(name)]);
  if (JSON.stringify(wishes) !== filteredBy) {
    filteredBy = JSON.stringify(wishes);
    showResults(wishes);
  }
  return wishes.filter((wish) => wish[0] !== "search" && !matching([wish]).length).map((wish) => worded([wish]));
});

function showResults(wishes) {
  shownIds = new Set(matching(wishes));
  const total = Object.keys(results).length;
  for (const row of all("main tr[data-result]")) row.hidden = !shownIds.has(row.dataset.result);
  for (const card of all(".filtered")) showCard(card, wishes);
  for (const card of all(".unfiltered")) card.hidden = shownIds.size < total;
  for (const notice of all(".if-empty")) {
    notice.hidden = (total > 0 && !shownIds.size) || Boolean(notice.parentElement.querySelector(".card:not([hidden])"));
  }
  byId("clear").hidden = !wishes.length;
  byId("shown").value = `${shownIds.size} of ${total} shown`;
  byId("filtered").hidden = !wishes.length || !shownIds.size;
  byId("filtered").firstElementChild.textContent = `Only ${shownIds.size} of ${counted(total, "result")}: ${worded(wishes)}.`;
  say(byId("no-results"), wishes.length && !shownIds.size ? whyNone(wishes) : "");
  for (const update of AFTER_FILTERING) update(wishes);
}

// Each card says it again, since it may be printed or downloaded alone.
function showCard(card, wishes) {
  const [own, shown] = [all("tr[data-result]", card), shownRows(card)].map((rows) => new Set(rows.map((row) => row.dataset.result)).size);
  card.hidden = !shown;
  const sentences = narrowedTo ? [`This page has only ${narrowedTo}.`] : [];
  if (shown < own) sentences.push(`Only ${shown} of these ${own}: ${worded(wishes)}.`);
  say(card.querySelector(".narrowed"), sentences.join(" "));
}

function whyNone(wishes) {
  const ways = wishes.length < 2 ? [] : wishes.flatMap((wish) => {
    const { length } = matching(wishes.filter((other) => other !== wish));
    return length ? [` Without ${worded([wish])}, ${length} would.`] : [];
  });
  return `No result matches ${worded(wishes)}.${ways.join("")}`;
}

filters.addEventListener("input", ({ target }) => goWithField(target));
filters.addEventListener("reset", (event) => {
  event.preventDefault();
  go({ params: paramsWith(cleared(FILTER_NAMES)) });
});
