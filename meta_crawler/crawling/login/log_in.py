"""With `login_url`: log in by that page's form, before any other request."""

import asyncio
import os
import re
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured

from meta_crawler.crawling.context import Abandoned, Component, headers_of
from meta_crawler.crawling.fetch import Fetch, visit_of
from meta_crawler.crawling.login.form import SignInForm, sign_in_form
from meta_crawler.errors import LoginError, OptionError, PageError
from meta_crawler.extract.action_links import offers_logout
from meta_crawler.extract.document import Document
from meta_crawler.net import responses
from meta_crawler.net.actions.signs import LOGS_OUT, OPENS_BACK_OFFICE, action_in
from meta_crawler.net.urls import authority_of, may_share_login, origin_of
from meta_crawler.options.table import PASSWORD_VARIABLE
from meta_crawler.records.text import tidy

_REFUSAL = re.compile(
    r"invalid|incorrect|wrong|fail|denied|\berror|bad.credentials|falsch|ungültig|erreur", re.I
)
_MESSAGES = "[role=alert], [class*=error i], [id*=error i], [class*=alert-danger]"
_SECOND_FACTOR = "input[autocomplete=one-time-code], input[name*=otp i], input[name*='2fa' i]"
_LONGEST_MESSAGE = 200
_USE_A_COOKIE = "log in with a browser, and give its Cookie in DEFAULT_REQUEST_HEADERS"


class _Arrival(NamedTuple):
    """Where a request ends, after its redirects."""

    status: int
    document: Document
    was_redirected: bool


class FormLoginMiddleware(Component):
    """The password goes into the body of one request, which is neither stored nor logged."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not (url := self.crawl.options.login_url):
            raise NotConfigured
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise OptionError("login_url needs cookies, and COOKIES_ENABLED is off")
        self._url = url
        # No browser sends a line break, and a secret that was read from a file may end in one.
        self._password = os.environ[PASSWORD_VARIABLE].strip("\r\n")
        self._login: asyncio.Task[None] | None = None

    async def process_request(self, request: Request) -> None:
        visit = visit_of(request)
        if visit.kind == "login":
            return
        if not self._login:
            # Workers share their cookies, and a second login may end the first.
            is_shared = visit.found_by != "start" and self.crawl.frontier.queue.workers() > 1
            self._login = asyncio.create_task(self.pause(0) if is_shared else self._log_in())
        await self._login

    async def _log_in(self) -> None:
        try:
            await self._send_form()
        except Abandoned:
            raise
        except (LoginError, PageError, IgnoreRequest) as error:
            self.crawl.fail(LoginError(f"cannot log in at {self._url}: {error}"))
            raise Abandoned from None

    async def _send_form(self) -> None:
        page = await self._arrive(self._url)
        form, url = self._form_on(page), page.document.url or self._url
        fields = form.filled(self.crawl.options.login_user, self._password)
        encoding = "UTF-8" if page.document.encoding.startswith("UTF") else page.document.encoding
        changes = self.crawl.cookies.changes
        answer = await self._arrive(
            form.action or url,
            method="POST",
            body=urlencode(fields, encoding=encoding, errors="xmlcharrefreplace"),
            headers={
                "Content-Type": "application/x-www-form-urlencoded",
                "Origin": origin_of(url),
                "Referer": url,
            },
        )
        if refusal := self._refusal(answer, has_new_cookie=self.crawl.cookies.changes > changes):
            raise LoginError(refusal)

    def _form_on(self, page: _Arrival) -> SignInForm:
        """Raises LoginError unless the password can be sent, and to the site that was named."""
        if not (form := sign_in_form(page.document)):
            if page.status >= 400:
                raise LoginError(f"HTTP {page.status}")
            raise LoginError(f"it has no form with one password field; {_USE_A_COOKIE}")
        if not form.action:
            raise LoginError(f"its form is not sent by POST; {_USE_A_COOKIE}")
        if form.user_field and not self.crawl.options.login_user:
            raise LoginError("its form asks for a user: give login_user")
        self._require_own_site(form.action)
        return form

    def _require_own_site(self, url: str) -> None:
        if not may_share_login(self._url, url):
            is_elsewhere = authority_of(url) != authority_of(self._url)
            advice = ": if that is right, give its sign-in page as login_url" * is_elsewhere
            raise LoginError(f"the password would go to {origin_of(url)}{advice}")

    def _refusal(self, answer: _Arrival, *, has_new_cookie: bool) -> str | None:
        document = answer.document
        is_user, has_form = offers_logout(document), bool(sign_in_form(document))
        if is_user and not has_form:
            return None
        if document.tree.select_one(_SECOND_FACTOR):
            return f"the site asks for a second factor; {_USE_A_COOKIE}"
        texts = (tidy(each.text) for each in document.tree.select(_MESSAGES))
        said = next(filter(None, texts), "")
        whole = tidy(" ".join(document.body.stripped_strings)) if document.body else ""
        said = said or (whole if len(whole) <= _LONGEST_MESSAGE else "")
        # The page to which a login leads may be missing, or not for this user.
        if answer.status >= 400 and not (answer.was_redirected and has_new_cookie):
            cause = f"the site answers HTTP {answer.status}"
        elif (
            (has_form and not is_user)
            or not (has_new_cookie or (answer.was_redirected and not self._is_offered(document)))
            or _REFUSAL.search((document.url or "").partition("?")[2])
            or (answer.status < 400 and _REFUSAL.search(said))
        ):
            cause = "the site did not accept the user and password"
        else:
            return None
        said = said.replace(tidy(self._password), "…")[:_LONGEST_MESSAGE]
        return f"{cause} ({said})" if _REFUSAL.search(said) else cause

    def _is_offered(self, document: Document) -> bool:
        """Whether the page still links to the sign-in page, as it does for a stranger."""
        links = filter(None, map(document.resolve, document.page_links.followed()))
        return self._url.partition("?")[0] in {url.partition("?")[0] for url in links}

    async def _arrive(self, url: str, **form: Any) -> _Arrival:
        """Follows redirects itself, since one of them may ask for the form to be sent on."""
        start, passed = self.crawl.start_for(url), list[str]()
        meta = {"dont_redirect": True, "dont_cache": True}
        while True:
            fetch = Fetch(start.side_request("login", url), stop_when=None)
            # A second try with a wrong password brings an account nearer to being locked.
            request = fetch.request(meta | {"dont_retry": bool(form)}, **form)
            response = await self.send(request)
            status, headers = response.status, headers_of(response)
            target = responses.redirect_target(url, status, headers)
            if not target or self._is_unsafe(target):
                document = Document(response.body, url, headers)
                return _Arrival(status, document, was_redirected=bool(passed or target))
            passed.append(url)
            responses.check_redirect(passed, target, status)
            if form and status in (307, 308):
                self._require_own_site(target)
            else:
                form = {}
            url = target

    def _is_unsafe(self, target: str) -> bool:
        """Whether a redirect would put the password in logs, end the login, or write."""
        values = [value for _, value in parse_qsl(target.partition("?")[2])]
        is_echo = self._password in values and self._password != self.crawl.options.login_user
        is_return = target.partition("?")[0] == self._url.partition("?")[0]
        # Signing on passes through URLs with tokens, so other signs of an action do not count.
        is_action = action_in(target, logged_in=True) in (LOGS_OUT, OPENS_BACK_OFFICE)
        return is_echo or (is_action and not is_return)
