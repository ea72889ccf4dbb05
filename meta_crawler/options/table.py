"""What a crawl takes. Spider arguments, keywords, flags and settings all come from this table."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict

from meta_crawler.errors import OptionError
from meta_crawler.net.start_urls import StartUrl
from meta_crawler.net.urls import resolve
from meta_crawler.options import parsers as values

# No option holds it, since options appear in process lists, logs and files.
PASSWORD_VARIABLE = "META_CRAWLER_PASSWORD"
WORD_LISTS = (values.words, values.phrases, values.parameter_names)
_SPELLINGS = {"metaTypes": "meta_types", "writeFile": "write_file"}


def _option(read: Callable[[object], Any], default: Any, meaning: str) -> Any:
    return field(default_factory=lambda: default, metadata={"read": read, "meaning": meaning})


@dataclass(frozen=True, repr=False)
class Options:
    url: tuple[StartUrl, ...] = _option(values.urls, (), "where to start: one URL or a list")
    url_file: Path | None = _option(values.path, None, "start URLs from a text or CSV file")
    meta_types: tuple[str, ...] = _option(
        values.words, ("description", "keywords"), "meta tags to copy into `meta`; `*` matches any"
    )
    limit: int | None = _option(values.bound, None, "the most records, failed pages included")
    blacklist: tuple[str, ...] = _option(
        values.phrases, (), "never request a discovered URL that holds any of these phrases"
    )
    required: tuple[str, ...] = _option(
        values.phrases, (), "request a discovered URL only if it holds all of these phrases"
    )
    ignore_parameters: tuple[str, ...] = _option(
        values.parameter_names, (), "query parameters to take out of discovered URLs"
    )
    write_file: bool = _option(values.flag, False, "also write the records to `filepath`")
    filepath: Path = _option(
        values.path, Path(), "a folder for `crawl-<time>.json`, or a `.json` or `.duckdb` path"
    )
    depth: int | None = _option(
        values.bound, None, "how many links to follow from the start; 0 with `url_file`"
    )
    subdomains: bool = _option(values.flag, False, "count subdomains as part of the site")
    sitemap: bool = _option(
        values.flag, True, "once links run out, read the sitemaps, unless `depth` is set"
    )
    trap_guard: bool = _option(values.flag, True, "only sample the URLs that give nothing new")
    follow_actions: bool = _option(
        values.flag, False, "also request links that may log out or change something"
    )
    login_url: str | None = _option(values.bare_url, None, "log in by the form on this page")
    login_user: str | None = _option(
        values.word, None, f"the user for `login_url`, whose password is in `{PASSWORD_VARIABLE}`"
    )
    select: Mapping[str, str] = _option(
        values.selectors, {}, "your own fields for `selected`: name=CSS or name=XPath"
    )
    text: str | None = _option(
        values.one_of("plain", "markdown"), None, "add the main text, as `plain` or `markdown`"
    )
    text_from: str | None = _option(
        values.css_selector, None, "a CSS selector for the element that holds the main text"
    )
    state: Path | None = _option(
        values.path, None, "a folder that makes a crawl resumable and the next one conditional"
    )
    check_images: bool = _option(
        values.flag, False, "fetch each social image's status, type and size"
    )
    check_external: bool = _option(
        values.flag, False, "for a site file, also ask other sites for the links to them"
    )
    render: str | None = _option(
        values.one_of("splash", "playwright"), None, "run scripts with `splash` or `playwright`"
    )
    render_when: str = _option(
        values.one_of("always", "needed"), "always", "`needed` renders only empty shells"
    )
    redis: str | None = _option(
        values.redis_url, None, "a `redis://` URL through which workers share one crawl"
    )
    config: Path | None = _option(values.path, None, "a project file to take options from")

    @property
    def is_list(self) -> bool:
        return bool(self.url_file) or len(self.url) > 1


class PageKeywords(TypedDict, total=False):
    """The options of one page, as a type checker sees them."""

    meta_types: str | Iterable[str]
    select: str | Mapping[str, str]
    text: Literal["plain", "markdown"] | None
    text_from: str | None


class CrawlKeywords(PageKeywords, total=False):
    """The options of a crawl, as a type checker sees them."""

    url_file: str | PathLike[str] | None
    limit: int | None
    blacklist: str | Iterable[str]
    required: str | Iterable[str]
    ignore_parameters: str | Iterable[str]
    write_file: bool
    filepath: str | PathLike[str]
    depth: int | None
    subdomains: bool
    sitemap: bool
    trap_guard: bool
    follow_actions: bool
    login_url: str | None
    login_user: str | None
    state: str | PathLike[str] | None
    check_images: bool
    check_external: bool
    render: Literal["splash", "playwright"] | None
    render_when: Literal["always", "needed"]
    redis: str | None
    config: str | PathLike[str] | None


Table = Mapping[str, Field[Any]]
OPTIONS = {option.name: option for option in fields(Options)}
# Each Redis worker may have its own of these. Any other option decides which pages a crawl has.
_OF_ONE_WORKER = {"url", "url_file", "write_file", "filepath", "state", "redis", "config"} | {
    *PageKeywords.__annotations__,
    *("check_images", "check_external", "render", "render_when"),
}
SHARED_BY_WORKERS = [name for name in OPTIONS if name not in _OF_ONE_WORKER]
_DEFAULTS = Options()


def setting_name(option: str) -> str:
    return f"META_{option.upper()}"


def page_options(given: Mapping[str, object]) -> Options:
    return Options(**read_values(given, PageKeywords.__annotations__)) if given else _DEFAULTS


def crawl_options(given: Mapping[str, object], settings: Mapping[str, Any]) -> Options:
    """Everything that a crawl needs, with `url_file` read into `url`. Raises OptionError."""
    defaults = {name: settings.get(setting_name(name)) for name in OPTIONS}
    if defaults["depth"] is None and str(stock_depth := settings.get("DEPTH_LIMIT") or 0) != "0":
        defaults["depth"] = stock_depth
    chosen = read_values(defaults, OPTIONS) | read_values(given, OPTIONS)
    options = Options(**chosen)
    if options.url_file:
        from meta_crawler.options.url_file import read_url_file

        listed = read_url_file(options.url_file)
        options = replace(options, url=(*options.url, *listed), depth=chosen.get("depth", 0))
    if not options.url:
        raise OptionError("url is missing: say where to start, as in url=https://example.com")
    if options.state and options.redis:
        raise OptionError("state and redis cannot be used together")
    if options.login_url and options.login_url.startswith("/"):
        options = replace(options, login_url=resolve(options.login_url, options.url[0].url))
    if options.login_user and not options.login_url:
        raise OptionError("login_user needs login_url, the page with the sign-in form")
    if options.login_url and not os.environ.get(PASSWORD_VARIABLE):
        raise OptionError(f"login_url needs a password in the variable {PASSWORD_VARIABLE}")
    if options.render_when == "needed" and not options.render:
        raise OptionError("render_when needs render=splash or render=playwright")
    return options


def read_values(
    given: Mapping[str, object], known: Iterable[str], table: Table = OPTIONS
) -> dict[str, Any]:
    """Each value in its real type, under its proper name. Raises OptionError."""
    chosen = {}
    for spelling, value in given.items():
        name = _SPELLINGS.get(spelling, spelling)
        if name not in known:
            raise OptionError(_unknown(name, list(known)))
        read = table[name].metadata["read"]
        if value is None or (value == "" and read not in WORD_LISTS):
            continue
        try:
            chosen[name] = read(value)
        except OptionError:
            raise
        except ValueError as error:
            raise OptionError(f"{name} {error}") from None
    return chosen


def _unknown(name: str, known: list[str]) -> str:
    if meant := get_close_matches(name.lower(), known, n=1):
        return f"unknown option {name!r}: did you mean {meant[0]!r}?"
    return f"unknown option {name!r}: the options are {', '.join(known)}"
