"""Run one crawl in this process, and tell how it went. Every way in ends up here."""

import gc
import logging
import os
import re
import signal
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import BaseSettings, Settings

from meta_crawler.crawling.job import Job, Report
from meta_crawler.errors import MetaCrawlerError, OptionError
from meta_crawler.net.urls import without_credentials
from meta_crawler.spiders.meta import MetaSpider
from meta_crawler.terminal.messages import print_error, printable

_SECRET_SETTING = re.compile(r"PASS|SECRET|TOKEN|_KEY$")


def run_job(job: Job) -> Report:
    """The report of a crawl in this process, which can run only one.

    The summary and the warnings are printed. The error is left to the caller.
    """
    overrides = dict(job.settings) | ({"META_SUMMARY": False} if job.quiet else {})
    try:
        settings = _project_settings(overrides)
    except OptionError as error:
        return Report(error)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    spider = MetaSpider
    if job.folder:
        from meta_crawler.folders.spider import FolderSpider

        spider = FolderSpider
    report = run(AsyncCrawlerProcess(settings), job, spider)
    # Scrapy has taken Ctrl-C for itself, and the caller may have more to do.
    for number, handler in handlers.items():
        signal.signal(number, handler)
    return report


def _project_settings(overrides: Mapping[str, Any]) -> Settings:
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
    """Raise OptionError for a bad log setting, before Scrapy sets up its log and crashes."""
    if isinstance(level := settings["LOG_LEVEL"], str):
        if level.upper() not in logging.getLevelNamesMapping():
            raise OptionError(f"LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {level!r}")
        settings.set("LOG_LEVEL", level.upper(), settings.getpriority("LOG_LEVEL") or 0)
    if name := settings["LOG_FILE"]:
        path = Path(name)
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise OptionError(f"cannot write the log {name}: name a file in a writable folder")


def run(process: AsyncCrawlerProcess, job: Job, spider: type[MetaSpider] = MetaSpider) -> Report:
    """As `run_job`, in a process that has its settings already."""
    report = _crawl(process, job, spider)
    _tell(report, job, process.settings)
    return report


def _crawl(process: AsyncCrawlerProcess, job: Job, spider: type[MetaSpider]) -> Report:
    _keep_secrets_from_logs(process.settings)
    crawler = process.create_crawler(spider)
    task = process.crawl(crawler, job)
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


def exit_status(report: Report) -> int:
    """The status for a command to exit with. The error, if any, is printed."""
    if not report.error:
        return 0
    print_error(report.error)
    return 2 if isinstance(report.error, OptionError) else 1


def _tell(report: Report, job: Job, settings: Settings) -> None:
    error = report.error
    # The summary of a failed crawl says where its records were kept. A program has them anyway.
    is_wanted = settings.getbool("META_SUMMARY") or (error and not (job.stream or job.spool))
    if job.prints_report:
        report.tell(with_summary=bool(is_wanted))
    if settings["LOG_FILE"]:
        logger = logging.getLogger("meta_crawler")
        for line in report.lines():
            logger.warning("%s", line)
        if error:
            logger.error("%s", printable(str(error)))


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
