"""The words and phrases that a text is about."""

import string
from collections import Counter

from meta_crawler.extract.content.main_text import MainText
from meta_crawler.extract.content.stop_words import stop_words
from meta_crawler.extract.content.unspaced import is_unspaced, unspaced_keywords
from meta_crawler.extract.values.text import distinct
from meta_crawler.extract.values.titles import Site
from meta_crawler.patterns import pattern

MOST_KEYWORDS = 10
_FEWEST_KEYWORDS = 5

# Punctuation becomes a word of its own, which no phrase crosses. Splitting, unlike matching
# letters, keeps the vowel signs of Indic scripts in their words.
_BREAK = "."
_PUNCTUATION = string.punctuation.replace("-", "") + "¡«·»¿،؛؟।॥–—‘’‚‛“”„‟•…‹›"
# Begins with a letter, and has a sensible length or is an abbreviation.
_WORD = pattern(r"[^\W\d].{2,39}|[A-Z]{2}").fullmatch
_FIRST_WORD = pattern(r"\. ([^ .]+)")
# German gives every noun a capital, so a word without one is a verb or an adjective.
_MARK_OF_GERMAN = "nicht"
_HEADLINE_WEIGHT = 2.0
_NAME_BONUS = 2.0
_GERMAN_NON_NOUN = 0.3
_LEAST_SCORE = 2.5
_LONGEST_TAG = 40
_LONGEST_PHRASE = 3
_FEWEST_WORDS = 8
_TELLING_SUMMARY = 100
_LONGEST_TEXT = 1100


def find_keywords(
    headline: str, summary: str, main: MainText, language: str | None, site: Site
) -> list[str]:
    """The page's own tags, then what its text repeats, above all from its headline."""
    paragraphs = main.marked_paragraphs if len(summary) > _TELLING_SUMMARY else main.paragraphs
    body = " . ".join([summary[:400], *paragraphs])[:_LONGEST_TEXT]
    stop = stop_words(language, f"{body} {headline}")
    tags = [tag for tag in main.tags() if len(tag) <= _LONGEST_TAG and tag.lower() not in stop]
    if is_unspaced(headline + body[:100]):
        found = unspaced_keywords(headline, body, stop)
    else:
        found = _Text(headline, body, stop).keywords()
    return distinct([*tags, *(each for each in found if not site.is_named(each))])[:MOST_KEYWORDS]


class _Text:
    """A text in a script that parts its words with spaces."""

    def __init__(self, headline: str, body: str, stop: frozenset[str]) -> None:
        title = _words(headline)
        self._words = [_BREAK, *_words(body), _BREAK, *title, _BREAK]
        self._joined = " ".join(self._words)
        self._counts = Counter(self._words)
        self._titled = set(map(str.lower, title))
        self._is_german = _MARK_OF_GERMAN in stop
        self._has_body = len(body.split(maxsplit=_FEWEST_WORDS)) > _FEWEST_WORDS
        # A headline may give every word a capital, so only the body shows what is a name.
        self._body = self._joined[: len(self._joined) - len(" ".join(title))]
        self._unproven = {*_FIRST_WORD.findall(self._body), *title}
        self._stop = stop

    def keywords(self) -> list[str]:
        if not self._has_body:
            return []
        scores = self._scores()
        found: list[str] = []
        used: set[str] = set()
        for word in sorted(scores, key=scores.__getitem__, reverse=True):
            is_weak = scores[word] < _LEAST_SCORE and len(found) >= _FEWEST_KEYWORDS
            if is_weak or len(found) > MOST_KEYWORDS:
                break
            if self._is_candidate(word) and _stem(word) not in used:
                phrase = self._phrase_around(word, used)
                used.update(map(_stem, phrase))
                found.append(" ".join(phrase))
        return found

    def _is_candidate(self, word: str) -> bool:
        return word.lower() not in self._stop and bool(_WORD(word))

    def _scores(self) -> dict[str, float]:
        counts, stop = self._counts, self._stop
        scores: dict[str, float] = {}
        for word, count in counts.items():
            if (small := word.lower()) in stop:
                continue
            if word == small:
                factor = _GERMAN_NON_NOUN if self._is_german else 1
            elif small in counts:
                continue
            else:
                # A name has its capital in the middle of a sentence.
                factor = _NAME_BONUS if count > 1 or word not in self._unproven else 1
            scores[word] = (count + _HEADLINE_WEIGHT if small in self._titled else count) * factor
        return scores

    def _phrase_around(self, word: str, used: set[str]) -> list[str]:
        """A word with the neighbours that belong to it, up to those that are in other keywords."""
        words = self._words
        first = last = words.index(word)
        while last - first + 1 < _LONGEST_PHRASE:
            if (
                self._belong_together(words[last], words[last + 1])
                and _stem(words[last + 1]) not in used
            ):
                last += 1
            elif (
                self._belong_together(words[first - 1], words[first])
                and _stem(words[first - 1]) not in used
            ):
                first -= 1
            else:
                break
        return words[first : last + 1]

    def _belong_together(self, first: str, second: str) -> bool:
        """Two words that recur as a pair, or that spell one name."""
        if first == second or not (self._is_candidate(first) and self._is_candidate(second)):
            return False
        pair = f" {first} {second} "
        together = self._joined.count(pair)
        rarer, commoner = sorted((self._counts[first], self._counts[second]))
        if together > 1:
            return 2 * together > commoner
        is_name = first.istitle() and second.istitle() and first.lower() not in self._counts
        return (
            is_name and rarer == 1 and pair in self._body and (commoner == 1 or not self._is_german)
        )


def _words(text: str) -> list[str]:
    for mark in filter(text.__contains__, _PUNCTUATION):
        text = text.replace(mark, _BREAK)
    return text.replace(_BREAK, f" {_BREAK} ").split()


def _stem(word: str) -> str:
    """Enough to tell that two words are forms of one, in languages that inflect the ending."""
    return word.lower().rstrip("aeinos") if len(word) > 4 else word.lower()
