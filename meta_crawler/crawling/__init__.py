"""The Scrapy components of a crawl, one concern a module. `settings.py` lists them."""
