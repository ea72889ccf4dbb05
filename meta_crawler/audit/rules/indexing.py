"""Whether search engines can find a page, and may list it."""

from collections.abc import Iterator

from meta_crawler.audit.rules.registry import Fault, page_rule
from meta_crawler.audit.rules.thresholds import Thresholds
from meta_crawler.records.types import HtmlMeta, Record


def is_noindex(html: HtmlMeta) -> bool:
    return "noindex" in html["robots"] or "none" in html["robots"]


@page_rule(
    "noindex",
    "info",
    "Page is hidden from search engines",
    "Remove noindex from the robots tag or header if the page should be found.",
    urgent=True,
)
def noindex(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if is_noindex(html := record["source"]["html_meta"]):
        yield Fault("html_meta.robots", ", ".join(html["robots"]))
