// The rest of a group of findings or changes, of which the document holds the first few pages.

const isRestOfGroup = (name) => name.startsWith("rest-");
const sectionOfRest = (name) => name.replace(/^rest-\d+-/, "");

const loadRests = () =>
  Promise.all(
    openFolds()
      .filter(isRestOfGroup)
      .map((name) => load("entries", pagesIn(sectionOfRest(name)))),
  );

function restOfGroup(node) {
  const { fold: name, group, pages: total } = node.dataset;
  const id = sectionOfRest(name);
  const above = node.closest("ul");
  const shown = new Set([...above.querySelectorAll("a.url")].map(pageOf));
  // A target and what it answered stand in the group's heading.
  const line = (entry) =>
    entryLine(above.matches(".target") ? { text: entry.text, href: entry.href } : entry);
  const items = pagesIn(id)
    .filter((page) => !shown.has(page))
    .sort(ORDERS.url)
    .flatMap((page) => {
      const own = page.entries?.filter((each) => each.section === id && each.group === +group);
      return own?.length ? element("li", pageLink(page, id), own.map(line)) : [];
    });
  const sample = `A sample: ${figure(items.length)} of ${figure(+total)}.`;
  return element("ul", items, items.length < total && element("li.muted", sample));
}

for (const node of document.querySelectorAll("details[data-group]")) {
  node.drawContent = () => node.children.length > 1 || node.append(restOfGroup(node));
}
