"""Whether anyone but this project takes part in a crawl. If not, it may skip some formalities."""

from scrapy.crawler import Crawler

from meta_crawler.crawling.quick_signals import receivers_of
from meta_crawler.crawling.stock import ORDERED_LISTS

_OURS = ("meta_crawler.crawling.", "meta_crawler.pipelines.", "meta_crawler.spiders.meta.")


def has_users_code(crawler: Crawler, *signals: object) -> bool:
    """A spider, add-on or component of the user's, or a listener to one of these signals."""
    paths = [
        str(path)
        for name in (*ORDERED_LISTS, "ADDONS")
        for path, order in crawler.settings.getdict(name).items()
        if order is not None
    ]
    listeners = [receiver for signal in signals for receiver in receivers_of(signal, crawler)]
    paths += [f"{getattr(each, '__module__', '')}." for each in (crawler.spider, *listeners)]
    return not all(path.startswith(_OURS) for path in paths)
