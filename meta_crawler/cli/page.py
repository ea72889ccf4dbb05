"""`meta-crawler PAGE`."""

import os
import re
import sys
from typing import Any

from meta_crawler.api.one_page import from_url
from meta_crawler.api.saved_page import read_saved_page
from meta_crawler.cli.arguments import add_options, given_options, given_settings, new_parser
from meta_crawler.cli.page_output import print_record
from meta_crawler.cli.page_settings import WITHOUT_SCRAPY, as_keywords
from meta_crawler.errors import OptionError
from meta_crawler.net.start_urls import has_web_scheme, looks_like_url
from meta_crawler.options.table import PageKeywords
from meta_crawler.patterns import pattern
from meta_crawler.records.types import Record
from meta_crawler.version import VERSION

_USAGE = """meta-crawler COMMAND ...
       meta-crawler PAGE [options]"""
_DESCRIPTION = """commands, each with its own --help:
  audit URL               list what is wrong with a site, a build folder or a crawl
  crawl URL -o out.json   write each page's metadata
  watch URL               crawl, and tell what changed since the last time
  diff old.json new.json  list what changed between two crawls
  preview URL ...         print a preview of each link
  mcp                     serve audits to a coding agent

With no command, print one page's metadata as JSON."""
# A mistyped file name must not be taken for a host.
_FILE_NAME = pattern(r"[^/]*\.(?:x?html?|jsonl?|duckdb)", re.IGNORECASE)
_CRAWL_ENDINGS = (".json", ".jsonl", ".duckdb")


def run(argv: list[str]) -> int:
    parser = new_parser("meta-crawler", _DESCRIPTION)
    parser.usage = _USAGE
    parser.add_argument("page", metavar="PAGE", help="a URL, an HTML file, or - for stdin")
    parser.add_argument("--url", dest="base", metavar="URL", help="where a file or stdin came from")
    parser.add_argument("--version", action="version", version=f"meta-crawler {VERSION}")
    add_options(parser, [*PageKeywords.__annotations__, "render", "render_when"])
    if not argv:
        parser.print_help(sys.stderr)
        return 2
    arguments = parser.parse_args(["--help"] if argv == ["help"] else argv)
    page, options, settings = arguments.page, given_options(arguments), given_settings(arguments)
    is_file = not has_web_scheme(page) and (
        page == "-" or os.path.exists(page) or _FILE_NAME.fullmatch(page)  # noqa: PTH110
    )
    if is_file:
        if page.lower().endswith(_CRAWL_ENDINGS) or os.path.isdir(page):  # noqa: PTH112
            raise OptionError(f"{page} is not a page: did you mean meta-crawler audit {page}?")
        if "render" in options:
            raise OptionError("--render needs a URL, not a file")
        record = read_saved_page(page, arguments.base, **options)
    elif not looks_like_url(page) and ":" not in page:
        raise OptionError(
            f"{page!r} is not a URL, a file or a command (audit, crawl, diff, preview)"
        )
    elif options.keys() & {"render", "render_when"} or settings.keys() - WITHOUT_SCRAPY:
        record = _through_scrapy(page, options, settings)
    else:
        record = from_url(page, public_only=False, **as_keywords(settings), **options)
    print_record(record, indented=True)
    return 0


def _through_scrapy(url: str, options: dict[str, Any], settings: dict[str, Any]) -> Record:
    from meta_crawler.api.crawls import crawl

    return crawl([url], depth=0, settings={"ROBOTSTXT_OBEY": False, **settings}, **options)[0]
