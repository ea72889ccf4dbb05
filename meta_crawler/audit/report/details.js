// One page in a dialog: its findings, its previews, and where each value came from.

const dialog = byId("details");
const SOURCE_NAMES = {
  open_graph: "Open Graph",
  twitter_card: "Twitter Card",
  html_meta: "HTML",
  schema_org: "schema.org",
  content: "Page content",
};
let neighbours = [];

const originChip = (source) => element("span", { className: "origin" }, SOURCE_NAMES[source] ?? source);

// The first of these sources that has the field, as the service being previewed would take it.
function firstSaid(page, field, order) {
  const source = order.find((name) => said(page, name, field));
  return { source, text: source && said(page, source, field) };
}

function picture(text, className, absent) {
  const frame = element("div", { className });
  const url = webUrl(text);
  if (!url) return element("div", { className }, absent);
  const image = element("img", { alt: "", loading: "lazy", referrerPolicy: "no-referrer" });
  image.addEventListener("error", () => frame.replaceChildren(absent && "Image did not load"));
  image.src = url.href;
  frame.append(image);
  return frame;
}

function preview(name, mock, parts) {
  const origins = Object.entries(parts).map(([part, { source }]) =>
    element("span", {}, `${part}: `, source ? originChip(source) : element("i", {}, "none")));
  return element("figure", {}, element("h4", {}, name), mock, element("figcaption", {}, origins));
}

const line = (className, text) => text && element("div", { className, dir: "auto" }, text);

function searchPreview(page) {
  const url = webUrl(page.url);
  const title = firstSaid(page, "title", ["html_meta", "open_graph", "content"]);
  const summary = firstSaid(page, "summary", ["html_meta", "content"]);
  const trail = url && [url.host, ...readable(url.pathname).split("/").filter(Boolean)].join(" › ");
  const mock = element("div", { className: "mock result" },
    element("div", { className: "site" },
      picture(said(page, "html_meta", "favicon"), "favicon", ""),
      element("div", {}, line("name", said(page, "result", "site_name") ?? url?.host), line("host", trail))),
    line("headline", title.text ?? "Untitled"),
    line("summary", summary.text));
  return preview("Search result", mock, { Title: title, Description: summary });
}

function cardPreview(page, name, order, large) {
  const [title, summary, image] = ["title", "summary", "image"].map((f) => firstSaid(page, f, order));
  const mock = element("div", { className: `mock social ${large ? "large" : "small"}` },
    picture(image.text, "picture", "No image"),
    element("div", { className: "words" },
      line("host", webUrl(page.url)?.host),
      line("headline", title.text ?? "Untitled"),
      line("summary", summary.text)));
  return preview(name, mock, { Title: title, Description: summary, Image: image });
}

function valueRow(page, field) {
  const merged = said(page, "result", field);
  const origin = said(page, "origin", field);
  const others = sources
    .filter((source) => ![null, merged].includes(said(page, source, field)))
    .map((source) => element("p", { className: "other" },
      `${SOURCE_NAMES[source]}: `, element("bdi", {}, said(page, source, field))));
  return element("tr", {},
    element("th", { scope: "row" }, field.replace("_", " ")),
    element("td", {}, merged ? element("bdi", {}, merged) : element("i", {}, "none"), others),
    element("td", {}, origin && originChip(origin)));
}

function entryList(heading, entries) {
  const items = entries.map((entry) => {
    const { tone, badge, title, fix } = sections[entry[0]];
    return element("li", { className: tone },
      element("span", { className: "badge" }, NOUNS[badge] ?? badge),
      element("div", {},
        element("b", {}, title), entryText(entry), fix && element("p", { className: "muted" }, fix)));
  });
  return items.length ? [element("h3", {}, heading), element("ul", { className: "faults" }, items)] : [];
}

function showDetails(page, among) {
  const url = webUrl(page.url);
  const link = url && { href: url.href, target: "_blank", rel: "noreferrer noopener" };
  byId("details-url").replaceChildren(link ? element("a", link, readable(page.url)) : page.url);
  const parts = [
    ...entryList("Changes", page.entries.filter(([section]) => section >= findingSections)),
    ...entryList("Findings", page.entries.filter(([section]) => section < findingSections)),
  ];
  if (page.error) {
    parts.push(element("p", { className: "muted" }, `The page was not read: ${texts[page.error]}`));
  } else {
    const large = ["summary_large_image", "player"].includes(texts[page.card]?.toLowerCase());
    const heads = ["Field", "Value", "Origin"].map((name) => element("th", { scope: "col" }, name));
    parts.push(element("div", { className: "columns" },
      element("div", {},
        element("h3", {}, "Previews"),
        searchPreview(page),
        cardPreview(page, "Shared link", ["open_graph", "html_meta"], true),
        cardPreview(page, "Twitter card", ["twitter_card", "open_graph"], large)),
      element("div", {},
        element("h3", {}, "Values"),
        element("table", { className: "values" },
          element("thead", {}, element("tr", {}, heads)),
          element("tbody", {}, fields.map((field) => valueRow(page, field)))))));
  }
  byId("details-body").replaceChildren(...parts);
  const place = among.indexOf(page);
  neighbours = place < 0 ? [] : [among[place - 1], among[place + 1], among];
  byId("previous").ariaDisabled = !neighbours[0];
  byId("next").ariaDisabled = !neighbours[1];
  history.replaceState(null, "", `#page-${page.number}`);
  if (!dialog.open) {
    dialog.showModal();
    // Not by `autofocus`, which the browser also tries on load, racing the reader's first key.
    byId("close").focus();
  }
  byId("details-body").scrollTop = 0;
}

const step = (side) => neighbours[side] && showDetails(neighbours[side], neighbours[2]);
byId("previous").addEventListener("click", () => step(0));
byId("next").addEventListener("click", () => step(1));
byId("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("close", () => dialog.open || history.replaceState(null, "", "#"));
dialog.addEventListener("keydown", (event) => {
  if (!event.altKey && !event.metaKey && !event.shiftKey) {
    if (event.key === "ArrowLeft") step(0);
    if (event.key === "ArrowRight") step(1);
  }
});
