"""The record of a page in a file or on standard input."""

import sys
from pathlib import Path
from typing import Unpack

from meta_crawler.api.one_page import from_string
from meta_crawler.errors import OptionError
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.net.responses import XHTML_TYPE
from meta_crawler.options.table import PageKeywords
from meta_crawler.records.types import Record


def read_saved_page(name: str, url: str | None, **options: Unpack[PageKeywords]) -> Record:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            html = file.read(MAX_PAGE_BYTES + 1)
    except OSError as error:
        raise OptionError(f"cannot read {name}: {error.strerror}") from None
    content_type = XHTML_TYPE if name.lower().endswith(".xhtml") else None
    return from_string(html, url, content_type, **options)
