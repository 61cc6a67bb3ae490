// A contest's valid entries against their dates, with the record as a staircase.

PLOTS.progress = (plot) => {
  const card = plot.closest(".card");
  const records = all("tr[data-result]", card).map((row) => row.dataset.result).sort((a, b) => results[b].score - results[a].score);
  const { unit } = results[records[0]];
  const { kept: dated, leftOut } = resultsToPlot(card.dataset.group, [
    ["without a valid score", (result) => !result.toBeat],
    ["without a date", (result) => !result.date],
  ]);
  const kept = dated.map((result) => result.id);
  const at = (ids) => ({ x: ids.map((id) => results[id].date), y: ids.map((id) => results[id].score) });
  const markers = (name, ids, marker) => ({
    name,
    ...at(ids),
    mode: "markers",
    marker,
    customdata: ids,
    hovertext: ids.map((id) => `${plain(results[id].label)}<br>${short(results[id].score)} ${unit}, ${results[id].date}`),
    hoverinfo: "text",
    cliponaxis: false,
  });
  const data = [
    { name: "the record", ...at(records), mode: "lines", line: { color: colour("accent"), shape: "hv", width: 1.5 }, hoverinfo: "skip" },
    markers("other entries", kept.filter((id) => !records.includes(id)), { color: colour("faint"), size: 7, opacity: 0.6 }),
    markers("records", records.filter((id) => kept.includes(id)), { color: colour("accent"), size: 7, opacity: 0.8 }),
  ];
  const layout = { xaxis: axis("", { type: "date" }), yaxis: logAxis(unit, at([...records, ...kept]).y, 10, 8) };
  return [{ data, layout, leftOut, onClick: (id) => go({ result: id }) }];
};
