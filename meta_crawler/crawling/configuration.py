"""Turn a job into Scrapy's settings. No other module changes them."""

import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import PurePath
from typing import Any

from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, Settings
from scrapy.utils.conf import feed_process_params_from_cli

from meta_crawler import settings as project
from meta_crawler.crawling import replaced, site_file
from meta_crawler.crawling.job import Job
from meta_crawler.crawling.rendering import RESOURCE_SLOT
from meta_crawler.errors import OptionError, ServiceError
from meta_crawler.options.table import Options, setting_name
from meta_crawler.records.types import timestamp

# Entries to add, by the setting that lists them.
Components = Mapping[str, Mapping[str, object]]

_OURS = "meta_crawler.crawling"
_SITE_FILE: Components = {
    "EXTENSIONS": {f"{_OURS}.site_file.recorder.SiteRecorder": 0},
    "DOWNLOADER_MIDDLEWARES": {
        # Between the redirects and the parser, where each final answer passes.
        f"{_OURS}.site_file.hooks.AnswerMiddleware": 445,
        # After all that adds headers.
        f"{_OURS}.site_file.hooks.OtherSitesMiddleware": 980,
    },
    "ITEM_PIPELINES": {f"{_OURS}.site_file.hooks.PagePipeline": 75},
    "FEED_STORAGES": dict.fromkeys(("", "file"), f"{_OURS}.site_file.storage.SiteFileStorage"),
}
# `folders/` does their work.
_FOLDER: Components = {
    "ITEM_PIPELINES": {f"{_OURS}.images.ImagePipeline": None},
    "EXTENSIONS": {f"{_OURS}.extensions.sitemaps.Sitemaps": None},
}
_DECLARED_ONLY: Components = {
    "ITEM_PIPELINES": {
        "meta_crawler.pipelines.ContentPipeline": None,
        "meta_crawler.pipelines.MergePipeline": None,
    }
}
_REDIS: Components = {"EXTENSIONS": {f"{_OURS}.extensions.worker.Worker": 1}}
_RENDERERS = {"playwright": "chromium.ChromiumRenderer", "splash": "splash.SplashRenderer"}
_STREAM = {
    "format": "jsonlines",
    "mode": "append",
    "fields": None,
    "batch_item_count": 0,
    "is_temporary": True,
}
_NUMBER_SETTINGS = {
    "DOWNLOAD_TIMEOUT": r"(?=.*[1-9])\d*\.?\d+",
    "DOWNLOAD_MAXSIZE": r"\d+",
    "CONCURRENT_REQUESTS": r"\d+",
    "CONCURRENT_REQUESTS_PER_DOMAIN": r"[1-9]\d*",
}


def take_project_file(given: dict[str, Any], settings: Settings) -> None:
    """Add what the file that `config` names has for a crawl: above settings.py, and below -s.

    Raises OptionError.
    """
    if not (config := given.pop("config", None) or settings[setting_name("config")]):
        return
    from meta_crawler.options.project_file.document import named_project_file
    from meta_crawler.options.project_file.sections import for_a_crawl

    file = named_project_file(config)
    assert file
    is_flag = SETTINGS_PRIORITIES["cmdline"].__eq__
    flags = {name: settings[name] for name in settings if is_flag(settings.getpriority(name))}
    merged = for_a_crawl(file, given | {"settings": flags}, with_outputs=False)
    added = {name: value for name, value in merged.pop("settings").items() if name not in flags}
    settings.setdict(added, priority="spider")
    given.update(merged)


def configure(settings: Settings, job: Job, options: Options) -> None:
    """Complete the settings of any Scrapy project for the job.

    Raises OptionError, or ServiceError for a package that is missing.
    """
    # Below a project's own settings. The event loop is running by now, and cannot be changed.
    ours = {name: value for name, value in vars(project).items() if name.isupper()}
    del ours["ASYNCIO_EVENT_LOOP"]
    settings.setdict(ours, priority="addon")
    replaced.refuse_settings_without_effect(settings)
    _check_numbers(settings)
    settings.set("SCHEDULER", replaced.SCHEDULER, priority="spider")
    settings.set("ITEM_PROCESSOR", replaced.ITEM_PROCESSOR, priority="default")
    # A list of components given with -s adds to the project's, where Scrapy would replace it.
    _add(settings, {name: ours[name] for name in (*replaced.ORDERED_LISTS, "FEED_EXPORTERS")})
    _add_feeds(settings, job, options)
    if _has_site_file(settings) or job.spool:
        _add(settings, _SITE_FILE)
    elif options.check_external:
        raise OptionError("check_external needs a site file to hold its answers: -O site.duckdb")
    if job.folder:
        _impose(settings, _FOLDER)
    if not (job.whole_records or settings.getdict("FEEDS") or settings["FEED_URI"]):
        _impose(settings, _DECLARED_ONLY)
    if options.render:
        _add(settings, _renderer(options.render))
    if options.redis:
        _require("redis", "the option redis needs: pip install 'meta_crawler[redis]'")
        _add(settings, _REDIS)
    _add(settings, replaced.REPLACEMENTS)
    _guard_remote_storages(settings)
    _switch_off(settings)


