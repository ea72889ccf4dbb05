// The view is the report's only state, and the address is where it is kept.

const FIRST_VIEW = {
  at: "", // the id of the part to scroll to
  open: [...document.querySelectorAll("details[open]")].map((fold) => fold.dataset.fold).join(" "),
  search: "",
  filter: "pages",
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
function go(change, { amend = false } = {}) {
  const address = addressOf({ ...view, ...change });
  const isSame = address === addressOf(view);
  history[amend || isSame ? "replaceState" : "pushState"]({ seen: true }, "", address);
  view = viewAt(address);
  return draw();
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
