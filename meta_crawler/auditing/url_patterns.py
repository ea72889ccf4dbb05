"""The `urls` of an ignore or a check: a path or a whole URL, in which `*` matches any text."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from meta_crawler.records.site_file.database import quoted

_LONGEST = 2000
_ORIGIN = "[a-z]+://[^/]*"
_WHOLE_URL = re.compile(r"https?://(?:www\.)?([^/]+)(.*)", re.IGNORECASE | re.DOTALL)
_LIKE_A_HOST = re.compile(r"(?:[\w-]+\.)+(?!html?\b|php\b|pdf\b|xml\b)[a-z]{2,}(?:[/*]|$)")
_LIKE_A_REGEX = re.compile(r"^(?:regex:|\^)|/\.[*+]|\$$|\\")


def check_pattern(pattern: str) -> None:
    """Raises ValueError, with the nearest pattern that is right."""
    if len(pattern) > _LONGEST:
        raise ValueError(f"has a pattern of more than {_LONGEST:,} characters")
    meant = re.sub(r"^(?:regex:)?\^?(?:\./)?|\$$|\\(?=\W)", "", pattern).replace("\\", "/")
    meant = re.sub(r"\.[*+]", "*", meant) if _LIKE_A_REGEX.search(pattern) else meant
    if not (meant.startswith(("/", "*")) or _WHOLE_URL.match(meant)):
        if mistyped := re.match(r"h\w{2,5}(?::/*|//)", meant):
            meant = f"https://{meant[mistyped.end() :]}"
        else:
            meant = f"https://{meant}" if _LIKE_A_HOST.match(meant) else f"/{meant}"
    if meant != pattern:
        rule = "which is no path or whole URL with * for any text"
        raise ValueError(f"has {pattern!r}, {rule}: did you mean {meant!r}?")


def matching(patterns: Sequence[str], url: str, *, paths_where: str = "true") -> str:
    """SQL for whether the column `url` matches. A path does so only where that condition holds."""
    paths = [f"{_ORIGIN}{_regex(each)}" for each in patterns if each.startswith("/")]
    others = [_whole(each) for each in patterns if not each.startswith("/")]
    return f"coalesce(({_matches(url, paths)} AND {paths_where}) OR {_matches(url, others)}, false)"


def _whole(pattern: str) -> str:
    if not (url := _WHOLE_URL.match(pattern)):
        return _regex(pattern)
    host, path = url[1].lower(), url[2] or ("" if url[1].endswith("*") else "/")
    site = _regex(host, any_text="[^/]*" if path else ".*")
    return rf"https?://(?:www\.)?{site}{_regex(path)}"


def _regex(pattern: str, any_text: str = ".*") -> str:
    """For RE2, whose time is linear. A character matches as it is, and percent-encoded."""
    parts = (unquote(part, errors="replace") for part in re.split(r"\*+", pattern))
    return any_text.join("".join(map(_character, part)) for part in parts)


def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    encoded = "".join(f"%{byte:02X}" for byte in character.encode())
    return rf"(?:\x{{{ord(character):x}}}|(?i:{encoded}))"


def _matches(url: str, regexes: list[str]) -> str:
    each = (f"regexp_full_match({url}, {quoted(regex + '(?:#.*)?')})" for regex in regexes)
    return f"({' OR '.join(each) or 'false'})"
