"""Text from a page, made fit to read: URLs in their own script, and what changed in a value."""

import re
from typing import TypedDict
from urllib.parse import unquote

from meta_crawler.auditing.wording import shared_ends
from meta_crawler.terminal.messages import clipped

_LONGEST_CHANGE = 600
_CONTEXT = 80
_URL = re.compile(r"https?://\S+")
_BEYOND_ASCII = re.compile(r"(?:%[89A-Fa-f][0-9A-Fa-f])+")
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han have no spaces, so each character is a word.
_UNSPACED = (
    r"\u0e00-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
    r"\U00020000-\U0003ffff"
)
_WORD = re.compile(rf"[^\W{_UNSPACED}]{{1,24}}|.", re.DOTALL)


class ChangedPart(TypedDict):
    before: str
    old: str
    new: str
    after: str


def readable(text: str) -> str:
    """`text` with the letters in its URLs decoded. Controls and spaces stay escaped."""
    return _URL.sub(lambda url: readable_path(url[0]), text) if "%" in text else text


def readable_path(path: str) -> str:
    return _BEYOND_ASCII.sub(_decoded, path)


def _decoded(escapes: re.Match[str]) -> str:
    letters = unquote(escapes[0])
    return letters if letters.isprintable() and "\ufffd" not in letters else escapes[0]


def short_name(url: str, origin: str | None) -> str:
    """A URL as lists show it: from its path on, if it is on the report's one site."""
    name = readable(url)
    return name.removeprefix(origin) if origin and url.startswith(f"{origin}/") else name


def changed_part(old: str, new: str) -> ChangedPart:
    """The words that differ, between a little of what the two texts share."""
    was, now = _WORD.findall(old), _WORD.findall(new)
    start, end = shared_ends(was, now)
    before, after = "".join(was[:start]), "".join(was[len(was) - end :])
    return {
        "before": f"…{before[-_CONTEXT:]}" if len(before) > _CONTEXT else before,
        "old": _both_ends("".join(was[start : len(was) - end])),
        "new": _both_ends("".join(now[start : len(now) - end])),
        "after": clipped(after, _CONTEXT),
    }


def _both_ends(text: str) -> str:
    half = _LONGEST_CHANGE // 2
    return f"{text[:half]} … {text[-half:]}" if len(text) > _LONGEST_CHANGE else text
