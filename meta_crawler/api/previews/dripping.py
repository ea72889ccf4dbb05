"""Stop waiting for the body of a page whose head has come."""

import asyncio
from collections.abc import Awaitable, Callable

from meta_crawler.errors import TimedOutError
from meta_crawler.net import responses
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import HttpResponse, StopWhen
from meta_crawler.patterns import pattern

BODY_SECONDS = 1.5
# Time is counted in ticks of the loop, so that a busy program does not make a server seem slow.
_TICK_SECONDS = 0.1
_HEAD_END = pattern(rb"(?i)</head\s*>|<body[\s>]")
_TITLE = pattern(rb"(?i)<title[^<>]*>\s*[^\s<]|og:title")
_LONGEST_HEAD = 2**20


async def without_slow_body(
    get: Callable[[StopWhen], Awaitable[HttpResponse]], url: str, stop_when: StopWhen
) -> HttpResponse:
    """What `get` gives, or what had come of it `BODY_SECONDS` after a head with a title."""
    so_far: list[tuple[int, Headers, bytearray]] = []
    timer: asyncio.TimerHandle

    def watch(status: int, headers: Headers, body: bytearray) -> bool:
        so_far[:] = [(status, headers, body)]
        return stop_when(status, headers, body)

    def tick(ticks_left: int) -> None:
        nonlocal timer
        if not ticks_left:
            patience.reschedule(0)
            return
        is_counting = ticks_left < ticks or bool(so_far and _has_head(*so_far[0][1:]))
        timer = loop.call_later(_TICK_SECONDS, tick, ticks_left - is_counting)

    loop, ticks = asyncio.get_running_loop(), round(BODY_SECONDS / _TICK_SECONDS)
    try:
        async with asyncio.timeout(None) as patience:
            timer = loop.call_later(_TICK_SECONDS, tick, ticks)
            try:
                return await get(watch)
            finally:
                timer.cancel()
    except TimeoutError:
        if not patience.expired():
            raise
        status, headers, body = so_far[0]
        fault = TimedOutError(f"the body had not ended {BODY_SECONDS:g} s after the head")
        return HttpResponse(url, status, headers, bytes(body), fault=fault)
    finally:
        # `tick` refers to itself, and would keep the body until the cycle collector comes by.
        so_far.clear()


def _has_head(headers: Headers, body: bytearray) -> bool:
    """Pages that stream their metadata send a head without a title first."""
    start = bytes(body[:_LONGEST_HEAD])
    end = responses.is_html(headers, start) and _HEAD_END.search(start)
    return bool(end and _TITLE.search(start, 0, end.start()))
