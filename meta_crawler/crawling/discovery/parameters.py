"""The query parameters that do not choose the page, and so are taken out of links."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote_plus

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.net.urls import without_pairs


@dataclass
class VoidParameters:
    """The query parameters that one site has shown to mean nothing."""

    # By name, the length from which a value is void.
    changing: dict[str, int] = field(default_factory=dict)
    # Whole pairs: a session id that lasts is known only by its value.
    sessions: set[str] = field(default_factory=set)

    def holds(self, pair: str) -> bool:
        name, _, value = pair.partition("=")
        return pair in self.sessions or len(value) >= self.changing.get(name, len(value) + 1)


class IgnoredParameters:
    """The user's `names`, in any case and with `*` for any text, and those `learnt` by site."""

    def __init__(self, names: Sequence[str]) -> None:
        patterns = (".*".join(map(re.escape, unquote_plus(name).split("*"))) for name in names)
        self._names = re.compile("|".join(patterns), re.IGNORECASE) if names else None
        self.learnt: dict[str, VoidParameters] = defaultdict(VoidParameters)

    def strip(self, url: str, source: Visit) -> str:
        """`url` without them. It has no fragment, and was found on the page or sitemap `source`."""
        if names := self._names:
            url = without_pairs(url, lambda pair: names.fullmatch(unquote_plus(pair.split("=")[0])))
        void = self.learnt.get(source.home)
        return without_pairs(url, void.holds) if void else url
