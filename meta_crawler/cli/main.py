"""The `meta-crawler` command. Each subcommand loads only what it needs."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import orjson

from meta_crawler.api.one_page import from_string, from_url
from meta_crawler.errors import MetaCrawlerError, OptionError
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.net.start_urls import has_web_scheme, looks_like_url
from meta_crawler.options import parsers
from meta_crawler.options.table import OPTIONS, PageKeywords, read_values
from meta_crawler.records.types import Record
from meta_crawler.terminal.messages import ArgumentParser, print_error
from meta_crawler.version import VERSION

_OTHER_COMMANDS = """other commands, each with its own --help:
  meta-crawler crawl URL -o out.json   crawl a site
  meta-crawler audit out.json          list what is wrong with its metadata
  meta-crawler diff old.json new.json  list what changed"""
_REPEATABLE = (parsers.words, parsers.selectors)
_FILE_NAME = re.compile(r"[^/]*\.x?html?", re.IGNORECASE)
# JSON escapes the other control codes by itself.
_ACTIVE_IN_JSON = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    name = argv[0] if argv else ""
    try:
        status = _COMMANDS[name](argv[1:]) if name in _COMMANDS else _page(argv)
        sys.stdout.flush()
    except MetaCrawlerError as error:
        print_error(error)
        # For audit and diff, 1 means findings or changes.
        return 2 if isinstance(error, OptionError) or name in ("audit", "diff") else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _audit(argv: list[str]) -> int:
    from meta_crawler.cli.audit import audit

    return audit(argv)


def _diff(argv: list[str]) -> int:
    from meta_crawler.cli.audit import diff

    return diff(argv)


def _crawl(argv: list[str]) -> int:
    parser = _parser("meta-crawler crawl", "Crawl a site and write a record for each page.")
    parser.add_argument("url", nargs="*", metavar="URL", help="where to start")
    for flags, meaning in (
        (("-o", "--output"), "add the records to FILE: .json, .jsonl or .csv (default: stdout)"),
        (("-O", "--overwrite-output"), "replace FILE with the records"),
    ):
        parser.add_argument(*flags, action="append", default=[], metavar="FILE", help=meaning)
    parser.add_argument("-q", "--quiet", action="store_true", help="print only errors")
    _add_options(parser, [name for name in OPTIONS if name != "url"])
    arguments = parser.parse_intermixed_args(argv)
    options = _given_options(arguments)
    settings = _given_settings(arguments) | ({"META_SUMMARY": False} if arguments.quiet else {})
    saves = read_values(options, OPTIONS).get("write_file") or "FEEDS" in settings
    outputs = arguments.output or ([] if saves or arguments.overwrite_output else ["-:json"])

    from meta_crawler.crawling import runner

    return runner.run_from_command_line(options, settings, outputs, arguments.overwrite_output)


def _page(argv: list[str]) -> int:
    parser = _parser("meta-crawler", "Print one page's metadata as JSON.", _OTHER_COMMANDS)
    parser.add_argument("page", metavar="PAGE", help="a URL, an HTML file, or - for stdin")
    parser.add_argument("--url", dest="base", help="the URL that the file or stdin came from")
    parser.add_argument("--version", action="version", version=f"meta-crawler {VERSION}")
    _add_options(parser, [*PageKeywords.__annotations__, "render", "render_when"])
    arguments = parser.parse_args(argv)
    page, options = arguments.page, _given_options(arguments)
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
        record = _through_scrapy(page, options, _given_settings(arguments))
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


def _parser(prog: str, description: str, epilog: str | None = None) -> ArgumentParser:
    parser = ArgumentParser(
        prog,
        description=description,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "-s",
        "--set",
        dest="settings",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a Scrapy setting, such as USER_AGENT",
    )
    return parser


def _add_options(parser: ArgumentParser, names: Iterable[str]) -> None:
    for name in names:
        option = OPTIONS[name].metadata
        flags = [f"--{name.replace('_', '-')}"]
        how: dict[str, Any] = {"help": option["meaning"].replace("`", "")}
        if option["read"] is parsers.flag:
            how["action"] = argparse.BooleanOptionalAction
        elif option["read"] in _REPEATABLE:
            how["action"] = "append"
        parser.add_argument(*flags, **how)


def _given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, name, None) for name in OPTIONS}
    for name, repeats in given.items():
        if isinstance(repeats, list) and len(repeats) == 1:
            given[name] = repeats[0]
        elif repeats and OPTIONS[name].metadata["read"] is parsers.words:
            given[name] = [
                word for each in repeats for word in read_values({name: each}, OPTIONS)[name]
            ]
    return {name: value for name, value in given.items() if value not in (None, [])}


def _given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    if not all("=" in pair for pair in arguments.settings):
        raise OptionError("-s takes NAME=VALUE")
    return dict(pair.split("=", 1) for pair in arguments.settings)


_COMMANDS: dict[str, Callable[[list[str]], int]] = {"crawl": _crawl, "audit": _audit, "diff": _diff}
