"""Read `_redirects`, `_headers`, `netlify.toml` and `vercel.json`."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import orjson

from meta_crawler.errors import OptionError
from meta_crawler.net.hosts.routes import Route, Source
from meta_crawler.net.hosts.table import VERCEL_SPELLINGS, Host
from meta_crawler.net.urls import origin_of

_ORIGIN = re.compile(r"https?://[^/]*")
_STATUS = re.compile(r"(\d{3})?(!?)")
_SPLAT_OR_NAME = re.compile(r"(/?\*|:[A-Za-z]\w*)")
# A parameter or a group of path-to-regexp, with the slash before it and its modifier.
_PARAMETER = re.compile(
    r"\\(.)|(/?)(?=[:(])(?::(\w+))?(?:\(((?:\\.|[^\\()]|\((?:\\.|[^\\()])*\))*)\))?([*+?]?)|(.)"
)
_COMMENT = re.compile(r"(?m)(?:^|(?<=[ \t]))#.*")
_DEPENDS = "it depends on the visitor"


class RuleFile:
    """Gives the `routes` of one file, and the `host` as that file sets it up.

    Raises OptionError if the host could not read it either.
    """

    def __init__(self, path: Path, host: Host, site_url: str) -> None:
        self.host = host
        self._name = str(path)
        self._origin = origin_of(site_url)
        self._base = site_url.removeprefix(self._origin)
        read = {
            "_redirects": self._redirect_lines,
            "_headers": self._header_lines,
            "netlify.toml": self._netlify_tables,
            "vercel.json": self._vercel_lists,
        }[path.name]
        try:
            self._text = path.read_text(encoding="utf-8-sig", errors="replace")
            self.routes = list(read())
        except (OSError, ValueError) as error:
            raise OptionError(f"cannot read {path}: {error}") from None
        except (KeyError, TypeError, AttributeError) as error:
            raise OptionError(f"{path} has a rule with a missing or wrong key: {error}") from None

    def _lines(self) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(self._text.split("\n"), 1):
            if (line := line.strip()) and not line.startswith("#"):
                yield number, line

    def _redirect_lines(self) -> Iterator[Route]:
        for number, line in self._lines():
            written, *words = re.split(r"\s#", line)[0].split()
            query = {}
            while words and "=" in words[0] and not _is_address(words[0]):
                name, _, query[name] = words.pop(0).partition("=")
            target = words.pop(0) if words and not words[0].isdigit() else ""
            code = _STATUS.fullmatch(words[0]) if words else None
            status = int(code[1]) if code and code[1] else self.host.statuses[1]
            # Cloudflare drops a rewrite of every path to a home page, and falls back to it itself.
            is_app = status == 200 and written.endswith("*") and target.endswith("/index.html")
            is_forced = (self.host.is_strict and not is_app) or bool(code and code[2])
            route = Route(self._name, number, written, None, target, status, is_forced, query)
            rest = words[1:] if code else words
            if not target and not (status >= 400 or rest):
                route = replace(route, problem="it names no target")
            elif status > self.host.highest_status:
                route = replace(route, problem=f"the host has no rules with the status {status}")
            elif rest and all("=" in word for word in rest):
                route = replace(route, problem=_DEPENDS)
            elif rest:
                route = replace(route, problem=f"{rest[0]} is no status")
            yield from self._placed(route)

    def _header_lines(self) -> Iterator[Route]:
        written = None
        for number, line in self._lines():
            if _is_address(line):
                written = line
            elif written and (":" in line or line.startswith("!")):
                name, mark, value = line.removeprefix("!").partition(":")
                header = name.strip(), value.strip() if mark else None
                yield from self._placed(Route(self._name, number, written, headers=(header,)))
            else:
                yield Route(self._name, number, line, problem="it is no path, or header under one")

    def _netlify_tables(self) -> Iterator[Route]:
        settings = tomllib.loads(self._text)
        for rule, route in self._entries(settings, "redirects", "from"):
            route = replace(
                route,
                target=rule.get("to", "").strip(),
                status=int(rule.get("status", 301)),
                is_forced=rule.get("force", False),
                query=rule.get("query", {}),
                problem=_DEPENDS if rule.get("conditions") else None,
            )
            yield from self._placed(route)
        for rule, route in self._entries(settings, "headers", "for"):
            headers = tuple(
                (name, " ".join(str(it).split())) for name, it in rule["values"].items()
            )
            yield from self._placed(replace(route, headers=headers))
        for rule in settings.get("edge_functions", ()):
            # One for every path only changes the answers that there are.
            if isinstance(path := rule.get("path"), str) and path != "/*":
                route = Route(self._name, None, path, None, "/.netlify/edge-functions/", 200)
                yield from self._placed(route)

    def _vercel_lists(self) -> Iterator[Route]:
        settings = orjson.loads(self._text)
        is_clean = settings.get("cleanUrls") or self.host.spellings == VERCEL_SPELLINGS[True, None]
        chosen = bool(is_clean), settings.get("trailingSlash")
        self.host = self.host._replace(spellings=VERCEL_SPELLINGS[chosen], closing_slash=chosen[1])
        for kind in ("redirects", "rewrites", "headers"):
            for rule, route in self._entries(settings, kind, "source"):
                if kind == "headers":
                    headers = tuple((each["key"], each["value"]) for each in rule["headers"])
                    route = replace(route, headers=headers)
                elif kind == "rewrites":
                    route = replace(route, target=rule["destination"].strip(), status=200)
                else:
                    status = rule.get("statusCode") or (308 if rule.get("permanent", True) else 307)
                    route = replace(
                        route,
                        target=rule["destination"].strip(),
                        status=int(status),
                        is_forced=True,
                    )
                if rule.get("has") or rule.get("missing"):
                    route = replace(route, problem=_DEPENDS)
                try:
                    yield replace(route, source=_vercel_source(route.written))
                except re.error:
                    yield replace(route, problem="its pattern is not understood")
        if settings.get("routes"):
            yield Route(self._name, None, "routes", problem="only redirects and rewrites are read")

    def _entries(
        self, settings: Mapping[str, Any], name: str, key: str
    ) -> Iterator[tuple[Any, Route]]:
        """Each rule of a list. Parsers give no lines, so its `key` is looked for in the text."""
        text = _COMMENT.sub("", self._text)
        start = max(text.find(f'"{name}"'), 0) if key == "source" else 0
        line, done = 1, 0
        keys = re.compile(rf"""(?<![\w/?&-]){key}["']?\s*[=:]""").finditer(text, start)
        for rule in settings.get(name, ()):
            if found := next(keys, None):
                line, done = line + text.count("\n", done, found.start()), found.start()
            yield rule, Route(self._name, line if found else None, rule[key].strip())

    def _placed(self, route: Route) -> Iterator[Route]:
        """The rule with its source; nothing if it is for another domain, such as a preview's."""
        path, target = route.written, route.target
        if origin := _ORIGIN.match(path):
            if origin[0] != self._origin:
                return
            path = path[origin.end() :]
        path = "/" + path.partition("#")[0].removeprefix("/")
        # The host of a folder that has a base path may know nothing of that path.
        if not f"{path}/".startswith(self._base):
            path = self._base + path[1:]
            if target.startswith("/") and not target.startswith(("//", "/.", self._base)):
                target = self._base + target[1:]
        yield replace(route, source=_source(path, self.host.is_strict), target=target)


