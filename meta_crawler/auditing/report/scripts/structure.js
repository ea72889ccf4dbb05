// A page's structured data as a tree, with each fault where it lies. structure.py builds it.

// A broken block's text, with a mark on the character at fault, or where one is missing.
function excerptOf([before, after]) {
  const [first = "\n", ...rest] = after;
  const [marked, following] = first === "\n" ? [" ", after] : [first, rest.join("")];
  return element("pre", { dir: "ltr" }, before, element("mark", marked), following);
}

function branch({ name, type, value, excerpt, children = [], faults = [] }) {
  return element(
    "li",
    element(
      faults.length ? `div.faulty.${faults[0][0]}` : "div",
      name && element("span.key", name),
      type && element("b", type),
      isolated(value),
      excerpt && excerptOf(excerpt),
      faults.map(([tone, message]) => element("p", badge(tone, NOUNS[tone]), isolated(message))),
    ),
    children.length && element("ul", children.map(branch)),
  );
}

function structureTree({ richResults, items }) {
  return [
    element(
      "p.rich-results",
      Object.entries(richResults).map(([name, isEligible]) =>
        badge(
          isEligible ? "good" : "error",
          `${name}: ${isEligible ? "eligible" : "not eligible"}`,
        ),
      ),
    ),
    element("ul.tree", items.map(branch)),
  ];
}
