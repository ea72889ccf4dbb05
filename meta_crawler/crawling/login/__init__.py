"""Crawl as a user who is logged in: log in by a form, and notice when the login is lost."""
