"""Crawl a site or a build folder for `audit`."""

import argparse
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from meta_crawler.api.child import run_job
from meta_crawler.cli.arguments import ArgumentParser, add_settings, given_options, given_settings
from meta_crawler.cli.crawl import add_crawl_arguments
from meta_crawler.crawling.job import Job
from meta_crawler.errors import OptionError, PageError
from meta_crawler.net.start_urls import looks_like_url
from meta_crawler.net.static_host import StaticHost
from meta_crawler.options.table import OPTIONS, read_values
from meta_crawler.records.site_file import SUFFIX
from meta_crawler.records.site_file.spool import is_spool

_FILE_ENDING = re.compile(r"\.(?:jsonl?|jl|ndjson|duckdb|db|csv|txt|xml|html?|gz|zip)$", re.I)
_NOT_FOR_A_FOLDER = ("url_file", "check_external", "render", "redis", "state")


def add_crawling_arguments(parser: ArgumentParser) -> None:
    crawling = parser.add_argument_group("for a URL or a folder")
    add_crawl_arguments(crawling)
    add_settings(crawling)


def asks_for_a_crawl(arguments: argparse.Namespace) -> bool:
    """Raises OptionError for a crawl's options beside a file, where they would do nothing."""
    files = [name for name in arguments.files if not (_is_url(name) or Path(name).is_dir())]
    options = given_options(arguments).keys() - {"url"}
    if files and (options or _outputs(arguments) or len(files) < len(arguments.files)):
        raise OptionError(f"{files[0]} is no URL or folder, so it cannot be crawled")
    return not files and bool(arguments.files or arguments.url_file)


def static_host(arguments: argparse.Namespace) -> StaticHost | None:
    """What serves the build folder, if it is one that is audited. Raises OptionError."""
    folder = next((Path(name) for name in arguments.files if Path(name).is_dir()), None)
    if not folder:
        return None
    if len(arguments.files) > 1 or not arguments.url:
        raise OptionError(
            f"{folder} is a folder: name it alone, with the address at which it will be served, "
            "as in --url https://example.com"
        )
    if name := next((name for name in _NOT_FOR_A_FOLDER if getattr(arguments, name)), None):
        raise OptionError(f"--{name.replace('_', '-')} cannot be used with a folder")
    host = StaticHost(folder, read_values({"url": arguments.url}, OPTIONS)["url"][0].url)
    if not host.file_at(host.url):
        raise OptionError(f"{folder} has no index.html: name the folder that the build writes")
    return host


@contextmanager
def crawled(arguments: argparse.Namespace, *, whole_records: bool) -> Iterator[Path]:
    """The site file of the URLs or the folder, or else its spool. Raises the crawl's error.

    Unless `whole_records` are wanted or a feed keeps them, they hold only what pages declare.
    """
    host = static_host(arguments)
    if arguments.url and not host:
        raise OptionError("--url is for a folder or a saved page: a URL to crawl needs no flag")
    options = given_options(arguments) | {"url": host.url if host else arguments.files or None}

    job = Job(
        options,
        given_settings(arguments),
        arguments.output,
        arguments.overwrite_output,
        quiet=arguments.quiet,
        folder=host,
        whole_records=whole_records,
    )
    if any(name.startswith(("-:", "stdout:")) for name in _outputs(arguments)):
        raise OptionError("the findings go to standard output: give the records a file")

    from meta_crawler.crawling import runner

    with TemporaryDirectory(prefix="meta-crawler-") as temporary:
        kept = (
            Path(name).expanduser() for name in _outputs(arguments) if _is_local_site_file(name)
        )
        if not (site_file := next(kept, None)):
            site_file = Path(temporary)
            job = replace(job, spool=site_file)
        if error := runner.run_job(job).error:
            raise error
        yield site_file


@contextmanager
def followed(urls: Sequence[str], arguments: argparse.Namespace) -> Iterator[Path]:
    """The spool of these URLs alone, each followed to its end on whatever host that is."""
    host = static_host(arguments)
    with TemporaryDirectory(prefix="meta-crawler-") as temporary:
        listed, spool = Path(temporary, "urls.txt"), Path(temporary, "spool")
        listed.write_text("\n".join(urls), encoding="utf-8")
        job = Job(
            {"url_file": listed},
            given_settings(arguments) | {"ROBOTSTXT_OBEY": False},
            quiet=True,
            folder=host,
            spool=spool,
            check_files=False,
        )
        # That no URL could be read is a finding here.
        error = run_job(job).error
        if error and not (isinstance(error, PageError) and is_spool(spool)):
            raise error
        yield spool


def _outputs(arguments: argparse.Namespace) -> list[str]:
    return [*arguments.output, *arguments.overwrite_output]


def _is_url(target: str) -> bool:
    """A mistyped file name must not be taken for a host."""
    if "://" in target:
        return True
    is_like_a_host = looks_like_url(target) and not _FILE_ENDING.search(target)
    return is_like_a_host and not Path(target.partition("/")[0]).exists()


def _is_local_site_file(name: str) -> bool:
    return name.endswith(SUFFIX) and "://" not in name and "%" not in name
