"""Turn what `audit` is pointed at, be it files, a site or a build folder, into files to audit."""

import argparse
import gc
import re
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from meta_crawler.cli.arguments import ArgumentParser, add_settings, given_options, given_settings
from meta_crawler.cli.crawl import add_crawl_arguments
from meta_crawler.errors import OptionError
from meta_crawler.net.start_urls import looks_like_url
from meta_crawler.net.static_host import StaticHost
from meta_crawler.options.table import OPTIONS, read_values
from meta_crawler.records.site_file import SUFFIX

_FILE_ENDING = re.compile(r"\.(?:jsonl?|jl|ndjson|duckdb|db|csv|txt|xml|html?|gz|zip)$", re.I)
_NOT_FOR_A_FOLDER = ("url_file", "check_external", "render", "redis", "state")


class Audited(NamedTuple):
    """For a folder, `file_at` gives the file that is served at a URL."""

    paths: list[Path]
    file_at: Callable[[str], Path | None] | None = None


def add_target_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        nargs="*",
        metavar="TARGET",
        help="a URL to crawl, a build folder, or a crawl's file or each worker's part of one",
    )
    crawling = parser.add_argument_group("when it crawls")
    crawling.add_argument("--url", help="where a build folder will be served")
    add_crawl_arguments(crawling)
    add_settings(crawling)


@contextmanager
def audited(
    arguments: argparse.Namespace, *, whole_records: bool, also_ask: Sequence[str] = ()
) -> Iterator[Audited]:
    """Crawl, if that is asked for. Raises the crawl's error.

    Unless `whole_records` are wanted or a feed keeps them, nothing is derived from pages' content.
    `also_ask` has URLs whose redirects are to be followed, wherever they are.
    """
    options, settings = given_options(arguments), given_settings(arguments)
    urls = [target for target in arguments.targets if _is_url(target)]
    paths = [Path(target) for target in arguments.targets if target not in urls]
    outputs = arguments.output + arguments.overwrite_output
    host = None
    if any(path.is_dir() for path in paths):
        host = _host_for(paths[0], arguments, options)
        options["url"] = host.url
    elif paths:
        if urls or options or settings or outputs:
            raise OptionError(
                f"{paths[0]} is a file: a URL and a crawl's options cannot go with it"
            )
        yield Audited(paths)
        return
    elif urls or "url" in options or "url_file" in options:
        options["url"] = urls + ([options["url"]] if "url" in options else []) or None
    elif not also_ask:
        raise OptionError("name a URL, a build folder or a crawl's file to audit")
    with TemporaryDirectory(prefix="meta-crawler-") as temporary:
        if also_ask and not (options.get("url") or "url_file" in options):
            options["url_file"] = listed = Path(temporary, "urls.txt")
            listed.write_text("\n".join(also_ask), encoding="utf-8")
        else:
            settings["META_ALSO_ASK"] = list(also_ask)
        is_kept = outputs or options.get("write_file") or "FEEDS" in settings
        is_lean = not (whole_records or is_kept)
        folder = paths[0] if host else None
        site_file = _crawl(arguments, options, settings, folder, Path(temporary), is_lean)
        yield Audited([site_file], host.file_at if host else None)


def _is_url(target: str) -> bool:
    """A mistyped file name must not be taken for a host."""
    if "://" in target:
        return True
    is_like_a_host = looks_like_url(target) and not _FILE_ENDING.search(target)
    return is_like_a_host and not Path(target.partition("/")[0]).exists()


def _host_for(folder: Path, arguments: argparse.Namespace, options: dict[str, Any]) -> StaticHost:
    if len(arguments.targets) > 1:
        raise OptionError("a build folder is audited alone: give its address with --url")
    if "url" not in options:
        raise OptionError(
            f"{folder} is a folder: say where it will be served, as in --url https://example.com"
        )
    if name := next((name for name in _NOT_FOR_A_FOLDER if options.get(name)), None):
        raise OptionError(f"--{name.replace('_', '-')} cannot be used with a folder")
    host = StaticHost(folder, read_values(options, OPTIONS)["url"][0].url)
    if not host.file_at(host.url):
        raise OptionError(f"{folder} has no index.html: name the folder that the build writes")
    return host


def _crawl(
    arguments: argparse.Namespace,
    options: dict[str, Any],
    overrides: dict[str, Any],
    folder: Path | None,
    temporary: Path,
    is_lean: bool,
) -> Path:
    from scrapy.crawler import AsyncCrawlerProcess

    from meta_crawler.crawling import runner, wiring
    from meta_crawler.crawling.folder import serve_from

    if arguments.quiet:
        overrides["META_SUMMARY"] = False
    settings = runner.settings_with_outputs(overrides, arguments.output, arguments.overwrite_output)
    feeds = settings.getdict("FEEDS")
    if "stdout:" in feeds:
        raise OptionError("the findings go to standard output: give the records a file")
    site_file = next((Path(name).expanduser() for name in feeds if _is_local_site_file(name)), None)
    if not site_file:
        site_file = temporary / f"site{SUFFIX}"
        feed = {"format": "duckdb", "batch_item_count": 0, "is_temporary": True}
        wiring.install(settings, {"FEEDS": {site_file.as_uri(): feed}})
    if folder:
        serve_from(folder, settings)
    if is_lean:
        wiring.install(
            settings, {"ITEM_PIPELINES": {"meta_crawler.pipelines.ContentPipeline": None}}
        )
    with _as_a_crawl_needs():
        report = runner.run(AsyncCrawlerProcess(settings), options)
    runner.tell(report, settings, raises=True)
    if report.error:
        raise report.error
    return site_file


def _is_local_site_file(name: str) -> bool:
    return name.endswith(SUFFIX) and "://" not in name and "%" not in name


@contextmanager
def _as_a_crawl_needs() -> Iterator[None]:
    """A crawl makes cycles, which an audit does not look for, and keeps Ctrl-C to itself."""
    was_collecting = gc.isenabled()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    gc.enable()
    try:
        yield
    finally:
        if not was_collecting:
            gc.disable()
        for number, handler in handlers.items():
            signal.signal(number, handler)
