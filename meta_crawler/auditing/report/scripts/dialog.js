// One page in a dialog: its verdict, findings, previews, values, structured data and links.

const dialog = byId("details");
const openPage = () => pagesByUrl.get(view.page);
const pageOf = (link) => pagesByUrl.get(new URLSearchParams(link.dataset.go).get("page"));
const linksOnScreen = (list) => [
  ...document.querySelectorAll(`main [data-list="${CSS.escape(list)}"] a.url`),
];

function loadDialog() {
  const page = openPage();
  const parts = page ? ["entries", "metadata", "structure"] : [];
  return (
    view.page &&
    Promise.all([loadLinks(), loadPictures(), ...parts.map((part) => load(part, [page]))])
  );
}

// The pages that ← and → follow: those of the list that the page was opened from, in its order.
function neighbourhood() {
  if (!view.list) return tablePages();
  const listed = isLinkList(view.list)
    ? linksIn(view.list)
        .map(({ end }) => end)
        .filter(({ url }) => pagesByUrl.has(url))
    : [...linksOnScreen(view.list).map(pageOf), ...pagesIn(view.list).sort(ORDERS.url)];
  return [...new Set(listed)];
}

function step(by) {
  const among = neighbourhood();
  const place = among.indexOf(openPage());
  const to = place + by;
  if (place < 0 || !among[to]) return;
  const row = view.list ? view.row : to - (to % ROWS);
  go({ page: among[to].url, row }, { amend: true });
}

const NO_ANCHOR = /^(img|srcset|script|link|source|track|video|audio|embed|object|i?frame)\b/;

const titled = (heading, ...content) => element("section", element("h3", heading), content);

function verdict(page) {
  const [tone, words] = { true: ["good", "Indexable"], false: ["error", "Not indexable"] }[
    page.indexable
  ] ?? ["plain", "Not known"];
  const facts = {
    Status: page.status?.toString(),
    Depth: page.depth?.toString(),
    "Links in": page.inlinks?.toLocaleString("en"),
    "From content": page.contentInlinks?.toLocaleString("en"),
    Words: page.words?.toLocaleString("en"),
    "Own words": page.ownWords?.toLocaleString("en"),
    ...Object.fromEntries(
      Object.entries(measures).map(([key, label]) => [label, figure(rounded(page[key]))]),
    ),
  };
  const fact = (selector, name, value) =>
    element(selector, element("dt", name), element("dd", value));
  return element(
    "dl.facts",
    fact(`div.verdict.${tone}`, "Verdict", page.reason ? `${words}: ${page.reason}` : words),
    Object.entries(facts).map(([name, value]) => value && fact("div", name, value)),
  );
}

function entryList(heading, entries) {
  const bySection = [...Map.groupBy(entries, ({ section }) => sections[section])];
  return (
    entries.length &&
    titled(
      heading,
      element(
        "ul.faults",
        bySection.map(([section, some]) =>
          element(
            "li",
            badge(section.tone, section.badge),
            element(
              "div",
              element("b", section.title),
              section.isOfLinks ? faultyLinks(some) : some.map(entryLine),
              section.fix && element("p.muted", section.fix),
            ),
          ),
        ),
      ),
    )
  );
}

// The first thing said is the merged value, and any others are what other sources say instead.
function valueRow([name, [first, ...others]]) {
  const written = ([, text, flaw]) => [isolated(text), flaw && badge("warning", flaw)];
  return element(
    "tr",
    element("th", { scope: "row" }, name),
    element(
      "td",
      // Not "none", which is a value of the robots tag.
      first ? written(first) : element("i", "not given"),
      others.map((said) => element("p.other", `${said[0]}: `, written(said))),
    ),
    element("td", first && element("span.origin", first[0])),
  );
}

function metadataParts({ previews, values }) {
  const heads = ["Field", "Value", "Origin"].map((name) => element("th", { scope: "col" }, name));
  const table = element(
    "table.values",
    element("thead", element("tr", heads)),
    element("tbody", values.map(valueRow)),
  );
  return element(
    "div.columns",
    titled("Previews", previews.map(previewFigure)),
    titled("Values", table),
  );
}

function linkParts({ url, inlinks, outlinks }) {
  const side = (heading, list, total) =>
    titled(`${heading}: ${figure(total)}`, total ? linkList(list, total) : element("i", "none"));
  return (
    inlinks !== null && [
      element(
        "div.columns",
        side("Pages that link here", `to:${url}`, inlinks),
        outlinks !== null && side("URLs that it links to", `from:${url}`, outlinks),
      ),
      anchorTexts(url),
    ]
  );
}

// What the links to a page call it, the commonest first.
function anchorTexts(url) {
  const anchors = linksIn(`to:${url}`).filter(({ kind }) => !NO_ANCHOR.test(kind));
  const texts = [...Map.groupBy(anchors, ({ text }) => text)]
    .map(([text, links]) => [text, new Set(links.map(({ end }) => end)).size])
    .sort(([a, many], [b, more]) => more - many || compare(a, b));
  const row = ([text, count]) =>
    element(
      "li",
      element("span", isolated(text) || element("i", "no text")),
      element("span", counted(count, "page")),
    );
  const rest = texts.slice(LINKS_UNFOLDED);
  return (
    texts.length &&
    titled(
      `Anchor texts: ${figure(texts.length)}`,
      element("ul.texts", texts.slice(0, LINKS_UNFOLDED).map(row)),
      rest.length &&
        fold("details.rest", `texts-${url}`, `${figure(rest.length)} more`, () =>
          element("ul.texts", rest.map(row)),
        ),
    )
  );
}

function pageParts(page) {
  const { entries = [], metadata, structure } = page;
  const isChange = ({ section }) => sections[section].isChange;
  return [
    verdict(page),
    page.hops.length && titled("Redirects to", hopList(page.hops)),
    entryList("Changes", entries.filter(isChange)),
    entryList(
      "Findings",
      entries.filter((entry) => !isChange(entry)),
    ),
    metadata && metadataParts(metadata),
    structure && titled("Structured data", structureTree(structure)),
    linkParts(page),
    [page.entries, metadata, structure].includes(undefined) &&
      element(
        "p.note",
        "Some details of this page were left out, to keep the report small enough to send.",
      ),
  ];
}

function showPage() {
  const page = openPage();
  const url = page && webUrl(page.url);
  const live = url && { href: url.href, target: "_blank", rel: "noreferrer noopener" };
  fill(byId("details-url"), live ? element("a", live, page.address) : (page?.address ?? view.page));
  fill(
    byId("details-body"),
    page ? pageParts(page) : element("p.note", "This report has no page at that URL."),
  );

  const among = neighbourhood();
  const place = among.indexOf(page);
  byId("place").textContent = place < 0 ? "" : `${figure(place + 1)} of ${figure(among.length)}`;
  byId("previous").ariaDisabled = place <= 0;
  byId("next").ariaDisabled = place < 0 || place === among.length - 1;
  const keepsFocus = dialog.contains(document.activeElement);
  if (!dialog.open) dialog.showModal();
  if (!keepsFocus) byId("details-body").focus();
  dialog.scrollTop = 0;
}

// The focus goes back to the list, at the page that was open last.
let lastShown;
const drawDialog = onChangeOf(["page", "list"], () => {
  if (view.page) {
    lastShown = { page: openPage(), list: view.list };
    showPage();
  } else if (lastShown) {
    dialog.close();
    linksOnScreen(lastShown.list)
      .find((link) => pageOf(link) === lastShown.page)
      ?.focus();
  }
});
