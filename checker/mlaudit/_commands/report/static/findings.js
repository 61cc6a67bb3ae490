// Filters the findings, and finds the one that a link names.

const findingFilters = byId("finding-filters");
const FINDING_PARAMS = ["find", "submitter", "code", "levels"];
const levelBoxes = all("[name=levels]");
const findings = all("#findings .finding");

// Returns what the address asks for that no finding has. A `linked` one is shown whatever the filters.
function filterFindings(params, linked) {
  if (!findingFilters) return [];
  const unknown = fillForm(findingFilters, params);
  const [text, owner, code] = FINDING_PARAMS.map((name) => params.get(name));
  const levels = params.get("levels")?.split(" ");
  for (const box of levelBoxes) box.checked = levels ? levels.includes(box.value) : box.defaultChecked;
  const shownLevels = levelBoxes.filter((box) => box.checked).map((box) => box.value);
  const isFound = searchFor(text ?? "");
  const isNarrowed = Boolean(text || owner || code);
  const switchedOff = [];
  for (const finding of findings) {
    const group = finding.closest(".code");
    const { name } = finding.closest(".organisation").dataset;
    const isOfKind = (!owner || owner === name) && (!code || code === group.dataset.code);
    const words = () => `${name} ${group.querySelector(".meaning").textContent} ${finding.dataset.key} ${finding.textContent}`;
    const matches = isOfKind && (!text || isFound(words().toLowerCase()));
    finding.hidden = finding !== linked && !(matches && shownLevels.includes(finding.dataset.level));
    finding.classList.toggle("linked", finding === linked);
    if (matches && finding.hidden) switchedOff.push(finding.dataset.level);
    if (finding === linked || (isNarrowed && !finding.hidden)) group.open = true;
  }
  for (const group of all("#findings :is(.code, .organisation)")) {
    group.hidden = !group.querySelector(".finding:not([hidden])");
  }
  const isEmpty = findings.every((finding) => finding.hidden);
  byId("no-findings").hidden = !isEmpty || switchedOff.length > 0;
  offerSwitchedOff(isNarrowed || isEmpty ? switchedOff : []);
  if (byId("triage")) byId("triage").hidden = isNarrowed;
  return unknown;
}

function offerSwitchedOff(levels) {
  const notice = byId("hidden-findings");
  notice.hidden = !levels.length;
  const counts = [...Map.groupBy(levels, (level) => level)].map(([level, { length }]) => {
    return `${length} ${level === "waived" ? "waived finding" : level}${length > 1 ? "s" : ""}`;
  });
  notice.firstElementChild.textContent = `Matching, but hidden: ${counts.join(", ")}.`;
}

function showLevels(boxes) {
  const isUsual = levelBoxes.every((box) => boxes.includes(box) === box.defaultChecked);
  go({ params: paramsWith({ levels: isUsual ? "" : boxes.map((box) => box.value).join(" ") || "none" }) });
}

findingFilters?.addEventListener("input", ({ target }) => {
  if (target.name === "levels") return showLevels(levelBoxes.filter((box) => box.checked));
  goWithField(target);
});
byId("hidden-findings")?.querySelector("button").addEventListener("click", () => showLevels(levelBoxes));
