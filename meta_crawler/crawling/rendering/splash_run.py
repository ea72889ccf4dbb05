"""One run of a page in Splash: what it is allowed, and what came of it.

render.json cannot be asked about each request, so the rules go in with the markup, as a Content
Security Policy and a script. No Lua is needed.
"""

import json
import re
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

from meta_crawler.crawling.rendering.renderer import FetchedPage, script_call
from meta_crawler.errors import PageError
from meta_crawler.net.urls import origin_of, resolve

# What happens when the page tries to leave: it is held back; it has no network, so that the failure
# names the target; or it goes, if the host is allowed.
Leaving = Literal["held", "offline", "let go"]

# Not a possible host name, so nothing is looked up.
_NO_NETWORK = "http://!:1"
_POLICY = (
    "default-src 'none'; form-action 'none'; script-src 'unsafe-inline' 'unsafe-eval' {0}; "
    "style-src 'unsafe-inline' {0}; connect-src {0}"
)
_PLAIN_HOST = re.compile(r"[\w.:-]+", re.ASCII)


@dataclass
class Plan:
    # As a Content Security Policy names them: origins, or single URLs.
    sources: set[str]
    # Splash drops any request to another host.
    hosts: set[str]
    # A URL that asked for the site's password.
    login_url: str | None = None
    wait: float = 0.5


def arguments(
    fetched: FetchedPage, plan: Plan, leaving: Leaving, patience: float
) -> dict[str, Any]:
    page = b64encode(_prefix(fetched, plan, leaving, patience).encode() + fetched.markup).decode()
    given = {
        "url": f"data:{fetched.content_type};base64,{page}",
        "baseurl": fetched.visit.url,
        "headers": {"User-Agent": fetched.header("User-Agent")},
        "wait": plan.wait,
        "js_source": "window.__report ? __report() : ''",
        "proxy": fetched.request.meta.get("proxy"),
        "images": 0,
        **dict.fromkeys(("html", "har", "script"), 1),
    }
    if leaving == "offline":
        return given | {"proxy": _NO_NETWORK}
    # Splash joins these into a pattern: ^ keeps subdomains out, and alone lets data: URLs in.
    hosts = ["", *filter(_PLAIN_HOST.fullmatch, plan.hosts)]
    return given | {"allowed_domains": ",".join(f"^{host}" for host in hosts)}


def _prefix(fetched: FetchedPage, plan: Plan, leaving: Leaving, patience: float) -> str:
    policy = _POLICY.format(" ".join(["data:", "blob:", *sorted(plan.sources)]))
    configured = _cookies(fetched.header("Cookie"))
    given = {
        "cookies": configured | fetched.cookies,
        "hidden": [*configured, *fetched.http_only],
        "login": _login(fetched, plan.login_url),
        "stays": leaving == "held",
    }
    return (
        f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{escape(policy)}">'
        f"<script>{script_call('timers.js', patience * 1000)}"
        f"{script_call('splash_prelude.js', given)}</script>"
    )


def _login(fetched: FetchedPage, url: str | None) -> dict[str, str] | None:
    scheme, _, encoded = fetched.header("Authorization").partition(" ")
    if not url or scheme != "Basic":
        return None
    try:
        user, _, password = b64decode(encoded).decode().partition(":")
    except ValueError:
        return None
    return {"url": url, "user": user, "password": password}


@dataclass
class Result:
    url: str = ""
    # None if the page is no longer the one in the browser.
    html: str | None = None
    # Whether it tried to leave and was held back.
    left: bool = False
    # The first page that it asked for; "" if that was dropped, or is not an http(s) URL.
    target: str | None = None
    is_busy: bool = False
    cookies: dict[str, str] = field(default_factory=dict)
    statuses: dict[str, int] = field(default_factory=dict)
    blocked_origins: set[str] = field(default_factory=set)


def result_of(answer: dict[str, Any]) -> Result:
    if answer.get("type") == "RenderError":
        return Result(target=resolve(answer["info"]["url"]) or "")
    try:
        entries = answer["har"]["log"]["entries"]
        if not answer.get("script"):
            pages = [entry["request"]["url"] for entry in entries if _is_page(entry)]
            return Result(target=resolve(pages[0]) or "")
        return _with_report(answer, entries)
    except (LookupError, TypeError, ValueError, AttributeError):
        # A page's scripts can replace the functions that the report is made with.
        raise PageError(
            "rendering failed (the page's scripts broke Splash's report)", code="rendering"
        ) from None


def _with_report(answer: dict[str, Any], entries: list[dict[str, Any]]) -> Result:
    report = json.loads(answer["script"])
    statuses = {
        url: entry["response"]["status"]
        for entry in entries
        if (url := resolve(entry["request"]["url"]))
    }
    return Result(
        url=str(report["url"]),
        html=answer["html"],
        left=bool(report["left"]),
        # A request that had no answer when Splash stopped has the status 0.
        is_busy=bool(report["awaitsTimer"]) or 0 in statuses.values(),
        cookies=_cookies(report["cookies"]),
        statuses=statuses,
        blocked_origins={origin_of(url) for url in map(resolve, report["blocked"]) if url},
    )


def _cookies(header: str) -> dict[str, str]:
    pairs = (pair.strip().partition("=") for pair in header.split(";"))
    return {name: value for name, _, value in pairs if name}


def _is_page(entry: dict[str, Any]) -> bool:
    headers = {each["name"].lower(): each["value"] for each in entry["request"]["headers"]}
    return bool(headers.get("accept", "").startswith("text/html,"))
