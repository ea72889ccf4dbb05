"""Run a page's scripts in Splash or Chromium, under the rules of the rest of the crawl."""
