"""The one spider, `meta`."""
