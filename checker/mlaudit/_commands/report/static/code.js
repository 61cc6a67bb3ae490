// The lines in which implementations differ. A file's are laid out when it is opened.

let patches = null;

function fillPatch(file) {
  patches ??= JSON.parse(byId("patches").textContent);
  const listing = file.appendChild(document.createElement("pre"));
  for (const [sign, number, text] of patches[file.dataset.patch]) {
    const line = listing.appendChild(document.createElement({ "+": "ins", "-": "del" }[sign] ?? "span"));
    line.dataset.number = sign === "@" ? "⋯" : `${number} ${sign}`;
    line.textContent = text;
  }
  delete file.dataset.patch;
}

// Returns it, if the report has it.
function openImplementation(id) {
  const linked = all("[data-implementation]").find((each) => each.dataset.implementation === id);
  if (linked) linked.open = true;
  return linked;
}

byId("code")?.addEventListener("toggle", ({ target }) => target.open && target.dataset.patch && fillPatch(target), true);
