"""Crawl a site, or read one page, and get its merged metadata."""
