"""Whether a crawl has credentials, however they were given."""

import re
from collections.abc import Iterable

from scrapy import Request
from scrapy.settings import Settings

from meta_crawler.net.urls import pairs_of
from meta_crawler.options.table import Options

_SECRET_HEADER = re.compile(r"(?!proxy-).*(?:auth|cookie|token|key|secret|session|jwt|bypass)")
_SECRET_PARAMETER = re.compile(r"[^=]*(?:token|secret|password|auth|api_?key|session)", re.I)


class Credentials:
    """`has_session` is for those that can run out, and that a sign-in page then stands in for."""

    def __init__(self, options: Options, settings: Settings) -> None:
        self.has_session = bool(options.login_url)
        self._has_password = bool(settings["HTTPAUTH_USER"] or settings["HTTPAUTH_PASS"]) or any(
            start.authorization for start in options.url
        )
        # A list holds URLs as they were found, and only a lone one is a key to the site.
        if not options.is_list:
            self._has_password |= any(map(_SECRET_PARAMETER.match, pairs_of(options.url[0].url)))
        self._notice_headers(settings.getdict("DEFAULT_REQUEST_HEADERS"))

    @property
    def are_given(self) -> bool:
        return self._has_password or self.has_session

    def notice(self, request: Request) -> None:
        """Learn of those that a user's own component adds, or gets by sending a form."""
        if not self.has_session:
            self.has_session = bool(request.cookies) or request.method == "POST"
            self._notice_headers(name.decode("latin-1") for name in request.headers)

    def _notice_headers(self, names: Iterable[str]) -> None:
        for name in filter(_SECRET_HEADER.match, map(str.lower, names)):
            self._has_password = True
            self.has_session |= name == "cookie"
