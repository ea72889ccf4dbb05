"""Tell when two pages' structured data must get the same verdict, as a template's pages do."""

import re

import orjson

from meta_crawler.auditing.broken_blocks import broken_blocks
from meta_crawler.records.types import Record

_TEXT = r'"(?![\s"\\])(?:[^"\\]++|\\.)*+"'
_COUNT, _PRICE = r"[1-9]\d{0,15}+", r"[1-9]\d{0,15}+(?:\.\d++)?"
# Values that differ from page to page, each in a form that no check tells from another of that
# form. A check that reads more of one of these must narrow its row.
_VARYING = {
    "headline alternativeHeadline description articleBody text reviewBody caption sku mpn"
    " keywords articleSection": rf"{_TEXT}|\[{_TEXT}(?:,{_TEXT})*+\]",
    "name": r'"[^\s"\\][^"\\]{0,98}+"',
    "url contentUrl thumbnailUrl image item": r'"https?://[a-z0-9-]+(?:\.[a-z0-9-]+)+/[^"\\#]*+"',
    "datePublished dateModified dateCreated uploadDate": (
        r'"[12]\d\d\d-(?!02-29|02-30)(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|30)'
        r'(?:T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?)?"'
    ),
    "width height wordCount commentCount ratingCount reviewCount": f'"{_COUNT}"|{_COUNT}(?=[,}}])',
    "price": f'"{_PRICE}"|{_PRICE}(?=[,}}])',
}
_ROWS = (rf'({names.replace(" ", "|")})":(?:{value})' for names, value in _VARYING.items())
_VARYING_VALUE = re.compile(f'"(?=[a-zA-Z]++":)(?:{"|".join(_ROWS)})'.replace(r"\d", "[0-9]"))
# Its own terms, or an `@id` that is relative to its path, make a page's data mean something else.
_ONE_OF_A_KIND = re.compile(r'"@(?:context":[\[{]|id":"(?!https?://|#|_:))')


def template_of(record: Record) -> int | None:
    """A hash of all but the page's own URL and varying values. None if that cannot be told."""
    found = record["source"]["schema_org"]
    text = orjson.dumps([found["json_ld"], found["microdata"], found["rdfa"]]).decode()
    url = record["url"]
    if not url or "#" in url or broken_blocks(record) or _ONE_OF_A_KIND.search(text):
        return None
    return hash(tuple(_VARYING_VALUE.split(text.replace(f'"{url}', '"\0'))))
