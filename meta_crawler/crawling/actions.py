"""Keep the crawl from links that may log out or change something."""

from collections.abc import Callable, Sequence

from turbohtml import Element

from meta_crawler.crawling import crawl_signals
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.login.credentials import Credentials
from meta_crawler.crawling.outcome import Outcome
from meta_crawler.extract.action_links import action_of_link
from meta_crawler.net.actions.signs import action_in, action_of_script, is_of_one_link
from meta_crawler.net.urls import page_key


class ActionGuard:
    """Each method gives the reason not to request a URL, or None, and counts what it refuses."""

    def __init__(
        self,
        credentials: Credentials,
        outcome: Outcome,
        send_signal: Callable[..., None],
        *,
        is_on: bool,
    ) -> None:
        self._credentials = credentials
        self._outcome = outcome
        self._send_signal = send_signal
        self._is_on = is_on
        # The reason for each page key that is refused.
        self._refused: dict[str, str] = {}

    def against_link(self, url: str, elements: Sequence[Element], page: Visit) -> str | None:
        """For the elements of a page that lead to `url`."""
        if not self._is_on:
            return None
        logged_in = self._credentials.are_given
        reason = action_of_link(url, elements, self._earlier(url), logged_in=logged_in)
        return self._noted(url, reason, page)

    def against_text(self, url: str, text: str, page: Visit) -> str | None:
        """For a link that another extractor has read, and of which only the text is left."""
        if not self._is_on:
            return None
        logged_in = self._credentials.are_given
        reason = self._earlier(url) or action_in(url, text.strip(), logged_in=logged_in)
        return self._noted(url, reason, page)

    def against_visit(self, visit: Visit) -> str | None:
        """For any request, whatever led to it."""
        is_start = visit.found_by == "start" and visit.handling.is_page
        # The user typed the one, and the other asks again for what was let through.
        is_allowed = (is_start or visit.kind == "probe") and not visit.redirects
        if not self._is_on or is_allowed or not visit.handling.may_be_action:
            return None
        logged_in = self._credentials.are_given and not _is_vouched_for(visit)
        reason = action_in(visit.url, logged_in=logged_in)
        if not reason and (earlier := self._earlier(visit.url)):
            is_to_a_page = visit.handling.is_page and is_of_one_link(earlier)
            reason = None if is_to_a_page or _is_vouched_for(visit) else earlier
        return self._noted(visit.url, reason, visit)

    def against_script(self, method: str, url: str) -> str | None:
        """For what a rendered page sends. It is no link, and is not counted."""
        logged_in = self._credentials.are_given
        return action_of_script(method, url, logged_in=logged_in) if self._is_on else None

    def _earlier(self, url: str) -> str | None:
        return self._refused.get(page_key(url)) if self._refused else None

    def _noted(self, url: str, reason: str | None, source: Visit) -> str | None:
        if not reason:
            if self._earlier(url):
                del self._refused[page_key(url)]
                self._outcome.count("actions", -1)
        elif (key := page_key(url)) not in self._refused:
            self._refused[key] = reason
            self._outcome.count("actions")
            self._send_signal(crawl_signals.action_refused, source=source, url=url, reason=reason)
        return reason


def _is_vouched_for(visit: Visit) -> bool:
    """Whether only a plain sign counts: the user chose the URL, or its link was judged whole."""
    if visit.kind == "custom":
        return not visit.redirects
    if not visit.handling.is_page:
        return False
    # Signing on passes through URLs with tokens.
    if visit.found_by == "start":
        return True
    linked = visit.redirects[0] if visit.redirects else visit.url
    return visit.rule is not None and _place(linked) == _place(visit.url)


def _place(url: str) -> str:
    return page_key(url).removesuffix("/")
