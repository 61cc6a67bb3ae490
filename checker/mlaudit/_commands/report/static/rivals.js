// What depends on which results of a contest are shown: who is unbeaten, and which hyperparameters differ.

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
  const everyone = all(".side-by-side tr[data-result]", card).map((row) => row.dataset.result);
  for (const cell of all("tr:not([hidden]) > td.unbeaten", card)) {
    const id = cell.parentElement.dataset.result;
    const [words, className] = isUnbeaten(id, everyone) ? ["yes", "tag good"] : ["only of those shown", "tag"];
    cell.replaceChildren(...(isUnbeaten(id, rivals) ? [Object.assign(element("span", words), { className })] : []));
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

AFTER_FILTERING.push(() => {
  for (const card of all("#compare .card:not([hidden])")) {
    markUnbeaten(card);
    if (card.querySelector(".hyperparameters")) compareHyperparameters(card);
  }
});
