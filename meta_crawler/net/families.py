"""Families of URLs: those with one path pattern and the same parameter names.

A family is named by its pattern, such as `/*/*/*/?replytocom=*` or `/catalogue/*/reviews/add/`.
"""

import re
from collections import defaultdict

# A segment is part of the pattern once this many paths have it in the same place.
_PATHS_FOR_A_NAME = 5
# More such names in one place are a list of things, such as products with a few pages each.
_MOST_NAMES, _SHARE_FOR_ONE_MORE = 30, 0.1
_LONGEST_PARAMETER = 40

_NO_MARK = re.compile("[^/:]+")
_ID = re.compile(r"[\d._-]*\d[\d._-]*|(?=.*\d)[0-9a-f-]{8,}")
_ENDING = re.compile(r"\.[a-z][a-z0-9]{1,4}$")
_NUMBER = re.compile(r"\d+")

# How the pages of a list are numbered. DuckDB reads these too, so they have no look-around.
PAGE_WORD = "(?:page|paged|pagina|seite|strona|pg)"
PAGE_PARAMETER = (
    rf"(?i)([?&])(?:(?:[^&=]*[_-]|current)?{PAGE_WORD}(?:[_-]?(?:number|num|nr|no|index)|n_\d+)?"
    r"|(?:limit)?start|offset|skip)=\d+(&|$)"
)
PAGE_SEGMENT = rf"(?i)/(?:comment-)?{PAGE_WORD}[/_-]?\d+(?:/|/index\.html?|\.html?)?($|[?])"
# This one may as well be an id, so it takes another sign.
LAST_NUMBER = r"(?:[?&][^&=]+=|[/_-])?(\d+)(?:/|\.html?)?$"

# What all of a family's URLs share, whatever their segments are: the site; what stands before each
# segment, a slash or the colon of a wiki's namespace; and a closing slash or extension, with the
# query. A plain tuple, since there is one for each URL.
_Layout = tuple[str, str, str]


class Families:
    """Learns from page keys which segments of a site's paths are fixed, and which vary.

    The order in which they are added makes no difference.
    """

    def __init__(self) -> None:
        self._paths: dict[_Layout, int] = defaultdict(int)
        # These hold hashes, since there is an entry for nearly every URL.
        self._paths_with_query: set[int] = set()
        self._uses: dict[int, int] = {}
        self._names: dict[tuple[_Layout, int], int] = defaultdict(int)

    def add(self, key: str) -> None:
        """Add each key once."""
        layout, segments = _split(key)
        if "?" in key:
            if (path := hash((layout, *segments))) in self._paths_with_query:
                return
            self._paths_with_query.add(path)
        self._paths[layout] += 1
        for place, segment in enumerate(segments):
            if not _ID.fullmatch(segment):
                use = hash((layout, place, segment))
                uses = self._uses[use] = self._uses.get(use, 0) + 1
                if uses == _PATHS_FOR_A_NAME:
                    self._names[layout, place] += 1

    def pattern(self, key: str) -> str:
        """The family of a key, by the keys added so far."""
        layout, segments = _split(key)
        (_, marks, tail), paths, pattern = layout, self._paths.get(layout, 0), ""
        for place, segment in enumerate(segments):
            uses = self._uses.get(hash((layout, place, segment)), 0)
            if uses < _PATHS_FOR_A_NAME:
                is_fixed = uses * 2 > paths
            else:
                is_common = uses >= paths * _SHARE_FOR_ONE_MORE
                is_fixed = is_common or self._names[layout, place] <= _MOST_NAMES
            pattern += marks[place] + (segment if is_fixed else "*")
        return pattern + tail


def list_of(key: str, referrer: str) -> str | None:
    """For a later page of a list, the key of the list's first page, as far as it can be told.

    Its URL says that it is one, or it counts on from the page with the key `referrer`.
    """
    if not _NUMBER.search(key.partition("/")[2]):
        return None
    first = re.sub(PAGE_SEGMENT, r"/\1", re.sub(PAGE_PARAMETER, r"\1", key))
    if first != key:
        return first.rstrip("?&")
    last = re.search(LAST_NUMBER, key)
    if last and last[1] == "2" and key.startswith(referrer):
        return referrer
    is_next = _NUMBER.sub("", key) == _NUMBER.sub("", referrer)
    return key.partition("?")[0] if is_next else None


def parameters_of(key: str) -> list[tuple[str, str]]:
    """Each parameter's name, with any number in it as `*`, and its value."""
    pairs = (pair.partition("=") for pair in key.partition("?")[2].split("&") if pair)
    return [(_name(name) if mark else "*", value if mark else name) for name, mark, value in pairs]


def _name(written: str) -> str:
    return _NUMBER.sub("*", written[:_LONGEST_PARAMETER].replace("%5B", "[").replace("%5D", "]"))


def _split(key: str) -> tuple[_Layout, list[str]]:
    path, mark, _ = key.partition("?")
    site, slash, path = path.partition("/")
    segments = path.replace(":", "/").split("/") if slash else []
    marks = _NO_MARK.sub("", slash + path) if ":" in path else "/" * len(segments)
    tail = ""
    if segments and not segments[-1]:
        segments.pop()
        marks, tail = marks[:-1], marks[-1]
    elif "." in path and (ending := _ENDING.search(segments[-1])):
        tail = ending[0]
        segments[-1] = segments[-1].removesuffix(tail)
    if mark:
        names = dict.fromkeys(name for name, _ in parameters_of(key))
        tail += "?" + "&".join(name if name == "*" else f"{name}=*" for name in names)
    return (site, marks, tail), segments
