"""The `meta-crawler` command."""
