// The dialog of one result.

const dialog = byId("result");
const dialogBody = byId("result-body");
let openId = null;

function showResult(id) {
  if (id === openId) return;
  openId = id;
  erase(dialogBody);
  if (id === null) return dialog.close();
  const template = byId(`about-${id}`);
  const { system, path, systemPath } = template.dataset;
  dialogBody.append(...[template, byId(`about-${system}`)].map((each) => each.content.cloneNode(true)));
  const own = findings.filter((finding) => [path, systemPath].includes(finding.dataset.about));
  const list = dialogBody.querySelector(".own-findings");
  list.hidden = !own.length;
  for (const finding of own) {
    const copy = list.appendChild(finding.cloneNode(true));
    copy.hidden = false;
    copy.classList.remove("linked");
  }
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  // After the next paint, so that the dialog does not wait for the plotting library.
  requestAnimationFrame(() => setTimeout(drawResult));
}

function drawResult(width) {
  for (const plot of all(".plot", dialogBody)) drawFigures(plot, RESULT_PLOTS[plot.dataset.plot](results[openId]), width);
}

dialog.addEventListener("close", () => {
  if (dialog.open || openId === null) return; // the address closed it, or has opened another since
  if (history.state?.openedHere) return history.back();
  const own = all("table", dialogBody).map(sortPrefix);
  const sort = currentAddress().params.getAll("sort").filter((each) => !own.some((prefix) => each.startsWith(prefix)));
  go({ result: null, params: paramsWith({ sort }) });
});

// A drag that selects text may end on the backdrop, and then also counts as a click on the dialog.
let isPressedOnBackdrop = false;
const isOnBackdrop = ({ target, clientX: x, clientY: y }) => {
  const box = dialog.getBoundingClientRect();
  return target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom);
};
dialog.addEventListener("pointerdown", (event) => (isPressedOnBackdrop = isOnBackdrop(event)));
dialog.addEventListener("click", (event) => isPressedOnBackdrop && isOnBackdrop(event) && dialog.close());
