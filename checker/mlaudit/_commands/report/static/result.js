// What the dialog of a result holds: its template, its system's, and their findings.

function contentsOf(id) {
  const template = byId(`about-${id}`);
  const { system, path, systemPath } = template.dataset;
  const contents = [template, byId(`about-${system}`)].map((each) => each.content.cloneNode(true));
  const own = findings.filter((finding) => [path, systemPath].includes(finding.dataset.about));
  const list = contents[0].querySelector(".own-findings");
  list.hidden = !own.length;
  for (const finding of own) {
    const copy = list.appendChild(finding.cloneNode(true));
    copy.hidden = false;
    copy.removeAttribute("id");
    copy.classList.remove("linked");
  }
  return contents;
}
