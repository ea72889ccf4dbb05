"""Read one option's value, given as text or as the real thing. Each raises ValueError."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from meta_crawler.errors import OptionError
from meta_crawler.extract.selectors import check_selector
from meta_crawler.net.start_urls import StartUrl, has_web_scheme, split_urls, start_url
from meta_crawler.net.urls import resolve

# A phrase that starts with this is a regular expression.
PATTERN_PREFIX = "regex:"

_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)
_JSON = re.compile(r"""\s*(?:\[\s*["'\]]|\{)""")
# In a pattern, a comma within brackets or after a backslash belongs to it.
_PHRASE = rf"\s*{PATTERN_PREFIX}(?:\\.|\[[^\]]*]|\{{[^}}]*}}|\([^)]*\)|[^,])*|[^,]+"
_LOGIN = re.compile(r"[^/\\:]{2,}:.*@")
_NEXT_SELECTOR = re.compile(r",\s*(?=[\w-]+=)")


def flag(value: object) -> bool:
    try:
        return _TRUTH[str(value).strip().lower()]
    except KeyError:
        raise ValueError(f"must be true or false, not {value!r}") from None


def bound(value: object) -> int | None:
    """A count, or None for the -1 that means no limit."""
    if not re.fullmatch(r"-1|[0-9]{1,18}", str(value).strip()):
        raise ValueError(f"must be a whole number, or -1 for no limit, not {value!r}")
    number = int(str(value))
    return None if number == -1 else number


def one_of(*choices: str) -> Callable[[object], str]:
    def choice(value: object) -> str:
        if (word := str(value).strip().lower()) not in choices:
            raise ValueError(f"must be {' or '.join(choices)}, not {value!r}")
        return word

    return choice


def path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        raise ValueError(f"must be a path, not {value!r}")
    if has_web_scheme(str(value)):
        # The value is not shown, as it may hold a password.
        raise ValueError("must be a path, not a URL: download the file first")
    return Path(value).expanduser().absolute()


def file_named(name: object) -> Path:
    """The path as it was typed. Raises OptionError."""
    if not isinstance(name, str | os.PathLike) or "\0" in str(name):
        raise OptionError(f"{name!r} stands where a file is wanted")
    # The name is not shown, as it may hold a password.
    if "://" in str(name) or (_LOGIN.match(str(name)) and not Path(name).exists()):
        raise OptionError("a URL stands where a file is wanted: crawl or download it first")
    return Path(name).expanduser()


def words(value: object) -> tuple[str, ...]:
    return tuple(_listed(value, lambda text: text.split(",")))


def phrases(value: object) -> tuple[str, ...]:
    listed = tuple(_listed(value, lambda text: re.findall(_PHRASE, text)))
    for phrase in listed:
        if phrase.startswith(PATTERN_PREFIX):
            try:
                re.compile(phrase.removeprefix(PATTERN_PREFIX))
            except (re.error, OverflowError) as error:
                raise ValueError(f"has a bad pattern, {phrase!r}: {error}") from None
    return listed


def parameter_names(value: object) -> tuple[str, ...]:
    """People also write them as in a URL: `?sort=`."""
    names = tuple(word.lstrip("?&").removesuffix("=") for word in words(value))
    for name in names:
        if not re.fullmatch(r"[^=&?]+", name):
            raise ValueError(f"must list names without values, as in sort,view_*; not {name!r}")
    return names


def urls(value: object) -> tuple[StartUrl, ...]:
    return tuple(map(start_url, _listed(value, split_urls)))


def bare_url(value: object) -> str:
    """A URL without a password in it, or a path on the start URL's site."""
    if (text := word(value)).startswith("/") and resolve(text, "http://site.invalid/"):
        return text
    if (given := start_url(text)).authorization:
        raise ValueError("must hold no password: one for HTTP Basic goes in the start URL")
    return given.url


def word(value: object) -> str:
    if not isinstance(value, str | int) or not str(value).strip():
        raise ValueError(f"must be text, not {value!r}")
    return str(value).strip()


def selectors(value: object) -> dict[str, str]:
    value = _decoded(value)
    if not isinstance(value, Mapping):
        pairs = [text.partition("=") for text in _listed(value, _NEXT_SELECTOR.split)]
        if not all(re.fullmatch(r"[\w -]+", name) and found for name, _, found in pairs):
            raise ValueError('must name each selector: price=.price::text, or {"price": "…"}')
        value = {name.strip(): expression for name, _, expression in pairs}
    for name, expression in value.items():
        if not (isinstance(name, str) and isinstance(expression, str)):
            raise ValueError(f"must map names to selectors, not {name!r} to {expression!r}")
        check_selector(expression)
    return dict(value)


def css_selector(value: object) -> str:
    from turbohtml import Element

    try:
        Element("p").select(selector := str(value).strip())
    except ValueError as error:
        raise ValueError(f"must be a CSS selector for elements, such as main ({error})") from None
    return selector


def redis_url(value: object) -> str:
    if not str(value).startswith(("redis://", "rediss://", "unix://")):
        raise ValueError("must be a URL such as redis://localhost:6379/0")
    return str(value)


def _listed(value: object, split: Callable[[str], list[str]]) -> list[str]:
    value = _decoded(value)
    if isinstance(value, str):
        value = split(value)
    if not isinstance(value, Iterable) or isinstance(value, Mapping | bytes):
        raise ValueError(f"must be text or a list, not {value!r}")
    entries = list(value)
    for entry in entries:
        if not isinstance(entry, str):
            raise ValueError(f"must list text, not {entry!r}")
    return list(filter(None, map(str.strip, entries)))


def _decoded(value: object) -> object:
    if not (isinstance(value, str) and _JSON.match(value)):
        return value
    try:
        return json.loads(value)
    except json.JSONDecodeError as error:
        raise ValueError(f"looks like JSON but is not valid: {error}") from None
