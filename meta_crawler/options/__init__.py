"""What a crawl takes, and how each value is read."""
