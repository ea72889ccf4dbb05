"""The Scrapy components of a crawl, one concern a module. `wiring` lists them."""
