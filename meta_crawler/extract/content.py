"""What can be worked out from the visible page."""

from typing import Any

from meta_crawler.extract import byline, dateline
from meta_crawler.extract.document import Document
from meta_crawler.extract.heading import find_heading
from meta_crawler.extract.merge import first_value, site_of
from meta_crawler.extract.nearby import Nearby
from meta_crawler.extract.regions import Surroundings
from meta_crawler.extract.rules import joined
from meta_crawler.record import Sources


def read(document: Document, sources: Sources) -> dict[str, Any]:
    site = site_of(document, sources)
    titles = list(
        dict.fromkeys(
            filter(
                None,
                (
                    sources[n]["title"]
                    for n in ("schema_org", "open_graph", "twitter_card", "html_meta")
                ),
            )
        )
    )
    heading = find_heading(document, titles, site)
    found: dict[str, Any] = {}
    if heading:
        found["title"] = found["headline"] = heading.text
    anchor = (
        heading.element if heading else document.main_content or document.tree.select_one("body")
    )
    if anchor is None:
        return found
    around = Surroundings(anchor)
    nearby = Nearby(around)
    authors = byline.marked_authors(document, around)
    if not authors:
        authors = byline.unmarked_authors(document, around, nearby)
    found["authors"], found["author"] = authors, joined(authors)
    published, found["modified"] = dateline.marked_dates(document, around, False)
    found["published"] = (
        published or dateline.date_in_url(document.url) or dateline.unmarked_date(document, nearby)
    )
    return found
