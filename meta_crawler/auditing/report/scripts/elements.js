// The one way in which data reaches the document, and the small pieces that every part draws.

const byId = (id) => document.getElementById(id);
const figure = (n) => n?.toLocaleString("en") ?? "–";
const counted = (n, noun) => `${figure(n)} ${noun}${n === 1 ? "" : "s"}`;
const compare = (a, b) => (a > b) - (a < b);

// As in element("a.url", { href }, "text"), where the attributes may be left out.
// Children are appended as nodes or as text, so nothing from a page is ever parsed as markup.
function element(selector, ...children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

// A page's text keeps its own direction, and cannot turn round what stands beside it.
const isolated = (text) => text && element("bdi", text);
const aside = (...children) => element("span.muted", children);
const badge = (tone, text) => element(`span.badge.${tone}`, text);

function webUrl(text) {
  const url = URL.canParse(text) && new URL(text);
  return url && ["http:", "https:"].includes(url.protocol) ? url : null;
}

// A link that opens a page. There, ← and → will follow `list`.
function pageLink(page, list) {
  const change = new URLSearchParams({ page: page.url, list });
  return element("a.url", { "data-go": change }, page.name);
}

// What a finding or a change says about a page.
function entryLine({ label, value, text, href, detail, change }) {
  const side = (tag, part) =>
    element(tag, { dir: "auto" }, change.before, element("mark", part), change.after);
  return (
    (value || text || href || detail || change) &&
    element(
      "p.said",
      label && element("code", label),
      change ? [side("del", change.old), side("ins", change.new)] : isolated(value),
      text && element("q", isolated(text)),
      href && element("code.url", href),
      detail && element("small", isolated(detail)),
    )
  );
}

// A page's findings on links, in columns.
function faultyLinks(entries) {
  const heads = ["Target", "Anchor text", "Outcome"];
  const row = ({ value, href, text, detail }) =>
    element(
      "li",
      element(
        "span",
        element("span.url", shortName(value)),
        href && element("code.url", href),
      ),
      element("span", text && element("q", isolated(text))),
      element("small", isolated(detail)),
    );
  return element(
    "ul.faulty-links",
    element("li.labels", heads.map((head) => element("span", head))),
    entries.map(row),
  );
}

// A redirect's steps, each the status that was answered and the URL that it led to.
function hopList(hops) {
  return element(
    "ol.hops",
    hops.map(([status, name]) =>
      element("li", element("code", String(status ?? "redirect")), element("span.url", name)),
    ),
  );
}
