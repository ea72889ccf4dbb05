"""Crawl a site or a build folder for `audit`."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from meta_crawler.api.audits.options import FileName
from meta_crawler.auditing.assessment import PictureSource
from meta_crawler.crawling.job import Job, Report
from meta_crawler.errors import OptionError, PageError
from meta_crawler.net.hosts.table import HostName
from meta_crawler.net.start_urls import looks_like_url
from meta_crawler.net.static_host import StaticHost
from meta_crawler.options.table import OPTIONS, read_values
from meta_crawler.records.site_file import SUFFIX
from meta_crawler.records.site_file.spool import is_spool

_FILE_ENDING = re.compile(r"\.(?:jsonl?|jl|ndjson|duckdb|db|csv|txt|xml|html?|gz|zip)$", re.I)
NOT_FOR_A_FOLDER = ("url_file", "check_external", "render", "redis", "state", "login_url")


class SiteCrawl:
    """The crawl that an audit's targets ask for, if they do. Raises OptionError."""

    def __init__(
        self,
        targets: list[str],
        options: Mapping[str, Any],
        *,
        output: FileName | Iterable[FileName] = (),
        overwrite_output: FileName | Iterable[FileName] = (),
        settings: Mapping[str, Any] | None = None,
        quiet: bool = False,
        host: HostName | None = None,
    ) -> None:
        self._targets = targets
        self.url: str | None = options.get("url")
        self._options = {name: value for name, value in options.items() if name != "url"}
        self._add_to, self._replace = file_names(output), file_names(overwrite_output)
        self._settings, self._quiet = dict(settings or {}), quiet
        files = [name for name in targets if not (is_url(name) or Path(name).is_dir())]
        if files and (self._options or self._add_to or self._replace or files != targets):
            raise OptionError(f"{files[0]} is no URL or folder, so it cannot be crawled")
        self.is_wanted = not files and bool(targets or options.get("url_file"))
        self.host = self._static_host(host)
        if self.is_wanted and self.url and not self.host:
            raise OptionError("--url is for a folder or a saved page: a URL to crawl needs no flag")

    @property
    def site(self) -> str | None:
        """The URL of the site that is crawled or named."""
        named = self.url or (self._targets[0] if self.is_wanted and self._targets else None)
        return read_values({"url": named}, OPTIONS)["url"][0].url if named else None

    def _static_host(self, host_name: HostName | None) -> StaticHost | None:
        folder = next((Path(name) for name in self._targets if Path(name).is_dir()), None)
        if not folder:
            return None
        if len(self._targets) > 1 or not (self.url and self.site):
            raise OptionError(
                f"{folder} is a folder: name it alone, with the address at which it will be "
                "served, as in --url https://example.com"
            )
        if name := next((name for name in NOT_FOR_A_FOLDER if self._options.get(name)), None):
            raise OptionError(f"--{name.replace('_', '-')} cannot be used with a folder")
        host = StaticHost(folder, self.site, host_name)
        if (home := host.serve(host.url)) and home.status == 404:
            raise OptionError(f"{folder} has no index.html: name the folder that the build writes")
        return host

    @contextmanager
    def run(self, whole_records: bool, known_urls: Sequence[str], *, here: bool) -> Iterator[Path]:
        """The site file of the URLs or the folder, or else its spool. Raises the crawl's error.

        Unless `whole_records` are wanted or a feed keeps them, they hold only what pages declare.
        `known_urls` are asked for even if nothing leads to them.
        """
        outputs = [*self._add_to, *self._replace]
        if any(name.startswith(("-:", "stdout:")) for name in outputs):
            raise OptionError("the findings go to standard output: give the records a file")
        kept = next((Path(name).expanduser() for name in outputs if is_local_site_file(name)), None)
        with TemporaryDirectory(prefix="meta-crawler-") as temporary:
            job = Job(
                self._options | {"url": self.host.url if self.host else self._targets or None},
                self._settings,
                self._add_to,
                self._replace,
                quiet=self._quiet,
                folder=self.host,
                spool=None if kept else Path(temporary),
                known_urls=known_urls,
                whole_records=whole_records,
            )
            if error := run_crawl(job, here=here).error:
                raise error
            yield kept or Path(temporary)

    @contextmanager
    def follow(self, urls: Sequence[str]) -> Iterator[Path]:
        """The spool of these URLs alone, each followed to its end on whatever host that is."""
        with TemporaryDirectory(prefix="meta-crawler-") as temporary:
            listed, spool = Path(temporary, "urls.txt"), Path(temporary, "spool")
            listed.write_text("\n".join(urls), encoding="utf-8")
            job = Job(
                {"url_file": listed},
                {} if self.host else self._settings | {"ROBOTSTXT_OBEY": False},
                quiet=True,
                folder=self.host,
                spool=spool,
                check_files=False,
            )
            # That no URL could be read is a finding here.
            error = run_crawl(job, here=False).error
            if error and not (isinstance(error, PageError) and is_spool(spool)):
                raise error
            yield spool

    def pictures(self, start_url: str) -> PictureSource | None:
        """Where a report gets the pictures that it carries. An audit of a file requests none."""

        def fetch(urls: list[str]) -> Iterable[tuple[str, bytes]]:
            from meta_crawler.auditing.report import pictures

            if self.host:
                return pictures.in_folder(self.host.file_at, urls)
            return pictures.on_private_site(start_url, urls)

        return fetch if self.is_wanted else None


def file_names(files: FileName | Iterable[FileName]) -> list[str]:
    listed = [files] if isinstance(files, str | os.PathLike) else files
    return [os.fspath(name) for name in listed]


def is_url(target: str) -> bool:
    """A mistyped file name must not be taken for a host."""
    if "://" in target:
        return True
    is_like_a_host = looks_like_url(target) and not _FILE_ENDING.search(target)
    return is_like_a_host and not Path(target.partition("/")[0]).exists()


def is_local_site_file(name: str) -> bool:
    return name.endswith(SUFFIX) and "://" not in name and "%" not in name


def run_crawl(job: Job, *, here: bool) -> Report:
    """Scrapy runs `here` or in a child process. A folder mostly does without it."""
    if job.folder:
        from meta_crawler.folders.run import needs_scrapy, run_folder

        if not needs_scrapy(job):
            return run_folder(job, may_fork=here)
    if here:
        from meta_crawler.crawling import runner

        return runner.run_job(job)
    from meta_crawler.api.child import run_job

    return run_job(job)