def _add(settings: Settings, components: Components) -> None:
    """Add entries to the settings. The user's own win."""
    for name, ours in components.items():
        settings.set(name, {**ours, **settings.getdict(name)}, priority="cmdline")


def _impose(settings: Settings, components: Components) -> None:
    for name, ours in components.items():
        settings.set(name, {**settings.getdict(name), **ours}, priority="cmdline")


def _add_feeds(settings: Settings, job: Job, options: Options) -> None:
    try:
        feeds = feed_process_params_from_cli(
            settings, list(job.add_to), overwrite_output=list(job.replace)
        )
    except UsageError as error:
        raise OptionError(str(error)) from None
    if options.write_file:
        path = options.filepath.absolute()
        if path.suffix.lower() not in (".json", ".duckdb"):
            path /= f"crawl-{re.sub('[:.]', '-', timestamp())}.json"
        feeds.setdefault(path.as_uri(), {"format": path.suffix[1:].lower()})
    if job.stream:
        feeds[job.stream.as_uri()] = _STREAM
    settings.set("FEEDS", feeds, priority="cmdline")


def _has_site_file(settings: Settings) -> bool:
    feeds = settings.getdict("FEEDS")
    # Scrapy still reads this older way to name a feed.
    if settings["FEED_URI"]:
        feeds.setdefault(settings["FEED_URI"], {"format": settings["FEED_FORMAT"]})
    site_files = [
        feed
        for uri, feed in feeds.items()
        if feed.get("format", PurePath(uri).suffix.removeprefix(".")) == site_file.FORMAT
    ]
    batch = settings.getint("FEED_EXPORT_BATCH_ITEM_COUNT")
    if any(feed.get("batch_item_count", batch) for feed in site_files):
        raise OptionError("a site file holds a whole crawl, and cannot be written in batches")
    return bool(site_files)


def _renderer(engine: str) -> Components:
    if engine == "playwright":
        advice = "render=playwright needs: pip install 'meta_crawler[playwright]'"
        _require("scrapy_playwright", advice)
    return {
        # After the middlewares that check a request and add its login and proxy, and before pace.
        "DOWNLOADER_MIDDLEWARES": {f"{_OURS}.rendering.{_RENDERERS[engine]}": 980},
        "DOWNLOAD_SLOTS": {RESOURCE_SLOT: {"delay": 0, "concurrency": 256}},
    }


def _require(package: str, advice: str) -> None:
    if not find_spec(package):
        raise ServiceError(advice)


def _guard_remote_storages(settings: Settings) -> None:
    remote = {
        scheme: storage
        for scheme, storage in settings.getwithbase("FEED_STORAGES").items()
        if storage and scheme not in replaced.REPLACEMENTS["FEED_STORAGES"]
    }
    settings.set("META_REMOTE_STORAGES", remote, priority="cmdline")
    guards = dict.fromkeys(remote, f"{_OURS}.feeds.remote.RemoteStorage")
    _impose(settings, {"FEED_STORAGES": guards})


def _switch_off(settings: Settings) -> None:
    """Take unused components off the lists, since Scrapy imports even one that is set to None."""
    unused = [path for name, path in replaced.OPTIONAL.items() if not settings.getbool(name)]
    for name in replaced.ORDERED_LISTS:
        given, base = settings[name], settings[f"{name}_BASE"]
        for path in [path for path in given if given[path] is None]:
            if path in base or path in getattr(project, name):
                del given[path]
                base.pop(path, None)
        for path in (*replaced.SWITCHED_OFF.get(name, ()), *unused):
            base.pop(path, None)


def _check_numbers(settings: Settings) -> None:
    """Raise OptionError for a bad number, which Scrapy would find only at each download."""
    for name, pattern in _NUMBER_SETTINGS.items():
        if not re.fullmatch(pattern, str(settings[name])):
            raise OptionError(f"{name} must be a positive number, not {settings[name]!r}")
