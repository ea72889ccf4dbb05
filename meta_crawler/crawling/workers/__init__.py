"""One crawl, shared among workers through Redis."""
