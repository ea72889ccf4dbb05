// A page as a search engine and the social networks show it. previews.py chooses the values.

// The pictures that the report carries, by their URL.
let pictures;
const loadPictures = async () => {
  pictures = await block("pictures");
};

function picture(selector, address, absent) {
  const frame = element(selector);
  const src = pictures[address] ?? webUrl(address)?.href;
  if (!src) return fill(frame, absent);
  const image = element("img", { alt: "", loading: "lazy", referrerpolicy: "no-referrer", src });
  image.addEventListener("error", () => fill(frame, absent && "The image did not load"));
  return fill(frame, image);
}

const line = (selector, text) => text && element(selector, { dir: "auto" }, text);

function searchResult({ site, trail, icon, title, summary }) {
  return element(
    "div.mock.result",
    element(
      "div.site",
      picture("div.favicon", icon, ""),
      element("div", line("div.name", site), element("div.host", trail)),
    ),
    line("div.headline", title),
    line("div.summary", summary),
  );
}

function socialCard({ layout, site, image, imageless, title, summary }) {
  return element(
    `div.mock.social.${layout}`,
    picture("div.picture", image, imageless),
    element(
      "div.words",
      line("div.host", site),
      line("div.headline", title),
      line("div.summary", summary),
    ),
  );
}

function previewFigure(preview) {
  const { name, layout, caveat, tags } = preview;
  return element(
    "figure",
    element("h4", name),
    caveat && element("p.caveat", caveat),
    (layout === "search" ? searchResult : socialCard)(preview),
    element(
      "figcaption",
      Object.entries(tags).map(([part, tag]) =>
        element("span", `${part}: `, tag ? element("code", tag) : element("i", "none")),
      ),
    ),
  );
}
