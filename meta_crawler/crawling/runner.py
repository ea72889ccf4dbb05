"""Run one crawl in this process, and tell how it went. Every way in ends up here."""

import gc
import logging
import re
import sys
from collections.abc import Mapping
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.settings import Settings
from scrapy.utils.conf import feed_process_params_from_cli

from meta_crawler.crawling.outcome import Outcome
from meta_crawler.errors import MetaCrawlerError, OptionError
from meta_crawler.net.urls import without_credentials
from meta_crawler.spiders.meta import MetaSpider
from meta_crawler.terminal.messages import print_error, printable

_SECRET_SETTING = re.compile(r"PASS|SECRET|TOKEN|_KEY$")


def project_settings(overrides: Mapping[str, Any]) -> Settings:
    """This project's settings, whatever other Scrapy project the current folder may hold."""
    settings = Settings()
    settings.setmodule("meta_crawler.settings", priority="project")
    settings.update(overrides, priority="cmdline")
    return settings


def run_from_command_line(
    arguments: Mapping[str, Any],
    overrides: Mapping[str, Any],
    add_to: list[str],
    replace: list[str],
) -> int:
    settings = project_settings(overrides)
    if add_to or replace:
        try:
            feeds = feed_process_params_from_cli(settings, add_to, overwrite_output=replace)
        except UsageError as error:
            raise OptionError(str(error)) from None
        settings.set("FEEDS", feeds, priority="cmdline")
    return report(run(AsyncCrawlerProcess(settings), arguments), settings)


def run(process: AsyncCrawlerProcess, arguments: Mapping[str, Any]) -> Outcome:
    _keep_secrets_from_logs(process.settings)
    crawler = process.create_crawler(MetaSpider)
    task = process.crawl(crawler, **arguments)
    # What is loaded by now lives to the end, and need not be searched for cycles again and again.
    gc.freeze()
    gc.set_threshold(20_000)
    process.start()
    error = task.exception() if task.done() and not task.cancelled() else None
    if isinstance(error, MetaCrawlerError):
        return Outcome(error=error)
    if isinstance(error, ValueError | TypeError | ImportError | NameError):
        logging.getLogger(__name__).debug("The crawl could not start", exc_info=error)
        return Outcome(error=OptionError(f"a setting cannot be used: {error}"))
    if error:
        raise error
    if not isinstance(crawler.spider, MetaSpider):
        return Outcome(error=MetaCrawlerError("the crawl was stopped before it began"))
    return crawler.spider.crawl.outcome


def report(outcome: Outcome, settings: Settings) -> int:
    """Print the summary and the error, if any, and return the exit status."""
    has_begun = outcome.pages or not outcome.error
    lines = (
        [printable(without_credentials(line)) for line in outcome.summary()] if has_begun else []
    )
    if lines and (settings.getbool("META_SUMMARY") or outcome.error):
        print(*lines, sep="\n", file=sys.stderr)
    if outcome.error:
        print_error(outcome.error)
    if settings["LOG_FILE"]:
        logger = logging.getLogger("meta_crawler")
        for line in lines:
            logger.warning("%s", line)
        if outcome.error:
            logger.error("%s", printable(str(outcome.error)))
    return 2 if isinstance(outcome.error, OptionError) else 1 if outcome.error else 0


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
