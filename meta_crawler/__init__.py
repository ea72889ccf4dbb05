"""Crawl a site and write each page's merged metadata."""

from meta_crawler.single_page import from_string, from_url

__all__ = ["from_string", "from_url"]
