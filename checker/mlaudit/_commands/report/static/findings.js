// Filters the findings, and finds the one that a link names.

const findingFilters = byId("finding-filters");
const levelBoxes = all("[name=levels]");
const findings = all("#findings .finding");

// The one that the address names is shown whatever the filters.
PARTS.push(({ place, params }) => {
  if (!findingFilters) return [];
  const linked = PLACES.get(place);
  const unknown = fillForm(findingFilters, params);
  const [text, owner, code] = ["find", "submitter", "code"].map((name) => params.get(name));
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
    if (matches && finding.hidden) switchedOff.push(finding.dataset.level);
    if (isNarrowed && !finding.hidden) group.open = true;
  }
  for (const group of all("#findings :is(.code, .organisation)")) {
    group.hidden = !group.querySelector(".finding:not([hidden])");
  }
  const shown = findings.filter((finding) => !finding.hidden).length;
  const wishes = [["search", text], ["organisation", owner], ["code", code]].filter(([, value]) => value);
  say(byId("no-findings"), shown || switchedOff.length ? "" : `No finding matches ${worded(wishes)}.`);
  const reasons = [worded(wishes), ...[...new Set(switchedOff)].map((level) => `no ${levelName(level)}s`)].filter(Boolean);
  say(byId("filtered-findings"), shown && shown < findings.length ? `Only ${shown} of ${counted(findings.length, "finding")}: ${reasons.join(", ")}.` : "");
  offerSwitchedOff(isNarrowed || !shown ? switchedOff : []);
  if (byId("triage")) byId("triage").hidden = isNarrowed;
  return unknown;
});

const levelName = (level) => (level === "waived" ? "waived finding" : level);

function offerSwitchedOff(levels) {
  const notice = byId("hidden-findings");
  notice.hidden = !levels.length;
  const counts = [...Map.groupBy(levels, (level) => level)].map(([level, { length }]) => counted(length, levelName(level)));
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
