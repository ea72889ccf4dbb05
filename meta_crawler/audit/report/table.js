// The table of pages. Only one screenful of rows is in the document, however large the crawl.

const ROWS = 50;
const oneSite = Boolean(byId("data").dataset.oneSite);
const titleOf = (page) => said(page, "html_meta", "title") ?? "";
const SORT_KEYS = {
  url: (page) => page.number,
  title: titleOf,
  status: (page) => page.status ?? Infinity,
  findings: ({ counts }) => counts.error * 1e8 + counts.warning * 1e4 + counts.info,
};
const collator = new Intl.Collator(undefined, { numeric: true });
const view = { sort: "findings", descending: true, first: 0, pages };

function filterOf(choice) {
  const [kind, place] = choice.split("-");
  if (kind === "section") return (page) => page.entries.some(([section]) => section === +place);
  if (kind === "lacks") return (page) => page.lacks & (1 << place);
  if (kind === "sound") return (page) => !page.counts.error && !page.counts.warning;
  return (page) => kind === "all" || page.counts[kind];
}

function searchText(page) {
  const numbers = [
    ...page.values.flatMap((value) => value.slice(1)),
    ...page.entries.flatMap((entry) => entry.slice(1)),
  ];
  const words = [...new Set(numbers)].map((number) => texts[number]);
  return [page.url, readable(page.url), ...words].join("\n").toLowerCase();
}

function select() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (page) => words.every((word) => (page.text ??= searchText(page)).includes(word));
  const sign = view.descending ? -1 : 1;
  const order = view.sort === "title" ? collator.compare : (a, b) => (a > b) - (a < b);
  view.pages = pages
    .filter(filterOf(byId("filter").value))
    .filter(matches)
    .map((page) => [SORT_KEYS[view.sort](page), page])
    .sort(([a], [b]) => sign * order(a, b))
    .map(([, page]) => page);
  view.first = 0;
  draw();
}

function row(page) {
  const url = webUrl(page.url);
  const name = readable(oneSite && url ? url.pathname + url.search : page.url);
  const chosen = page.entries.filter(([section]) => byId("filter").value === `section-${section}`);
  const badges = Object.entries(page.counts)
    .filter(([, n]) => n)
    .map(([tone, n]) => element("span", { className: `badge ${tone}` }, counted(n, NOUNS[tone])));
  const title = titleOf(page);
  return element("tr", {},
    element("td", {}, element("a", { href: `#page-${page.number}` }, name)),
    element("td", {},
      title ? element("bdi", {}, title) : element("i", {}, texts[page.error] ?? "No title"),
      chosen.map(entryText)),
    element("td", { className: page.error ? "failed" : "muted" }, String(page.status ?? "none")),
    element("td", {}, badges.length ? badges : element("span", { className: "badge good" }, "none")));
}

function draw() {
  const { first, pages: { length } } = view;
  const last = Math.min(first + ROWS, length);
  byId("table").tBodies[0].replaceChildren(...view.pages.slice(first, last).map(row));
  const range = length > ROWS ? `${(first + 1).toLocaleString("en")}–${last.toLocaleString("en")} of ` : "";
  byId("shown").textContent = length ? range + counted(length, "page") : "No page matches.";
  byId("earlier").hidden = byId("later").hidden = length <= ROWS;
  byId("earlier").ariaDisabled = first === 0;
  byId("later").ariaDisabled = last === length;
  for (const button of document.querySelectorAll("[data-sort]")) {
    const direction = view.descending ? "descending" : "ascending";
    button.parentNode.ariaSort = button.dataset.sort === view.sort ? direction : null;
  }
}

function turn(rows) {
  if (view.first + rows < 0 || view.first + rows >= view.pages.length) return;
  view.first += rows;
  draw();
  byId("pages").scrollIntoView();
}

function openPage(hash) {
  const page = pages[/^#page-(\d+)$/.exec(hash)?.[1]];
  if (page) showDetails(page, view.pages);
  return page;
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("a, button") ?? event.target.closest("#table td")?.parentNode.querySelector("a");
  if (!control) return;
  const { sort, filter } = control.dataset;
  if (sort) {
    view.descending = sort === view.sort ? !view.descending : ["findings", "status"].includes(sort);
    view.sort = sort;
    select();
  } else if (filter) {
    byId("search").value = "";
    byId("filter").value = filter;
    select();
    byId("pages").scrollIntoView();
    byId("filter").focus({ preventScroll: true });
  } else if (control.contains(event.target) || getSelection().isCollapsed) {
    if (openPage(control.getAttribute("href"))) event.preventDefault();
  }
});
byId("search").addEventListener("input", select);
byId("filter").addEventListener("change", select);
byId("earlier").addEventListener("click", () => turn(-ROWS));
byId("later").addEventListener("click", () => turn(ROWS));
addEventListener("hashchange", () => openPage(location.hash));
select();
openPage(location.hash);
