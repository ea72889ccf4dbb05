"""Scrapy's `headers_received` and `bytes_received`, which cost nothing until someone listens."""

from pydispatch import dispatcher
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers as ScrapyHeaders
from scrapy.http import Response

from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import StopWhen


def has_listeners(crawler: Crawler) -> bool:
    return bool(
        dispatcher.getReceivers(crawler, signals.headers_received)
        or dispatcher.getReceivers(crawler, signals.bytes_received)
    )


class DownloadSignals:
    """A `stop_when` that sends the signals first. The bytes are already decompressed."""

    def __init__(self, crawler: Crawler, request: Request, stop_when: StopWhen | None) -> None:
        self._crawler, self._request, self._stop_when = crawler, request, stop_when
        self._announced = 0
        self._stop: StopDownload | None = None

    def __call__(self, status: int, headers: Headers, body: bytearray) -> bool:
        if not body:
            given, length = ScrapyHeaders(headers.pairs()), headers.content_length
            self._send(signals.headers_received, headers=given, body_length=length)
        elif data := bytes(body[self._announced :]):
            self._announced = len(body)
            self._send(signals.bytes_received, data=data)
        return bool(self._stop or (self._stop_when and self._stop_when(status, headers, body)))

    def concluded(self, response: Response) -> Response:
        """The response. Raises the StopDownload of a listener that asked to fail."""
        if self._stop:
            response.flags.append("download_stopped")
            if self._stop.fail:
                self._stop.response = response
                raise self._stop
        return response

    def _send(self, signal: object, **details: object) -> None:
        results = self._crawler.signals.send_catch_log(
            signal, request=self._request, spider=self._crawler.spider, **details
        )
        raised = (getattr(result, "value", None) for _, result in results)
        self._stop = next((each for each in raised if isinstance(each, StopDownload)), None)
