"""Run a page's scripts in Splash or Chromium, under the rules of the rest of the crawl."""

# The downloader slot of whatever pages load. DOWNLOAD_DELAY is for pages: between a page's own
# scripts it would use up the page's time.
RESOURCE_SLOT = "resources of rendered pages"
