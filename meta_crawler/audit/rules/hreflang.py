"""Links between the language versions of a page."""

from collections.abc import Iterator

from meta_crawler.audit.rules.language_codes import is_hreflang
from meta_crawler.audit.rules.registry import Fault, page_rule
from meta_crawler.audit.rules.thresholds import Thresholds
from meta_crawler.records.types import Record

_FIELD = "html_meta.hreflang"


@page_rule(
    "hreflang-invalid",
    "error",
    "Bad hreflang code",
    "Use a two-letter language and perhaps a two-letter country, as in de or en-GB, or x-default.",
)
def hreflang_invalid(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    for link in record["source"]["html_meta"]["hreflang"]:
        if not is_hreflang(code := link["language"]):
            yield Fault(_FIELD, code, f"for {link['url']}", subject=code)
