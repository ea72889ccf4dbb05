"""From the bytes of a page to its one plain value."""

from collections.abc import Mapping

from meta_crawler.extract import blocks, indexing, steps
from meta_crawler.extract.document import Document
from meta_crawler.records.page import Page
from meta_crawler.records.types import Record, new_record


def read_page(
    body: bytes,
    url: str,
    headers: Mapping[str, str],
    requested: steps.Requested,
    *,
    whole_record: bool = True,
) -> Page:
    """The page that these bytes are. Raises PageTooLargeError.

    Unless a `whole_record` is wanted, it holds only what the page declares, unmerged.
    """
    document = Document(body, url, headers)
    record = new_record(url, 200)
    record["content_type"] = document.headers.media_type or "text/html"
    steps.fill_record(document, record, requested, whole=whole_record)
    return page_of(document, record)


def page_of(document: Document, record: Record) -> Page:
    """The value of a parsed page that has a URL. Its tree is taken apart, so call this last."""
    assert document.base_url
    links, ids = document.page_links.written(), _ids(document)
    refresh = document.refresh()
    noindex = indexing.is_noindex(document.headers, document)
    canonicals = indexing.canonicals(document)
    has_versions = bool(record["source"]["html_meta"]["hreflang"])
    hreflang_in_body = indexing.hreflang_in_body(document) if has_versions else []
    return Page(
        record=record,
        base_url=document.base_url,
        encoding=document.encoding,
        content_type=document.headers.media_type or None,
        size=document.sent_size,
        noindex=noindex,
        canonicals=canonicals,
        hreflang_in_body=hreflang_in_body,
        upgrades_requests=indexing.upgrades_requests(document),
        refresh=refresh,
        links=links,
        ids=ids,
        blocks=blocks.take_blocks(document, links),
    )


def _ids(document: Document) -> list[str]:
    select = document.tree.select
    names = [element.attr("id") or "" for element in select("[id]")]
    names += [name for element in document.unseen if (name := element.attr("id"))]
    names += [a.attr("name") or "" for a in select("a[name]")]
    return list(dict.fromkeys(names))
