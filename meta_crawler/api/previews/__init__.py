"""A record for any link: a page with what it names, a file, or a fault."""
