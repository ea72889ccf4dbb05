"""Which URLs a crawl goes on to."""
