"""How fast one host may be asked, as its answers teach. Times are given, in seconds."""

import asyncio
from collections import deque
from typing import NamedTuple

BUSY = frozenset({429, 503})

_TRIES = 8
_FIRST_BACKOFF, _LONGEST_BACKOFF = 0.5, 30.0
_FIRST_GAP, _LONGEST_GAP = 0.025, 2.0

# A bare 503, one that names no time to come back, is as often a hiccup or a broken page as a busy
# site. It counts as busy only when this many of the latest answers were such.
_LATEST = 12
_CROWD, _CROWD_ONCE_SLOWED = 7, 4
_GAP_OF_A_SLOW_HOST = 0.3
_PROMPT_RETRIES = 2
_TRIES_AT_BARE_503, _LONGEST_BACKOFF_AT_BARE_503 = 4, 4.0
_LONGEST_GAP_FOR_BROKEN_PAGES = 0.06
_LONGEST_OUTAGE = 15


class Refusals(NamedTuple):
    """How often one request has been refused, and when it may be sent again."""

    waited_for: int = 0
    shrugged_off: int = 0
    not_before: float = 0


class Permit(NamedTuple):
    """One of the few requests that a host may have under way."""

    slots: asyncio.Semaphore
    sent: float = 0


class HostPace:
    def __init__(self) -> None:
        # The time between requests that the host's refusals have taught.
        self._gap = 0.0
        self._last_sent = self._last_refused = self._paused_until = float("-inf")
        self._refusals_in_a_row = 0
        self._refused_since = 0.0
        self._were_refused: deque[bool] = deque(maxlen=_LATEST)
        # Whether a page that was refused has later been served.
        self._has_relented = False

    def next_time(self, crawl_delay: float) -> float:
        return max(self._paused_until, self._last_sent + max(self._gap, crawl_delay))

    def sent(self, now: float) -> None:
        self._last_sent = now

    def answered(self, sent: float, earlier: Refusals | None) -> None:
        self._were_refused.append(False)
        self._has_relented |= earlier is not None
        if sent > self._last_refused:
            self._refusals_in_a_row = 0
        self._gap *= 0.9 if self._gap > 0.25 else 0.98 if self._gap > 0.002 else 0

    def refused(
        self, sent: float, now: float, status: int, asked: float | None, earlier: Refusals | None
    ) -> Refusals | None:
        """When to try the request again, if at all. `asked` is the answer's Retry-After."""
        if status == 503 and asked is None:
            return self._after_bare_503(sent, now, earlier)
        waited_for = (earlier or Refusals()).waited_for + 1
        self._slow_down(sent, now, status)
        streak = max(waited_for, self._refusals_in_a_row)
        if asked is None:
            asked = _backoff(streak) if streak < _TRIES else 0
        self._paused_until = max(self._paused_until, now + asked)
        return Refusals(waited_for, _PROMPT_RETRIES, now + asked) if streak < _TRIES else None

    def _after_bare_503(self, sent: float, now: float, earlier: Refusals | None) -> Refusals | None:
        waited_for, shrugged_off, _ = earlier or Refusals()
        if not earlier or (waited_for and self._has_relented and self._gap):
            self._were_refused.append(True)
        crowd = _CROWD_ONCE_SLOWED if self._gap else _CROWD
        is_crowded = sum(self._were_refused) >= crowd or self._gap > _GAP_OF_A_SLOW_HOST
        if not is_crowded and shrugged_off < _PROMPT_RETRIES:
            return Refusals(waited_for, shrugged_off + 1, now)
        if is_crowded and (self._has_relented or not waited_for):
            self._slow_down(sent, now, 503)
        is_down = self._refusals_in_a_row and now - self._refused_since > _LONGEST_OUTAGE
        # A host that is busy and still serves may refuse one page many times by chance.
        is_rationed = is_crowded and self._has_relented
        if is_down or waited_for + 1 >= (_TRIES if is_rationed else _TRIES_AT_BARE_503):
            return None
        not_before = now + min(_backoff(waited_for + 1), _LONGEST_BACKOFF_AT_BARE_503)
        # Until a second try has worked here, the pages are more likely broken than the site busy.
        if not self._has_relented:
            self._gap = min(self._gap, _LONGEST_GAP_FOR_BROKEN_PAGES)
        elif is_crowded and not waited_for:
            self._paused_until = max(self._paused_until, not_before)
        return Refusals(waited_for + 1, shrugged_off, not_before)

    def _slow_down(self, sent: float, now: float, status: int) -> None:
        # Requests that were under way together are refused together, and count as one refusal.
        if sent > self._last_refused:
            # Nothing but 503 means an outage, which says nothing of the rate.
            if status == 429 or not self._refusals_in_a_row:
                self._gap = min(max(2 * self._gap, _FIRST_GAP), _LONGEST_GAP)
            if not self._refusals_in_a_row:
                self._refused_since = now
            self._refusals_in_a_row += 1
            self._last_refused = now


def _backoff(streak: int) -> float:
    return min(_FIRST_BACKOFF * 2.0 ** (streak - 1), _LONGEST_BACKOFF)
