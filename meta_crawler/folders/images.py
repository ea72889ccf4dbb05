"""A page's social images, as far as they are in the folder."""

from meta_crawler.crawling.discovery.scope import Phrases
from meta_crawler.errors import PageError
from meta_crawler.folders.base_path import within_base
from meta_crawler.net.images import MOST_HEADER_BYTES
from meta_crawler.net.static_host import StaticHost
from meta_crawler.records.images import answered_image, failed_image, social_images, unchecked_image
from meta_crawler.records.types import CheckedImage, Record


class FolderImages:
    def __init__(self, host: StaticHost, blacklist: Phrases) -> None:
        self._blacklist = blacklist
        self._host = host
        self._checked: dict[str, CheckedImage] = {}

    def of(self, record: Record) -> list[CheckedImage]:
        urls = social_images(record)
        self._checked |= {url: self._check(url) for url in urls if url not in self._checked}
        return [self._checked[url] for url in urls]

    def _check(self, url: str) -> CheckedImage:
        if not self._blacklist.allow(url):
            return unchecked_image(url, "blacklisted")
        try:
            if not (answer := self._host.follow(url)[1]):
                if meant := within_base(self._host, url):
                    raise PageError(f"it has lost the base path: the folder has {meant}")
                return unchecked_image(url, "outside the folder")
            start = answer.start(MOST_HEADER_BYTES)
        except PageError as error:
            return failed_image(url, error)
        return answered_image(url, answer.status, answer.headers, start)
