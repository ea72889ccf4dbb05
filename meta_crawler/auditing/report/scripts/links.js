// Lists of links, and the broken links and redirects by their target.

const LINK_KEYS = { search: "linkSearch", filter: "linkFilter", row: "linkRow" };
const LINKS_UNFOLDED = 12;
const TEXTS_SHOWN = 3;
const targetsByUrl = new Map(targets.map((target) => [target.url, target]));

// A list of links is named "from:URL", "to:URL", or "at:URL" without those that come by a redirect.
const isLinkList = (list) => /^(from|to|at):/.test(list);

// The pages with this anchor whose URL holds whichever of the words its text does not.
function sourcesWith(words, anchor) {
  const left = wordsLeft(words, anchor, ({ text }) => [text]);
  if (!left.length) return anchor.sources;
  return anchor.sources.filter((page) => {
    page.searchUrl ??= folded(`${page.url}\n${page.name}`);
    return left.every((word) => page.searchUrl.includes(word));
  });
}

// In each link, `end` is the URL at its other end. "at:" keeps to what the search in Links finds.
function linksIn(list) {
  const [, direction, url] = /^(\w+):(.*)$/s.exec(list);
  const { anchorsIn = [], anchorsOut = [] } = endsByUrl.get(url) ?? {};
  if (direction === "from") {
    return anchorsOut.map(({ route: [end], text, kind }) => ({
      end,
      text,
      kind,
      fault: targetsByUrl.get(end.url)?.kind,
    }));
  }
  const target = direction === "at" && targetsByUrl.get(url);
  const words = target ? wordsLeft(wordsOf(view.linkSearch), target, targetTexts) : [];
  return anchorsIn
    .flatMap((anchor) => {
      const { route, text, kind } = anchor;
      const fault = route[0].url !== url && "redirect";
      return sourcesWith(words, anchor).map((end) => ({ end, text, kind, fault }));
    })
    .filter(({ fault }) => direction === "to" || !fault)
    .sort((a, b) => compare(a.end.url, b.end.url));
}

const faultBadge = (kind) => badge(kind === "broken" ? "error" : "warning", kind);

// A fold's content is drawn only while it is open, as it may be very long.
function fold(selector, name, summary, content) {
  const node = element(selector, { "data-fold": name }, element("summary", summary));
  node.drawContent = () => node.children.length > 1 || node.append(content());
  return node;
}

// One row for each URL at the other end, with the texts of its first few links.
function linkRows(groups, list) {
  const anchorText = ({ text, kind }) =>
    element(
      "span.anchor",
      isolated(text) || (!kind && element("i", "no text")),
      kind && element("code", kind),
    );
  return element(
    "ul.links",
    { "data-list": list },
    groups.map(([end, links]) =>
      element(
        "li",
        element(
          "span",
          pagesByUrl.has(end.url) ? pageLink(end, list) : element("span.url", end.name),
          links.every(({ fault }) => fault) && faultBadge(links[0].fault),
        ),
        element(
          "span",
          links.slice(0, TEXTS_SHOWN).map(anchorText),
          links.length > TEXTS_SHOWN &&
            fold(
              "details.rest",
              `texts-${list}-${end.url}`,
              `and ${figure(links.length - TEXTS_SHOWN)} more`,
              () => element("div", links.slice(TEXTS_SHOWN).map(anchorText)),
            ),
        ),
      ),
    ),
  );
}

// `total` counts the URLs at the other end, of which a large site's report may hold a sample.
function linkList(list, total) {
  const groups = [...Map.groupBy(linksIn(list), ({ end }) => end)];
  const rest = groups.slice(LINKS_UNFOLDED);
  const why = list.startsWith("at:") && view.linkSearch ? "Found by the search" : "A sample";
  return element(
    "div",
    linkRows(groups.slice(0, LINKS_UNFOLDED), list),
    rest.length &&
      fold("details.rest", `more-${list}`, `${figure(rest.length)} more`, () =>
        linkRows(rest, list),
      ),
    groups.length < total &&
      element("p.muted", `${why}: ${figure(groups.length)} of ${figure(total)}.`),
  );
}

const targetTexts = ({ url, name, hops }) => [url, name, ...hops.map(([, to]) => to)];

const listedTargets = onChangeOf(["linkSearch", "linkFilter"], () => {
  const ofKind = targets.filter(({ kind }) => ["all", kind].includes(view.linkFilter));
  const words = wordsOf(view.linkSearch);
  return ofKind.filter((target) => {
    const left = wordsLeft(words, target, targetTexts);
    const isFound = (anchor) => anchor.route[0].url === target.url && sourcesWith(left, anchor)[0];
    return !left.length || endsByUrl.get(target.url)?.anchorsIn.some(isFound);
  });
});

function targetRow({ url, name, kind, outcome, hops, total }) {
  const summary = [
    faultBadge(kind),
    element(
      "div.title",
      element("span.url", name),
      hops.length && hopList(hops),
      outcome && element("small", outcome),
    ),
    element("span.count", `on ${counted(total, "page")}`),
  ];
  return fold("details.row", `at:${url}`, summary, () =>
    element("div.body", linkList(`at:${url}`, total)),
  );
}

function drawTargetRows() {
  if (!byId("targets")) return;
  fill(byId("targets"), screenful("links", listedTargets(), LINK_KEYS, "target").map(targetRow));
}

const drawTargets = onChangeOf(["linkSearch", "linkFilter", "linkRow"], drawTargetRows);

async function saveLinks() {
  await loadLinks();
  const rows = listedTargets().flatMap(({ url, kind, outcome, hops, total }) => {
    const route = hops.map(([status, to]) => `${status} ${to}`).join(" → ");
    return linksIn(`at:${url}`).map((link) => [
      url,
      kind,
      outcome,
      route,
      total,
      link.end.url,
      link.text,
    ]);
  });
  saveCsv("links.csv", [
    ["Target", "Fault", "Outcome", "Hops", "Pages that link", "Page", "Anchor text"],
    ...rows,
  ]);
}
