"""What a record says of its page's place in a search index."""

from meta_crawler.records.types import Record

HIDING_DIRECTIVES = ("noindex", "none")


def noindex_in(record: Record) -> str | None:
    """The directive that hides the page from Google. Before schema 3, from Google or Bing."""
    html = record["source"]["html_meta"]
    if record["schema"] >= 3:
        return html.get("noindex")
    return next((each for each in html["robots"] if each in HIDING_DIRECTIVES), None)
