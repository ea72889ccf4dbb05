"""scrapy-splash 0.11.1, made to work on Scrapy 2.20. Import its names from here."""

import scrapy.utils.url
from w3lib.url import canonicalize_url

# Scrapy no longer re-exports this, and scrapy-splash imports it from there.
vars(scrapy.utils.url).setdefault("canonicalize_url", canonicalize_url)

from scrapy_splash import SlotPolicy, SplashMiddleware, SplashRequest  # noqa: E402

# The default policy calls a private method that Scrapy has since dropped.
WORKING_SLOT_POLICY = SlotPolicy.SCRAPY_DEFAULT

__all__ = ["WORKING_SLOT_POLICY", "SplashMiddleware", "SplashRequest"]
