"""Scrapy's signals, at less cost for the eight that it sends about each page."""

import logging
from typing import Any

from pydispatch import dispatcher
from pydispatch.robustapply import robustApply
from scrapy import signals
from scrapy.signalmanager import SignalManager
from scrapy.utils.defer import ensure_awaitable

_logger = logging.getLogger(__name__)


def receivers_of(signal: object, sender: object) -> list[Any]:
    return list(dispatcher.liveReceivers(dispatcher.getAllReceivers(sender, signal)))


class QuickSignals(SignalManager):
    def send_catch_log(self, signal: Any, **details: Any) -> list[tuple[Any, Any]]:
        is_heard = "sender" in details or self._is_heard(signal)
        return super().send_catch_log(signal, **details) if is_heard else []

    def _is_heard(self, signal: Any) -> bool:
        for sender in (self.sender, dispatcher.Any):
            wanted = dispatcher.connections.get(id(sender), ())
            if signal in wanted or dispatcher.Any in wanted:
                return True
        return False

    async def send_catch_log_async(self, signal: Any, **details: Any) -> list[tuple[Any, Any]]:
        """An item's receivers take turns, where Scrapy would start a task for each."""
        if signal is not signals.item_scraped:
            return await super().send_catch_log_async(signal, **details)
        sender = details.setdefault("sender", self.sender)
        results = []
        for receiver in receivers_of(signal, sender):
            try:
                result = await ensure_awaitable(robustApply(receiver, signal=signal, **details))
            except Exception as error:
                _logger.exception("Error caught on signal handler: %s", receiver)
                result = error
            results.append((receiver, result))
        return results
