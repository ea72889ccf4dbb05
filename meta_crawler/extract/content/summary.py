"""A summary in whole sentences, from the opening of the main text."""

import re
from collections.abc import Iterator

from meta_crawler.extract.values.text import squash
from meta_crawler.patterns import pattern

_SENTENCE_END = pattern(r"""[.!?…؟।॥։።]+["'”“’»«)\]]*(?= |$)|[。！？]+[」』”’）]*""")
# A full stop after an initial, an ordinal or a title, or before a small letter, ends nothing.
_ABBREVIATION = pattern(
    r"(?:(?<![^\s.(])[^\W\d]|(?<![\d.,:])\d\d?|\b(?:Mrs?|Ms|Dr|Prof|St|Sra?|Jr|Mt|No|Nr|Gov|Sen|Rep"
    r"|Gen|Lt|Col|Rev|Inc|Co|vs|ca|bzw|ggf|inkl|sog|vgl|Mio|Mrd|Abs|Art|approx|Jan|Feb|Aug|Sept?"
    r"|O[ck]t|Nov|De[cz]))\.$"
)
# Thai and Lao end a sentence with a space alone.
_WITHOUT_FULL_STOPS = pattern("[\u0e00-\u0eff]{10}")
_FOOTNOTE = pattern(r"\[\d{1,3}\]")
_LETTER = pattern(r"[^\W\d_]")
_ENOUGH = 120
_LONGEST = 320
_LONGEST_SENTENCE = 500


def summarise(paragraphs: list[str], headline: str) -> str | None:
    """The first sentences, up to about the length of a search result's snippet."""
    summary = ""
    for paragraph in paragraphs:
        if squash(paragraph[:300]) == squash(headline):
            continue
        for sentence in _sentences(_FOOTNOTE.sub("", paragraph)):
            if not summary and (len(sentence) > _LONGEST_SENTENCE or not _LETTER.search(sentence)):
                break
            if summary and _width(summary + sentence) > _LONGEST:
                return summary.strip()
            summary += sentence
            if _width(summary) >= _ENOUGH:
                return summary.strip()
        if summary and not summary.endswith(("。", "！", "？", " ")):
            summary += " "
    return summary.strip() or None


def _sentences(paragraph: str) -> Iterator[str]:
    """Each finished sentence, with the space before it. An unfinished last one is left out."""
    if _WITHOUT_FULL_STOPS.search(paragraph):
        yield from re.findall(r" ?.{40,}?(?= |$)", paragraph)
        return
    start = 0
    for mark in _SENTENCE_END.finditer(paragraph):
        end = mark.end()
        goes_on = paragraph[end + 1 : end + 2].islower() and paragraph[end] == " "
        is_short_form = _ABBREVIATION.search(paragraph, max(end - 8, 0), end)
        if end == len(paragraph) or not (goes_on or is_short_form):
            yield paragraph[start:end]
            start = end


def _width(text: str) -> int:
    """Chinese, Japanese and Korean characters count double, as they do on a screen."""
    return len(text) + (0 if text.isascii() else sum(map("\u2e80".__le__, text)))
