"""Everything that meta_crawler raises on purpose. Each message is one line that names the cause."""

from collections.abc import Sequence
from typing import Self

from meta_crawler.records.error_codes import ErrorCode
from meta_crawler.records.types import Record


class MetaCrawlerError(Exception):
    """The base of every error below. From `crawl`, `records` has what was read before it."""

    records: Sequence[Record] = ()


class OptionError(MetaCrawlerError, ValueError):
    """An option is unknown or its value cannot be used."""


class CrawlFileError(MetaCrawlerError):
    """A file is not a crawl, or is cut off."""


class QueryError(MetaCrawlerError):
    """A query is no single SELECT on the views, cannot be run, or takes too long."""


class OutputError(MetaCrawlerError):
    """An output file or state folder is unwritable, in use or not ours."""


class ServiceError(MetaCrawlerError):
    """A renderer or Redis is missing or unreachable."""


class SiteDownError(MetaCrawlerError):
    """The site stopped answering partway through a crawl."""


class LoginError(MetaCrawlerError):
    """A login by form failed, or the login was lost partway through a crawl."""


class CrawlInterruptedError(MetaCrawlerError):
    """A crawl was stopped before its end."""


class PageError(MetaCrawlerError):
    """One page could not be read. `status` is None when no response came.

    `code` is what the page's record has as its `error_code`.
    """

    code: ErrorCode = "other"

    def __init__(
        self, message: str, status: int | None = None, *, code: ErrorCode | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code or self.code

    def at(self, url: str) -> Self:
        """The same error, for a reader who does not know which page it is about."""
        error = type(self)(f"cannot read {url}: {self}")
        vars(error).update(vars(self))
        return error


class NetworkError(PageError):
    """No complete response came."""

    code: ErrorCode = "connection"


class DnsError(NetworkError):
    """The host name does not resolve."""

    code = "dns"


class ConnectionFailedError(NetworkError):
    """The connection was refused or broke."""


class CertificateError(NetworkError):
    """The site's TLS certificate cannot be trusted."""

    code = "certificate"


class IncompleteChainError(CertificateError):
    """The site does not send its certificate's issuer, which a browser may fetch by itself."""


class TimedOutError(NetworkError):
    """The whole response did not arrive in time."""

    code = "timeout"


class HttpStatusError(PageError):
    """The server answered with an error status. `retry_after` is the wait it asks, in seconds."""

    code = "http_status"

    def __init__(
        self, message: str, status: int | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(message, status)
        self.retry_after = retry_after


class RedirectError(PageError):
    """A redirect loops, is malformed, or takes a start URL to an unrelated host."""

    code = "redirect"


class RobotsError(PageError):
    """robots.txt forbids the page, or answers with a server error."""

    code = "robots_unusable"


class NotHtmlError(PageError):
    """The URL holds something other than an HTML page."""

    code = "not_html"


class PageTooLargeError(PageError):
    """The page is past the limit of size or complexity."""

    code = "too_large"


class PrivateAddressError(PageError):
    """The URL leads to a private, loopback or link-local address that may not be reached."""

    code = "private_address"
