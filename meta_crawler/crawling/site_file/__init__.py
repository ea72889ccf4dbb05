"""What a crawl does for a site file. None of it runs in a crawl that writes none."""

FORMAT = "duckdb"
