"""The words of a language that say nothing of a text's subject."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import orjson

from meta_crawler.extract.values.languages import language_of, primary_language

_LISTED_AS = {"nb": "no", "nn": "no", "fil": "tl", "cmn": "zh", "sr": "hr", "bs": "hr"}
_LEAST_SHARE = 0.12
_SAMPLE_LENGTH = 400


def stop_words(language: str | None, text: str) -> frozenset[str]:
    """A template often declares a language that its text is not in, so the text is checked."""
    declared = _listed(primary_language(language))
    sample = text[:_SAMPLE_LENGTH].lower().split()
    if sum(map(declared.__contains__, sample)) > _LEAST_SHARE * len(sample):
        return declared
    return _listed(primary_language(language_of(text))) | declared or _listed("en")


@lru_cache(maxsize=64)
def _listed(language: str) -> frozenset[str]:
    return frozenset(orjson.loads(_lists().get(_LISTED_AS.get(language, language), b"[]")))


@cache
def _lists() -> dict[str, bytes]:
    """The data of stopwordsiso. To import the package takes a tenth of a command's start."""
    package = find_spec("stopwordsiso")
    assert package and package.origin
    lists: dict[str, list[str]] = orjson.loads(
        Path(package.origin).with_name("stopwords-iso.json").read_bytes()
    )
    # As JSON they take a tenth of the memory, and a site needs few of them.
    return {language: orjson.dumps(words) for language, words in lists.items()}
