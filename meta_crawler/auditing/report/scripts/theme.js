// The theme is the reader's own, so it is kept in the browser and not in the address.
// This runs before anything is drawn, so that the other theme never flashes.
{
  const { dataset } = document.documentElement;
  const KEY = "meta_crawler theme";
  // A browser may refuse storage, as it does to a report in a sandboxed frame.
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  dataset.theme = withStorage((storage) => storage.getItem(KEY)) ?? "";
  addEventListener("click", ({ target }) => {
    if (!target.closest("#theme")) return;
    const isDark = dataset.theme
      ? dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    withStorage((storage) => storage.setItem(KEY, dataset.theme));
  });
}
