"""`meta-crawler PAGE`."""

import os
import re
import sys
from pathlib import Path
from typing import Any

import orjson

from meta_crawler.api.one_page import from_string, from_url
from meta_crawler.cli.arguments import add_options, given_options, given_settings, new_parser
from meta_crawler.errors import OptionError
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.net.start_urls import has_web_scheme, looks_like_url
from meta_crawler.options.table import PageKeywords
from meta_crawler.records.types import Record
from meta_crawler.version import VERSION

_OTHER_COMMANDS = """other commands, each with its own --help:
  meta-crawler crawl URL -o out.json   crawl a site
  meta-crawler audit out.json          list what is wrong with its metadata
  meta-crawler diff old.json new.json  list what changed"""
_FILE_NAME = re.compile(r"[^/]*\.x?html?", re.IGNORECASE)
# JSON escapes the other control codes by itself.
_ACTIVE_IN_JSON = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def run(argv: list[str]) -> int:
    parser = new_parser("meta-crawler", "Print one page's metadata as JSON.", _OTHER_COMMANDS)
    parser.add_argument("page", metavar="PAGE", help="a URL, an HTML file, or - for stdin")
    parser.add_argument("--url", dest="base", help="the URL that the file or stdin came from")
    parser.add_argument("--version", action="version", version=f"meta-crawler {VERSION}")
    add_options(parser, [*PageKeywords.__annotations__, "render", "render_when"])
    arguments = parser.parse_args(argv)
    page, options = arguments.page, given_options(arguments)
    is_file = not has_web_scheme(page) and (
        page == "-" or os.path.exists(page) or _FILE_NAME.fullmatch(page)  # noqa: PTH110
    )
    if is_file:
        if "render" in options:
            raise OptionError("--render needs a URL, not a file")
        record = from_string(_read_file(page), arguments.base, **options)
    elif not looks_like_url(page) and ":" not in page:
        raise OptionError(f"{page!r} is not a URL, a file or a command (crawl, audit, diff)")
    elif options.keys() & {"render", "render_when"} or arguments.settings:
        record = _through_scrapy(page, options, given_settings(arguments))
    else:
        record = from_url(page, **options)
    text = orjson.dumps(record, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()
    safe = _ACTIVE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    sys.stdout.buffer.write(safe.encode())
    return 0


def _through_scrapy(url: str, options: dict[str, Any], settings: dict[str, Any]) -> Record:
    from meta_crawler.api.crawls import crawl

    return crawl([url], depth=0, settings={"ROBOTSTXT_OBEY": False, **settings}, **options)[0]


def _read_file(name: str) -> bytes:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            return file.read(MAX_PAGE_BYTES + 1)
    except OSError as error:
        raise OptionError(f"cannot read {name}: {error.strerror}") from None
