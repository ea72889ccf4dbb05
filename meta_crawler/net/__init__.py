"""URLs, addresses and HTTP. Nothing here imports Scrapy."""
