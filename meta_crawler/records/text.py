"""Text as it is stored."""

from meta_crawler.patterns import pattern

_INVISIBLE = pattern("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff]")


def tidy(text: str) -> str:
    """On one line, with single spaces and no invisible characters."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    line = " ".join(text.split())
    return line if line.isprintable() else " ".join(_INVISIBLE.sub("", line).split())
