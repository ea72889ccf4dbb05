// The table of pages.

const PAGE_KEYS = { search: "search", filter: "filter", row: "row", within: "part" };
const NOUNS = { error: "error", warning: "warning", info: "notice" };
const collator = new Intl.Collator(undefined, { numeric: true });
const byNumber = (key) => (a, b) => compare(a[key] ?? Infinity, b[key] ?? Infinity);
const ORDERS = {
  url: (a, b) => compare(a.url, b.url),
  title: (a, b) => collator.compare(a.title ?? "", b.title ?? ""),
  status: byNumber("status"),
  depth: byNumber("depth"),
  inlinks: byNumber("inlinks"),
  score: (a, b) => compare(a.score ?? -1, b.score ?? -1),
  clicks: (a, b) => compare(a.clicks ?? -1, b.clicks ?? -1),
  findings: ({ counts: a }, { counts: b }) =>
    a.error - b.error || a.warning - b.warning || a.info - b.info,
};

function loadTable() {
  if (view.search) return Promise.all([load("metadata", pages), load("entries", pages)]);
  return view.filter in sections && load("entries", pagesIn(view.filter));
}

// Only what the page itself says is searched, not the report's words for it.
function pageTexts({ url, name, title, metadata, entries }) {
  const values = metadata?.values.flatMap(([, said]) => said.map(([, text]) => text)) ?? [];
  const faults = entries?.flatMap(({ value, change }) => [value, change?.old, change?.new]) ?? [];
  return [url, name, title, ...values, ...faults];
}

const tablePages = onChangeOf(["search", "filter", "part", "sort"], () => {
  const order = ORDERS[view.sort.replace("-", "")] ?? ORDERS.url;
  const sign = view.sort.startsWith("-") ? -1 : 1;
  const among = view.part ? pagesIn(view.part) : pages;
  return searched(pagesIn(view.filter, among), view.search, pageTexts).sort(
    (a, b) => sign * order(a, b) || ORDERS.url(a, b),
  );
});

const filteredEntries = (page) =>
  page.entries?.filter(({ section }) => section === view.filter) ?? [];

function findingBadges({ counts }) {
  const tones = Object.keys(NOUNS).filter((tone) => counts[tone]);
  return tones.length
    ? tones.map((tone) => badge(tone, counted(counts[tone], NOUNS[tone])))
    : aside("none");
}

// Most pages of a large site have a score below 1.
const rounded = (value) => value && (value < 10 ? Number(value.toPrecision(2)) : Math.round(value));

function pageRow(page) {
  const status = String(page.status ?? "");
  const cell = (label, value) => element("td.number", { "data-label": label }, figure(value));
  return element(
    "tr",
    element("td", pageLink(page, "")),
    element("td", isolated(page.title) || element("i", page.untitled)),
    element(
      "td",
      element(page.isBroken ? "span.failed" : "span", status),
      page.reason && page.reason !== `HTTP ${status}` && element("small", page.reason),
    ),
    cell("Depth", page.depth),
    cell("Links in", page.inlinks),
    Object.entries(measures).map(([key, label]) => cell(label, rounded(page[key]))),
    element("td", findingBadges(page)),
  );
}

// What the chosen rule or change says of a page, across the whole row below the page's own.
function entriesRow(page) {
  const entries = filteredEntries(page);
  const lines = sections[view.filter]?.isOfLinks
    ? entries.length && [faultyLinks(entries)]
    : entries.map(entryLine).filter(Boolean);
  const colspan = byId("table").tHead.rows[0].cells.length;
  return lines.length && element("tr.said-row", element("td", { colspan }, lines));
}

function drawRows() {
  const shown = screenful("pages", tablePages(), PAGE_KEYS, "URL");
  fill(
    byId("table").tBodies[0],
    shown.map((page) => [pageRow(page), entriesRow(page)]),
  );
  const part = filters.includes(view.part) ? filterFacts[view.part][0] : "none in this report";
  byId("part").hidden = !view.part;
  fill(byId("part").firstChild, `Only the ${view.part.split(":")[0]} `, element("b.url", part));
  for (const button of byId("table").tHead.querySelectorAll("button")) {
    const [first, second] = button.dataset.sorts.split(" ");
    const direction = view.sort.startsWith("-") ? "descending" : "ascending";
    button.parentNode.ariaSort = [first, second].includes(view.sort) ? direction : null;
    button.dataset.go = new URLSearchParams({ sort: view.sort === first ? second : first, row: 0 });
  }
}

const drawTable = onChangeOf(["search", "filter", "part", "sort", "row"], drawRows);

function entryAsText({ label, value, text, detail, change }) {
  const whole = (part) => change.before + part + change.after;
  const said = change ? `${whole(change.old)} → ${whole(change.new)}` : value;
  return [label, said, text && `“${text}”`, detail && `(${detail})`].filter(Boolean).join(" ");
}

async function savePages() {
  await loadTable();
  const columns = {
    URL: (page) => page.url,
    Title: (page) => page.title,
    Status: (page) => page.status,
    Indexable: (page) => ({ true: "yes", false: "no" })[page.indexable],
    Reason: (page) => page.reason,
    Depth: (page) => page.depth,
    "Links in": (page) => page.inlinks,
    Errors: (page) => page.counts.error,
    Warnings: (page) => page.counts.warning,
    Notices: (page) => page.counts.info,
  };
  for (const [key, label] of Object.entries(measures)) columns[label] = (page) => page[key];
  const section = sections[view.filter];
  if (section?.isOfLinks) {
    columns.Target = (_, link) => link?.value;
    columns["Anchor text"] = (_, link) => link?.text;
    columns.Outcome = (_, link) => link?.detail;
  } else if (section) {
    columns[section.title] = (page) => filteredEntries(page).map(entryAsText).join("\n");
  }
  // Links get a row each, so that a spreadsheet can sort them by target.
  const rows = tablePages().flatMap((page) =>
    (section?.isOfLinks && page.entries ? filteredEntries(page) : [null]).map((link) =>
      Object.values(columns).map((column) => column(page, link)),
    ),
  );
  saveCsv("pages.csv", [Object.keys(columns), ...rows]);
}
