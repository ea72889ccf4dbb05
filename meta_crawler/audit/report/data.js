// The data that page_data.py packs, and the one way in which it reaches the document.

const byId = (id) => document.getElementById(id);
const { fields, sources, sections, texts, pages } = JSON.parse(byId("data").textContent);
// The first sections are the findings, and any others are changes.
const findingSections = Number(byId("data").dataset.findings);
const NOUNS = { error: "error", warning: "warning", info: "notice" };

pages.forEach((page, number) => {
  page.number = number;
  page.counts = { error: 0, warning: 0, info: 0 };
  for (const [section] of page.entries) {
    if (section < findingSections) page.counts[sections[section].tone] += 1;
  }
});

// What a source says about a field; "result" gives the merged value, and "origin" its source.
function said(page, source, field) {
  const place = ["origin", "result", ...sources].indexOf(source);
  return texts[page.values[fields.indexOf(field)][place] ?? 0];
}

// Children are appended as nodes or as text, so nothing from a page is ever parsed as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

function webUrl(text) {
  try {
    const url = new URL(text);
    return ["http:", "https:"].includes(url.protocol) ? url : null;
  } catch {
    return null;
  }
}

// Percent-escapes of other scripts read better decoded, but controls and spaces stay escaped.
function readable(url) {
  try {
    return decodeURI(url).replace(/[\p{C}\p{Z}]/gu, encodeURIComponent);
  } catch {
    return url;
  }
}

const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function entryText([, ...numbers]) {
  const [label, value, detail, was] = numbers.map((number) => texts[number]);
  if (!value && !detail) return null;
  const change = () => [element("del", { dir: "auto" }, was), element("ins", { dir: "auto" }, value)];
  return element("p", { className: "said" },
    label && element("code", {}, label),
    was ? change() : value && element("bdi", {}, value),
    detail && element("small", {}, element("bdi", {}, detail)));
}

byId("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});
