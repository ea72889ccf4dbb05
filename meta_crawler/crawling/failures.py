"""What becomes of a visit that gave no page."""

import logging

from meta_crawler.crawling.context import Abandoned, CrawlContext, Skipped
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import MetaCrawlerError, NotHtmlError, PageError, RobotsError
from meta_crawler.items import MetaItem

logger = logging.getLogger(__name__)

_WITHOUT_RECORD = {NotHtmlError: "not HTML", RobotsError: "forbidden by robots.txt"}


def item_for_failure(
    crawl: CrawlContext, visit: Visit, cause: BaseException | None
) -> MetaItem | None:
    """The failed page's item; or None, with the visit settled, if it is to have no record."""
    if isinstance(cause, Abandoned) or crawl.outcome.error:
        return None
    if isinstance(cause, Skipped):
        _skip(crawl, visit, str(cause))
        return None
    if isinstance(cause, MetaCrawlerError) and not isinstance(cause, PageError):
        crawl.fail(cause)
        return None
    if not isinstance(cause, PageError):
        logger.error("Unexpected fault at %s", visit.url, exc_info=cause)
        cause = PageError(f"unexpected {type(cause).__name__}")
    if visit.found_by == "start":
        crawl.outcome.start_error = crawl.outcome.start_error or cause.at(visit.url)
        if len(crawl.options.url) == 1:
            _skip(crawl, visit, "")
            return None
    if reason := _WITHOUT_RECORD.get(type(cause)):
        if visit.found_by == "start":
            crawl.outcome.remark(f"Skipped the start URL {visit.url}: {cause}.")
        _skip(crawl, visit, reason)
        return None
    return MetaItem(visit, crawl.crawled_at, cause.status, error=str(cause))


def _skip(crawl: CrawlContext, visit: Visit, reason: str) -> None:
    if reason:
        crawl.outcome.skipped[reason] += 1
    crawl.frontier.settle(visit, recorded=False)
