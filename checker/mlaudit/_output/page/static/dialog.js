// The dialog of one result. The page's own script has `contentsOf`, which takes its id.

const dialog = byId("result");
const dialogBody = byId("result-body");
let openId = null;

PARTS.push(({ result }) => {
  const isKnown = Object.hasOwn(results, result);
  showResult(isKnown ? result : null);
  return result === null || isKnown ? [] : [`result "${result}"`];
});

function showResult(id) {
  if (id === openId) return;
  openId = id;
  erase(dialogBody);
  if (id === null) return dialog.close();
  dialogBody.append(...contentsOf(id));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  layOut(all(".plot", dialogBody));
  // After the next paint, so that the dialog does not wait for the plotting library.
  requestAnimationFrame(() => setTimeout(() => all(".plot", dialogBody).forEach(draw)));
}

dialog.addEventListener("close", () => {
  if (dialog.open || openId === null) return; // the address closed it, or has opened another since
  if (history.state?.openedHere) return history.back();
  const own = all("[data-table]", dialogBody).map(sortPrefix);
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
