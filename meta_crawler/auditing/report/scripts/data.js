// The blocks that blocks.py packs. Only "site" is unpacked at once; the others when first needed.

const unpacked = new Map();

// Gives null for a block that was left out to keep the file small.
function block(name) {
  if (!unpacked.has(name)) unpacked.set(name, unpack(byId(`block-${name}`)));
  return unpacked.get(name);
}

async function unpack(holder) {
  if (!holder) return null;
  const binary = atob(holder.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const { pages, targets, filters, filterFacts, sections, measures, origin, pagesPerBlock } =
  await block("site");
const shortName = (url) => (url?.startsWith(`${origin}/`) ? url.slice(origin.length) : url);
const pagesByUrl = new Map(pages.map((page) => [page.url, page]));

function pagesIn(filter, among = pages) {
  const number = filters.indexOf(filter);
  return among.filter((page) => page.filters.includes(number));
}

// Gives each of these pages its "entries", "metadata" or "structure", if the report has them.
async function load(part, wanted) {
  const places = new Set(wanted.map((page) => Math.floor(page.number / pagesPerBlock)));
  await Promise.all(
    [...places].map(async (place) => {
      const items = await block(`${part}-${place}`);
      items?.forEach((item, offset) => {
        pages[place * pagesPerBlock + offset][part] = item;
      });
    }),
  );
}

// Gives every page its `anchorsOut`, and every URL its `anchorsIn`. The many pages that have the
// same link share one anchor, which knows its `sources` and the `route` that its redirects take.
const endsByUrl = new Map(pagesByUrl);
let linking;
const loadLinks = () =>
  (linking ??= block("links").then(({ otherEnds, anchors, bySource }) => {
    const ends = [...pages, ...otherEnds.map(([url, name]) => ({ url, name: name ?? url }))];
    for (const end of ends) endsByUrl.set(end.url, Object.assign(end, { anchorsIn: [] }));
    const shared = anchors.map(([numbers, text, kind]) => {
      const anchor = { route: numbers.map((number) => ends[number]), text, kind, sources: [] };
      for (const end of anchor.route) end.anchorsIn.push(anchor);
      return anchor;
    });
    for (const page of pages) {
      let number = 0;
      page.anchorsOut = bySource[page.number].map((step) => shared[(number += step)]);
      for (const anchor of page.anchorsOut) anchor.sources.push(page);
    }
  }));
