"""Read robots.txt as RFC 9309 has it, or as Google's own parser does, and judge a URL."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from meta_crawler.net.urls import origin_of, without_fragment

MAX_ROBOTS_BYTES = 512 * 1024

# Like Google, it forgives a missing colon and the commonest misspellings.
_LINE = re.compile(
    rb"\s*(?:(?P<agent>user[ _-]?agents?)|(?P<allow>allow)|(?P<disallow>d(?:is+a?|ias)l+[oa]w)"
    rb"|(?P<delay>crawl[ _-]?delay)|(?P<sitemap>site-?map))(?:\s*:|\s)",
    re.IGNORECASE,
)
_GROUP_NAME = re.compile(r"\*(?!\S)|[\w-]+", re.ASCII)
_NAME_IN_USER_AGENT = re.compile(r"(?:^|[\s(;])([A-Za-z][\w-]*+)(?![:@.])", re.ASCII)
_SECONDS = re.compile(rb"\d+\.?\d*|\.\d+")
# Escapes that mean what their byte means. The others stand for / ? & = + # % * and $.
_PLAIN_ESCAPE = re.compile(rb"%(?!2[3-6ABF]|3[DF])([0-9A-F]{2})")
_ESCAPE = re.compile(rb"%[0-9a-fA-F]{2}")
_NOT_ASCII = re.compile(rb"[\x80-\xff]")


def is_server_failure(status: int) -> bool:
    """Whether this answer leaves the rules unknown. Other errors mean that there are none."""
    return status >= 500 or status == 429


class _Line(NamedTuple):
    allows: bool
    value: bytes


class _Rule(NamedTuple):
    line: _Line
    # Of the pattern as it would be sent, with each byte outside ASCII escaped.
    length: int
    # The text before, between and after the wildcards.
    parts: list[bytes]
    is_anchored: bool

    def matches(self, path: bytes) -> bool:
        """Each part is taken at its first place, so no pattern can make this slow."""
        if not path.startswith(self.parts[0]):
            return False
        start = end = 0
        for part in self.parts:
            start = end
            if (found := path.find(part, start)) < 0:
                return False
            end = found + len(part)
        if not self.is_anchored or end == len(path):
            return True
        return len(self.parts) > 1 and path.endswith(self.parts[-1], start)


class Rules:
    """What a robots.txt asks of one robot. `crawl_delay` is in seconds."""

    def __init__(
        self, lines: list[_Line], crawl_delay: float, spelt: Callable[[bytes], bytes]
    ) -> None:
        self.crawl_delay, self._spelt = crawl_delay, spelt
        rules = [_rule(line, spelt) for line in lines]
        self._rules = sorted(rules, key=lambda rule: (rule.length, rule.line.allows), reverse=True)
        self._forbidden_starts = tuple({rule.parts[0] for rule in rules if not rule.line.allows})

    def allows(self, url: str) -> bool:
        return self.rule_against(url) is None

    def rule_against(self, url: str) -> str | None:
        """The line that forbids a URL which `resolve` gave, such as `Disallow: /cart`."""
        if not self._forbidden_starts:
            return None
        path = self._spelt(without_fragment(url)[len(origin_of(url)) :].encode())
        if not path.startswith(self._forbidden_starts) or path == b"/robots.txt":
            return None
        line = next((rule.line for rule in self._rules if rule.matches(path)), None)
        if line is None or line.allows:
            return None
        return f"Disallow: {line.value.decode(errors='replace')}"


@dataclass
class _Group:
    names: set[str] = field(default_factory=set)
    lines: list[_Line] = field(default_factory=list)
    has_rule_lines: bool = False
    # Each Crawl-delay holds for the names above it.
    undelayed: set[str] = field(default_factory=set)


class RobotsFile:
    """`sitemaps` are as written. Without a body, everything is allowed."""

    def __init__(self, body: bytes = b"") -> None:
        self.sitemaps: list[str] = []
        self._groups = [_Group()]
        self._delays: dict[str, float] = {}
        lines = body[: MAX_ROBOTS_BYTES + 1].removeprefix(b"\xef\xbb\xbf").splitlines()
        for line in lines[:-1] if len(body) > MAX_ROBOTS_BYTES else lines:
            if found := _LINE.match(line):
                self._read(found.lastgroup, line[found.end() :].partition(b"#")[0].strip())

    def rules_for(self, agent: str) -> Rules:
        """By RFC 9309. `agent` is a name such as `Bingbot`, or a whole User-Agent header."""
        names = _NAME_IN_USER_AGENT.findall(agent.lower())
        if names[:1] == ["mozilla"]:
            # A robot that poses as a browser gives its own name last.
            names.reverse()
        name = next(filter(self.addresses, names), "*")
        return Rules(self._lines_for(name), self._delays.get(name, 0), _decoded)

    def rules_for_googlebot(self) -> Rules:
        """As google/robotstxt has them: no escape is undone, and an index file is its folder."""
        lines = self._lines_for("googlebot" if self.addresses("googlebot") else "*")
        allowed = (line.value.rpartition(b"/") for line in lines if line.allows)
        folders = [folder + b"/$" for folder, _, name in allowed if name.startswith(b"index.htm")]
        return Rules(lines + [_Line(True, folder) for folder in folders], 0, _escaped)

    def addresses(self, name: str) -> bool:
        """Whether a group names the robot, so that the one for `*` does not hold for it."""
        return any(name.lower() in group.names for group in self._groups)

    def _lines_for(self, name: str) -> list[_Line]:
        return [line for group in self._groups if name in group.names for line in group.lines]

    def _read(self, key: str | None, value: bytes) -> None:
        group, text = self._groups[-1], value.decode(errors="replace")
        if key == "agent":
            if group.has_rule_lines:
                self._groups.append(group := _Group())
            if name := _GROUP_NAME.match(text.lower()):
                group.names.add(name[0])
                group.undelayed.add(name[0])
        elif key == "sitemap":
            self.sitemaps += [text] if text else []
        elif key == "delay":
            if seconds := _SECONDS.match(value):
                self._delays |= dict.fromkeys(group.undelayed, float(seconds[0]))
                group.undelayed.clear()
        else:
            group.has_rule_lines = True
            group.lines += [_Line(key == "allow", value)] if value else []


def _rule(line: _Line, spelt: Callable[[bytes], bytes]) -> _Rule:
    parts = [spelt(part) for part in line.value.removesuffix(b"$").split(b"*")]
    return _Rule(line, len(_escaped(line.value)), parts, line.value.endswith(b"$"))


def _decoded(path: bytes) -> bytes:
    """One spelling for all that RFC 9309 takes as the same."""
    if b"%" in path:
        path = _PLAIN_ESCAPE.sub(lambda escape: bytes([int(escape[1], 16)]), _capitalised(path))
    return path.replace(b"*", b"%2A").replace(b"$", b"%24")


def _escaped(path: bytes) -> bytes:
    return _NOT_ASCII.sub(lambda byte: b"%%%02X" % byte[0][0], _capitalised(path))


def _capitalised(path: bytes) -> bytes:
    return _ESCAPE.sub(lambda escape: escape[0].upper(), path)
