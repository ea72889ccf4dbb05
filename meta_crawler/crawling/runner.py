"""Run one crawl in this process, and tell how it went. Every way in ends up here."""

import gc
import logging
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings, Settings
from scrapy.utils.conf import feed_process_params_from_cli

from meta_crawler.crawling.outcome import Report
from meta_crawler.errors import MetaCrawlerError, OptionError
from meta_crawler.net.urls import without_credentials
from meta_crawler.spiders.meta import MetaSpider
from meta_crawler.terminal.messages import print_error, printable

_SECRET_SETTING = re.compile(r"PASS|SECRET|TOKEN|_KEY$")


def project_settings(overrides: Mapping[str, Any]) -> Settings:
    """This project's settings, whatever other Scrapy project the current folder may hold.

    Raises OptionError.
    """
    settings = Settings()
    settings.setmodule("meta_crawler.settings", priority="project")
    for name, value in overrides.items():
        try:
            settings.set(name, value, priority="cmdline")
        except (ValueError, TypeError):
            raise OptionError(f"the setting {name} must be a JSON object") from None
    check_logging(settings)
    return settings


def check_logging(settings: BaseSettings) -> None:
    """Raises OptionError. Scrapy sets up its log before any crawl could report a fault."""
    if isinstance(level := settings["LOG_LEVEL"], str):
        if level.upper() not in logging.getLevelNamesMapping():
            raise OptionError(f"LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {level!r}")
        settings.set("LOG_LEVEL", level.upper(), settings.getpriority("LOG_LEVEL") or 0)
    if name := settings["LOG_FILE"]:
        path = Path(name)
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise OptionError(f"cannot write the log {name}: name a file in a writable folder")


def settings_with_outputs(
    overrides: Mapping[str, Any], add_to: list[str], replace: list[str]
) -> Settings:
    settings = project_settings(overrides)
    if add_to or replace:
        try:
            feeds = feed_process_params_from_cli(settings, add_to, overwrite_output=replace)
        except UsageError as error:
            raise OptionError(str(error)) from None
        settings.set("FEEDS", feeds, priority="cmdline")
    return settings


def run_from_command_line(
    arguments: Mapping[str, Any],
    overrides: Mapping[str, Any],
    add_to: list[str],
    replace: list[str],
) -> int:
    settings = settings_with_outputs(overrides, add_to, replace)
    return tell(run(AsyncCrawlerProcess(settings), arguments), settings)


def run(
    process: AsyncCrawlerProcess,
    arguments: Mapping[str, Any],
    spider: type[MetaSpider] = MetaSpider,
) -> Report:
    _keep_secrets_from_logs(process.settings)
    crawler = process.create_crawler(spider)
    task = process.crawl(crawler, **arguments)
    # What is loaded by now lives to the end, and need not be searched for cycles again and again.
    gc.freeze()
    gc.set_threshold(20_000)
    process.start()
    error = task.exception() if task.done() and not task.cancelled() else None
    if isinstance(error, MetaCrawlerError):
        return Report(error)
    if isinstance(error, ValueError | TypeError | ImportError | NameError):
        logging.getLogger(__name__).debug("The crawl could not start", exc_info=error)
        return Report(OptionError(f"a setting cannot be used: {error}"))
    if error:
        raise error
    if not isinstance(crawler.spider, MetaSpider):
        return Report(MetaCrawlerError("the crawl was stopped before it began"))
    return crawler.spider.crawl.outcome.report()


def tell(report: Report, settings: Settings, *, raises: bool = False) -> int:
    """Print how it went, but not an error that the caller `raises`; give the exit status."""
    error = None if raises else report.error
    summary = [printable(without_credentials(line)) for line in report.summary]
    warnings = [f"warning: {printable(without_credentials(line))}" for line in report.warnings]
    for line in (summary if settings.getbool("META_SUMMARY") or error else []) + warnings:
        print(line, file=sys.stderr)
    if error:
        print_error(error)
    if settings["LOG_FILE"]:
        logger = logging.getLogger("meta_crawler")
        for line in summary + warnings:
            logger.warning("%s", line)
        if error:
            logger.error("%s", printable(str(error)))
    return 2 if isinstance(report.error, OptionError) else 1 if report.error else 0


def _keep_secrets_from_logs(settings: Settings) -> None:
    secrets = [
        value
        for name, value in settings.items()
        if isinstance(value, str) and value and _SECRET_SETTING.search(str(name))
        if settings.getpriority(name)
    ]
    make_record = logging.getLogRecordFactory()

    def make_clean_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        message = without_credentials(record.getMessage())
        for secret in secrets:
            message = message.replace(secret, "***")
        record.msg, record.args = message, None
        return record

    logging.setLogRecordFactory(make_clean_record)
    # Scrapy leaves its loggers at DEBUG and filters later, so it would format each item in vain.
    if settings["LOG_LEVEL"] not in ("DEBUG", logging.DEBUG):
        logging.disable(logging.DEBUG)
