"""A host's rules, whichever file they come from, and how a path is matched against them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from heapq import merge
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote

IN_A_PATH = "/!$&'()*+,;=:@"
_PLACEHOLDER = re.compile(r":([A-Za-z]\w*)[*+]?|\$(\d)")


class Source(NamedTuple):
    """The paths that a rule is for: one decoded `path`, or those that match `pattern`."""

    path: str
    pattern: re.Pattern[str] | None = None


@dataclass(frozen=True)
class Route:
    """A redirect, a rewrite (status 200), an error page, or only `headers`.

    One with a `problem` cannot be applied, and says why.
    """

    file: str
    line: int | None
    written: str
    source: Source | None = None
    target: str = ""
    status: int | None = None
    # It holds even where there is a file.
    is_forced: bool = False
    query: Mapping[str, str] = field(default_factory=dict)
    # A value of None takes the header away.
    headers: tuple[tuple[str, str | None], ...] = ()
    problem: str | None = None

    @property
    def has_fixed_target(self) -> bool:
        return not _PLACEHOLDER.search(self.target)

    @property
    def target_start(self) -> str:
        """What comes before the first placeholder."""
        return _PLACEHOLDER.split(self.target, maxsplit=1)[0]

    def target_for(self, path: str, query: str) -> str | None:
        """The target with its placeholders filled in; None if the rule is not for this URL."""
        assert self.source
        values: dict[str, str | None] = {}
        if pattern := self.source.pattern:
            if not (found := pattern.fullmatch(path)):
                return None
            values = found.groupdict() | {str(n): it for n, it in enumerate(found.groups(), 1)}
        given = dict(parse_qsl(query, keep_blank_values=True)) if self.query else {}
        for name, wanted in self.query.items():
            if name not in given or not (wanted.startswith(":") or wanted == given[name]):
                return None
            values[wanted[1:]] = given[name]

        def filled(placeholder: re.Match[str]) -> str:
            name = placeholder[1] or placeholder[2]
            value = values.get(name, placeholder[0]) or ""
            return quote(value, IN_A_PATH, errors="surrogateescape")

        target = _PLACEHOLDER.sub(filled, self.target)
        address, mark, fragment = target.partition("#")
        passes_query = query and not self.query and "?" not in address
        return f"{address}?{query}{mark}{fragment}" if passes_query else target


class Routes:
    """Finds the rules for a path without a look at those for other fixed paths."""

    def __init__(self, routes: list[Route], *, minds_slash: bool) -> None:
        self._minds_slash = minds_slash
        self._fixed: defaultdict[str, list[tuple[int, Route]]] = defaultdict(list)
        self._patterns: list[tuple[int, Route]] = []
        for place, route in enumerate(routes):
            if source := route.source:
                listed = self._patterns if source.pattern else self._fixed[self._key(source.path)]
                listed.append((place, route))

    def matching(self, path: str, query: str = "") -> Iterator[tuple[Route, str]]:
        """Each rule for the URL, in order, with its target."""
        if self._fixed or self._patterns:
            path = unquote(path, errors="surrogateescape")
            for _, route in merge(self._fixed.get(self._key(path), ()), self._patterns):
                if (target := route.target_for(path, query)) is not None:
                    yield route, target

    def has_any_under(self, folder: str) -> bool:
        return folder in self._folders

    @cached_property
    def _folders(self) -> set[str]:
        paths = [*self._fixed, *(it.source.path for _, it in self._patterns if it.source)]
        return {path[:at] for path in paths for at, sign in enumerate(path) if sign == "/"}

    def _key(self, path: str) -> str:
        return path if self._minds_slash else path.rstrip("/")
