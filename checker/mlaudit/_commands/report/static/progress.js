// A contest's valid entries against their dates, with the record as a staircase.

function progressFigure(records) {
  const { benchmark, unit } = results[records[0]];
  const isRival = (id) => results[id].date && results[id].benchmark === benchmark && results[id].unit === unit;
  const dated = Object.keys(results).filter(isRival);
  const trace = (name, ids) => ({
    name,
    x: ids.map((id) => results[id].date),
    y: ids.map((id) => results[id].score),
    customdata: ids,
    hovertext: ids.map((id) => `${plain(results[id].label)}<br>${short(results[id].score)} ${unit}, ${results[id].date}`),
    hoverinfo: "text",
    cliponaxis: false,
  });
  const others = trace("other entries", dated.filter((id) => !records.includes(id)));
  const data = [
    { ...others, mode: "markers", marker: { color: colour("faint"), size: 7, opacity: 0.6 } },
    { ...trace("records", records), mode: "lines+markers", line: { color: colour("accent"), shape: "hv", width: 1.5 }, marker: { size: 7 } },
  ];
  return { data, layout: { xaxis: axis("", { type: "date" }), yaxis: logAxis(unit, dated.map((id) => results[id].score), 10, 8) } };
}

function drawProgress(width) {
  if (byId("leaderboard").hidden) return;
  for (const container of all(".progress .plot")) {
    const rows = [...container.closest(".card").querySelectorAll("tr[data-result]")];
    const records = rows.map((row) => row.dataset.result).sort((a, b) => results[b].score - results[a].score);
    for (const graph of drawFigures(container, [progressFigure(records)], width)) {
      graph.on("plotly_click", ({ points: [{ customdata: id }] }) => go({ result: id }));
    }
  }
}
