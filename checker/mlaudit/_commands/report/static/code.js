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

byId("code")?.addEventListener("toggle", ({ target }) => target.open && target.dataset.patch && fillPatch(target), true);
