// Draws the document from the view, and turns what the reader does into changes of the view.

async function draw() {
  const wanted = view;
  document.body.ariaBusy = true;
  const needsLinks = view.linkSearch || openFolds().some(isLinkList);
  await Promise.all([loadTable(), loadDialog(), loadRests(), needsLinks && loadLinks()]);
  if (view !== wanted) return;
  drawTable();
  drawTargets();
  drawDialog();
  drawFolds(document);
  // Every link leads to a whole view, so that it can be copied or opened in a new tab.
  for (const link of document.querySelectorAll("a[data-go]"))
    link.href = addressOf({ ...view, ...changeOf(link) });
  document.body.ariaBusy = false;
}

function drawFolds(within) {
  for (const node of within.querySelectorAll("details[data-fold]")) {
    node.open = openFolds().includes(node.dataset.fold);
    if (node.open && node.drawContent) {
      node.drawContent();
      drawFolds(node);
    }
  }
}

function scrollToPart() {
  const part = byId(view.at);
  if (!part) return;
  part.scrollIntoView();
  if (dialog.open || part.contains(document.activeElement)) return;
  part.querySelector("h2, summary")?.focus({ preventScroll: true });
}

// An address that was sent or typed leads to the row that was unfolded last in its part.
function scrollToAddress() {
  scrollToPart();
  if (view.open === FIRST_VIEW.open) return;
  const last = `details[data-fold="${CSS.escape(openFolds().at(-1))}"]`;
  byId(view.at)?.querySelector(last)?.scrollIntoView();
}

async function follow(control) {
  if (control.ariaDisabled === "true") return;
  await go(changeOf(control));
  if (new URLSearchParams(control.dataset.go).has("at")) scrollToPart();
}

function toggleFold({ dataset: { fold }, open }, at) {
  const others = openFolds().filter((name) => name !== fold);
  go({ at, open: (open ? others : [...others, fold]).join(" ") }, { amend: true });
}

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const { target } = event;
  const row = target.closest("#table tbody tr");
  const rowLink = getSelection().isCollapsed
    ? (row?.matches(".said-row") ? row.previousSibling : row)?.querySelector("a")
    : null;
  const control = target.closest("[data-go]") ?? rowLink;
  const summary = target.closest("summary");
  if (!control && !summary) return;
  event.preventDefault();
  if (control) follow(control);
  else toggleFold(summary.parentNode, changeOf(summary).at);
});

function listenToList(at, { search, filter, row }, save) {
  const on = (selector, type, listener) =>
    byId(at).querySelector(selector).addEventListener(type, listener);
  on("input", "input", ({ target: { value } }) => {
    const isTypingOn = Boolean(view[search] && value);
    go({ at, [search]: value, [row]: 0 }, { amend: isTypingOn });
  });
  on("select", "change", ({ target: { value } }) => go({ at, [filter]: value, [row]: 0 }));
  on(".save", "click", save);
}

listenToList("pages", PAGE_KEYS, savePages);
if (byId("targets")) listenToList("links", LINK_KEYS, saveLinks);

// Back, Forward, or an address typed in. Only the last has no scroll position to return to.
addEventListener("popstate", async ({ state }) => {
  const closed = afterClosing;
  afterClosing = null;
  if (closed) return go(closed, { amend: true });
  view = viewAt(location.hash);
  await draw();
  if (!state) scrollToAddress();
});

byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
byId("close").addEventListener("click", closePage);
dialog.addEventListener("cancel", closePage);
// A press, not a click: a selection that is dragged out of the dialog also ends in a click there.
dialog.addEventListener("mousedown", ({ target, clientX: x, clientY: y, button }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && !button && (x < left || x > right || y < top || y > bottom)) closePage();
});
addEventListener("keydown", ({ key, altKey, ctrlKey, metaKey, shiftKey }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by && dialog.open && !(altKey || ctrlKey || metaKey || shiftKey)) step(by);
});

for (const type of ["beforeprint", "afterprint"]) {
  addEventListener(type, () => {
    isPrinting = type === "beforeprint";
    if (!dialog.open) {
      drawRows();
      drawTargetRows();
      drawFolds(document);
    }
    if (!isPrinting) draw();
  });
}

// On a reload, the browser would return to its place before the lists are drawn.
const placeLeft = history.state?.scroll;
await go({}, { amend: true });
if (placeLeft === undefined) scrollToAddress();
else scrollTo(0, placeLeft);
const keepPlace = () => history.replaceState({ ...history.state, scroll: scrollY }, "");
keepPlace();
addEventListener("scrollend", keepPlace);
