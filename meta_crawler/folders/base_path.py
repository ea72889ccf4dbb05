"""Tell a URL that has lost the site's base path from a link to the rest of the site."""

from contextlib import suppress

from meta_crawler.errors import PageError
from meta_crawler.net.static_host import StaticHost
from meta_crawler.net.urls import origin_of, site_key

# The rest of the site has these of its own, whatever the folder holds.
_OF_ANY_SITE = ("", "favicon.ico", "robots.txt")
_NO_SUCH_PATH = "no-such-folder/no-such-page"


def within_base(host: StaticHost, url: str) -> str | None:
    """The URL in the folder that a URL outside it was meant as, if there is one."""
    path = url.removeprefix(f"{origin_of(url)}/")
    if site_key(url) != site_key(host.url) or path.partition("?")[0] in _OF_ANY_SITE:
        return None
    with suppress(PageError):
        answer, for_any_path = (host.follow(host.url + each)[1] for each in (path, _NO_SUCH_PATH))
        is_fallback = answer and for_any_path and answer.file == for_any_path.file
        if answer and answer.status == 200 and not is_fallback:
            return host.url + path
    return None
