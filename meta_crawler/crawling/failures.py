"""What becomes of a visit that gave no page."""

import logging
import re

from scrapy.exceptions import IgnoreRequest

from meta_crawler.crawling.context import Abandoned, CrawlContext, Skipped
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import MetaCrawlerError, PageError
from meta_crawler.items import MetaItem
from meta_crawler.net.urls import origin_of
from meta_crawler.records import completeness

logger = logging.getLogger(__name__)

_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")


def item_for_failure(
    crawl: CrawlContext, visit: Visit, cause: BaseException | None
) -> MetaItem | None:
    """The failed page's item; or None, with the visit finished, if it is to have no record."""
    if isinstance(cause, Abandoned) or crawl.outcome.error:
        return None
    if isinstance(cause, IgnoreRequest):
        reason = str(cause) if isinstance(cause, Skipped) else "ignored by a middleware"
        if visit.found_by != "start":
            return _skip(crawl, visit, reason)
        cause = PageError(reason)
    if isinstance(cause, MetaCrawlerError) and not isinstance(cause, PageError):
        crawl.fail(cause)
        return None
    if not isinstance(cause, PageError):
        logger.error("Unexpected fault at %s", visit.url, exc_info=cause)
        cause = PageError(f"unexpected {type(cause).__name__}")
    item = MetaItem(visit, crawl.crawled_at, cause.status, error=cause)
    if visit.found_by == "start":
        return _failed_start(crawl, item, cause)
    if completeness.is_file(item):
        return _skip(crawl, visit, "not HTML")
    if completeness.is_forbidden(item):
        return _skip(crawl, visit, str(cause))
    if origin_of(visit.url) in crawl.origins_down and completeness.is_unanswered(item):
        item.update(error=f"the site went down: {cause}", error_code="site_down")
    return item


def _failed_start(crawl: CrawlContext, item: MetaItem, cause: PageError) -> MetaItem | None:
    """The item of a listed URL that failed. A lone start URL has none, and fails the crawl."""
    visit, outcome = item.visit, crawl.outcome
    error = cause.at(visit.url)
    outcome.start_error = outcome.start_error or error
    if not crawl.options.is_list and visit.start_url == crawl.options.url[0].url:
        return _skip(crawl, visit, "")
    if completeness.is_site_failure(item):
        outcome.warn(str(error), subject=origin_of(visit.url))
    else:
        outcome.count("answered_starts")
    if completeness.is_file(item):
        named = _MEDIA_TYPE.search(str(cause))
        item["content_type"] = named and named[0]
    return item


def _skip(crawl: CrawlContext, visit: Visit, reason: str) -> MetaItem | None:
    if reason:
        crawl.outcome.skip(reason)
    crawl.frontier.finish(visit, recorded=False)
    return None
