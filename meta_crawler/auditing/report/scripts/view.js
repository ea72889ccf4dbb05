// The view is the report's only state, and the address is where it is kept.

const FIRST_VIEW = {
  at: "", // the id of the part to scroll to
  open: [...document.querySelectorAll("details[open]")].map((fold) => fold.dataset.fold).join(" "),
  search: "",
  filter: "pages",
  part: "", // the folder or family that the table keeps to
  sort: "-findings",
  row: "0",
  linkSearch: "",
  linkFilter: "all",
  linkRow: "0",
  page: "", // the URL of the page in the dialog
  list: "", // what that page was opened from, if not the table
};
let view = viewAt(location.hash);

// "#pages?filter=error" is { at: "pages", filter: "error" }, and otherwise the first view.
function viewAt(address) {
  const [, at, query] = /^#?([^?]*)\??(.*)$/s.exec(address);
  return { ...FIRST_VIEW, ...Object.fromEntries(new URLSearchParams(query)), at };
}

function addressOf({ at, ...rest }) {
  const chosen = Object.entries(rest).filter(([key, value]) => String(value) !== FIRST_VIEW[key]);
  const query = String(new URLSearchParams(chosen)).replace(/%2F|%3A/g, decodeURIComponent);
  return `#${at}${query && "?"}${query}`;
}

// With `amend`, Back skips the view that is left: a letter typed, a step with an arrow.
// An entry of the history knows its `scroll`, and how many pages were `opened` to get to it.
function go(change, { amend = false } = {}) {
  if (afterClosing) return Object.assign(afterClosing, change);
  const address = addressOf({ ...view, ...change });
  const isNew = !amend && address !== addressOf(view);
  const before = view.page ? (history.state?.opened ?? 0) : 0;
  const isCounted = isNew && (before || !view.page);
  view = viewAt(address);
  const state = { scroll: scrollY, opened: view.page ? before + Boolean(isCounted) : 0 };
  history[isNew ? "pushState" : "replaceState"](state, "", address);
  return draw();
}

// Closing goes back to before the dialog was opened, so that Back does not open it again.
// The list may have turned since, so the view that is wanted then replaces the one found there.
let afterClosing = null;
function closePage() {
  if (!view.page || afterClosing) return;
  const closed = { page: "", list: "" };
  const { opened } = history.state ?? {};
  if (!opened || opened >= history.length) return go(closed, { amend: true });
  afterClosing = { ...view, ...closed };
  document.body.ariaBusy = true;
  history.go(-opened);
}

// A control's `data-go` is the change that it makes. It also keeps the reader in its section.
function changeOf(control) {
  const at = control.closest("main > section")?.id ?? view.at;
  return { at, ...Object.fromEntries(new URLSearchParams(control.dataset.go)) };
}

const openFolds = () => view.open.split(" ").filter(Boolean);

// Runs `work` only when these keys of the view have changed since it last ran.
function onChangeOf(keys, work) {
  let seen, result;
  return () => {
    const now = JSON.stringify(keys.map((key) => view[key]));
    if (now !== seen) [result, seen] = [work(), now];
    return result;
  };
}
