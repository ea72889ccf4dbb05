"""Read robots.txt as RFC 9309 has it, and judge a URL for any robot."""

import re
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


def is_server_failure(status: int) -> bool:
    """Whether this answer leaves the rules unknown. Other errors mean that there are none."""
    return status >= 500 or status == 429


class _Rule(NamedTuple):
    allows: bool
    written: str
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

    def __init__(self, rules: list[_Rule], crawl_delay: float) -> None:
        self.crawl_delay = crawl_delay
        self._rules = sorted(rules, key=lambda rule: (rule.length, rule.allows), reverse=True)
        self._forbidden_starts = tuple({rule.parts[0] for rule in rules if not rule.allows})

    def allows(self, url: str) -> bool:
        return self.rule_against(url) is None

    def rule_against(self, url: str) -> str | None:
        """The line that forbids a URL which `resolve` gave, such as `Disallow: /cart`."""
        if not self._forbidden_starts:
            return None
        path = without_fragment(url)[len(origin_of(url)) :].encode()
        path = _one_spelling(path).replace(b"*", b"%2A").replace(b"$", b"%24")
        if not path.startswith(self._forbidden_starts) or path == b"/robots.txt":
            return None
        rule = next((rule for rule in self._rules if rule.matches(path)), None)
        return f"Disallow: {rule.written}" if rule and not rule.allows else None


@dataclass
class _Group:
    names: set[str] = field(default_factory=set)
    rules: list[_Rule] = field(default_factory=list)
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
        """`agent` is a name such as `Googlebot`, or a whole User-Agent header."""
        names = _NAME_IN_USER_AGENT.findall(agent.lower())
        if names[:1] == ["mozilla"]:
            # A robot that poses as a browser gives its own name last.
            names.reverse()
        addressed = {name for group in self._groups for name in group.names}
        name = next((name for name in names if name in addressed), "*")
        rules = [rule for group in self._groups if name in group.names for rule in group.rules]
        return Rules(rules, self._delays.get(name, 0))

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
            group.rules += [_rule(key == "allow", text, value)] if value else []


def _rule(allows: bool, written: str, value: bytes) -> _Rule:
    pattern = _one_spelling(value)
    parts = pattern.removesuffix(b"$").replace(b"$", b"%24").split(b"*")
    return _Rule(allows, written, len(pattern), parts, pattern.endswith(b"$"))


def _one_spelling(path: bytes) -> bytes:
    if b"%" not in path:
        return path
    path = _ESCAPE.sub(lambda escape: escape[0].upper(), path)
    return _PLAIN_ESCAPE.sub(lambda escape: bytes([int(escape[1], 16)]), path)
