"""The owner of a visit's life: it is met once, queued, taken, perhaps redirected, and finished."""

from collections.abc import Iterator

from meta_crawler.crawling.discovery.page_content import PageContent
from meta_crawler.crawling.discovery.traps import TrapGuard
from meta_crawler.crawling.discovery.unread import Unread
from meta_crawler.crawling.frontier.link_order import LinkOrder, TakenPage
from meta_crawler.crawling.frontier.queues import VisitQueue
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.net import responses
from meta_crawler.net.urls import page_key


class Frontier:
    """Knows each visit's state. With Redis only the `queue` differs, which workers share."""

    def __init__(self, queue: VisitQueue) -> None:
        self.queue = queue
        self._met = queue.met
        self._under_way: dict[str, TakenPage] = {}
        # Those that are giving their links, by the URL that the links name as their referrer.
        self._referrers: dict[str, TakenPage] = {}
        self._order = LinkOrder(self._follow_links)
        self._guards: dict[str, TrapGuard] = {}
        self._active_guards: dict[TrapGuard, None] = {}

    def has_met(self, url: str) -> bool:
        return page_key(url) in self._met

    def meet(self, url: str) -> bool:
        """Whether the page is new. From now on it is not, and no link leads to a visit of it."""
        if is_new := (key := page_key(url)) not in self._met:
            self._met[key] = None
        return is_new

    def add(self, visit: Visit) -> bool:
        """Whether the page was new, and so has been queued. Each start URL is queued."""
        if is_queued := self.meet(visit.url) or visit.found_by == "start":
            self.queue.add(visit)
        if visit.found_by == "sitemap" and (guard := self._guards.get(visit.home)):
            guard.note_listed(visit.url)
        return is_queued

    def take(self) -> Visit | None:
        """The next visit, which must be finished in the end; None if there is none for now."""
        if visit := self.queue.take():
            identity = visit.identity
            # Redis must have a page's links before it hears that the page is done.
            self._order.expect(visit, in_line=not self.queue.is_shared)
            self._under_way[identity] = self._order.pages[identity]
            if visit.found_by == "start":
                self.queue.claim(page_key(visit.url), identity)
        return visit

    @property
    def is_busy(self) -> bool:
        """Whether a visit has been taken and not yet finished."""
        return bool(self._under_way)

    def claim_target(self, visit: Visit, status: int) -> bool:
        """Whether a redirected visit is the one to read the page that it has come to.

        Raises RedirectError if the visit that has that page leads back to this one.
        """
        self.meet(visit.url)
        identity = visit.identity
        holder = self.queue.claim(page_key(visit.url), identity)
        # Each start URL has its own record, even of a page that another leads to.
        if holder == identity or visit.found_by == "start":
            return True
        if not self.queue.defer(identity, holder):
            raise responses.redirect_loop(status)
        if page := self._under_way.get(identity):
            page.target = self._order.pages.get(holder)
        return False

    def expect_links(self, visit: Visit, content: PageContent | None) -> None:
        """Note that a page has been read. With `content`, the trap guard judges its links."""
        if page := self._under_way.get(visit.identity):
            page.visit, page.content = visit, content
            self._referrers[visit.url] = page

    def add_link(self, link: Visit) -> None:
        """Queue a link once its page is finished, and those that were taken before that one."""
        if page := self._referrers.get(link.referrer or ""):
            page.links.append(link)
        else:
            self.add(link)

    def finish(self, visit: Visit, *, recorded: bool) -> None:
        """End a visit, unless it has ended. If it is `recorded`, the feeds have its record."""
        if page := self._under_way.pop(visit.identity, None):
            if self._referrers.get(page.visit.url) is page:
                del self._referrers[page.visit.url]
            self._order.finish(page)
            if self.queue.is_shared or not (self._under_way or self.queue.has_more_like(visit)):
                self._release_waiting_links()
            self.queue.finish(visit, recorded)

    def finish_all(self) -> None:
        """End the visits under way, with no record."""
        for page in list(self._under_way.values()):
            self.finish(page.visit, recorded=False)

    def _follow_links(self, page: TakenPage) -> None:
        """Hand a page's links to the trap guard. Each visit comes once, in a repeatable order."""
        # Whether a link was still new when its page answered is chance, so it may decide nothing.
        links = [link for link in page.links if not self.has_met(link.url)]
        site = page.visit.home
        if page.content and (links or page.visit.trail) and site not in self._guards:
            workers = self.queue.workers if self.queue.is_shared else None
            self._guards[site] = TrapGuard(self.add, workers)
        if guard := self._guards.get(site):
            guard.follow(page.visit, page.content, links)
            self._active_guards[guard] = None
        for link in () if page.content else links:
            self.add(link)

    def _release_waiting_links(self) -> None:
        guards, self._active_guards = self._active_guards, {}
        for guard in guards:
            guard.release()

    def unread(self) -> Iterator[Unread]:
        """The links that the trap guard has left out."""
        for guard in self._guards.values():
            yield from guard.unread(self._met)
