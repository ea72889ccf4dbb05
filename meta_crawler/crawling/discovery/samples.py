"""Choose URLs from across a family, the same ones in each crawl."""

from collections import defaultdict
from collections.abc import Container
from heapq import heappop, heappush

from xxhash import xxh3_64_intdigest

from meta_crawler.net.families import parameters_of

# A parameter or segment with more values than this names things. With fewer, it is a switch.
_MOST_SETTINGS = 12
# Where filters are in the path, one segment has the settings of them all.
_MOST_SETTINGS_IN_A_PATH = 60

_Part = tuple[str, str]
_Lot = tuple[int, str]


class Sampler:
    """A family may mix kinds of page, as `?action=edit` and `?action=view`: each gets its try."""

    def __init__(self) -> None:
        self._values: defaultdict[str, set[str]] = defaultdict(set)
        self._tried: set[_Part] = set()
        # By pattern: the keys added since the last choice, and a heap of the earlier ones.
        self._added: defaultdict[str, list[_Lot]] = defaultdict(list)
        self._heaps: defaultdict[str, list[_Lot]] = defaultdict(list)

    def add(self, pattern: str, key: str) -> None:
        # In the order of their hashes, a family that grows keeps most of its sample.
        self._added[pattern].append((xxh3_64_intdigest(key.partition("/")[2].encode()), key))
        for place, value in _parts(pattern, key):
            if len(self._values[place]) <= _MOST_SETTINGS_IN_A_PATH:
                self._values[place].add(value)

    def choose(self, pattern: str, among: Container[str], size: int) -> list[str]:
        """`size` of the keys, or more if it takes more to try each setting of each switch."""
        heap, chosen = self._heaps[pattern], {}
        for number, key in sorted(self._added.pop(pattern, ())):
            if key in among and self._tries_more(pattern, key):
                chosen[key] = True
            else:
                heappush(heap, (number, key))
        while heap and len(chosen) < size:
            if (key := heappop(heap)[1]) in among:
                chosen[key] = True
        return list(chosen)

    def _tries_more(self, pattern: str, key: str) -> bool:
        has_filters = "?" not in pattern and pattern.count("*") > 1
        most = _MOST_SETTINGS_IN_A_PATH if has_filters else _MOST_SETTINGS
        untried = [
            part
            for place, value in _parts(pattern, key)
            if (part := ("/" if has_filters else place, value)) not in self._tried
            and len(self._values[place]) <= most
        ]
        self._tried.update(untried)
        return bool(untried)


def _parts(pattern: str, key: str) -> list[_Part]:
    """Each segment and parameter, with a name for its place."""
    path = pattern.partition("?")[0]
    segments = key.partition("?")[0].split("/")[1:]
    return [(f"{path} {n}", segment) for n, segment in enumerate(segments)] + parameters_of(key)