def _is_address(word: str) -> bool:
    return word.startswith(("/", "http://", "https://", "*"))


def _source(path: str, minds_slash: bool) -> Source:
    """Netlify's and Cloudflare's patterns: `*` for the rest, and `:name` for a segment."""
    path = unquote(path)
    parts = _SPLAT_OR_NAME.split(path if minds_slash else path.rstrip("/"))
    if len(parts) == 1:
        return Source(path)
    pattern = re.escape(parts[0])
    for part, after in zip(parts[1::2], parts[2::2], strict=True):
        name = part[1:] if part[0] == ":" else "splat"
        group = "(?:" if f"<{name}>" in pattern else f"(?P<{name}>"
        if part == "/*":
            pattern += f"/{group}.*)" if minds_slash or after else f"(?:/{group}.*))?"
        else:
            pattern += f"{group}.*)" if part == "*" else f"{group}[^/]+)"
        pattern += re.escape(after)
    return Source(path, re.compile(pattern if minds_slash else f"{pattern}/?"))


def _vercel_source(path: str) -> Source:
    """Raises re.error."""
    if not {":", "("} & set(path):
        return Source(unquote(path))
    pattern = ""
    for escaped, slash, name, inner, times, plain in _PARAMETER.findall(path):
        if not (name or inner):
            pattern += re.escape(escaped or plain or slash)
            continue
        one = inner or "[^/]+"
        many = f"(?:{one})(?:/[^/]+)*" if times in ("*", "+") else one
        group = f"{slash}(?P<{name}>{many})" if name else f"{slash}({many})"
        pattern += f"(?:{group})?" if times in ("*", "?") else group
    return Source(path, re.compile(pattern))
