"""The words and phrases that a text is about."""

import re
from collections import Counter
from itertools import filterfalse, pairwise

from meta_crawler.extract.main_text import MainText
from meta_crawler.extract.stop_words import stop_words
from meta_crawler.extract.text import distinct
from meta_crawler.extract.titles import Site
from meta_crawler.extract.unspaced import is_unspaced, unspaced_keywords

MOST_KEYWORDS = 10

# Punctuation becomes a word of its own, which no phrase crosses. Splitting, unlike matching
# letters, keeps the vowel signs of Indic scripts in their words.
_BREAK = "."
_PUNCTUATION = re.compile(r"""[!-&(-,./:-@\[-`{-~¡«·»¿،؛؟।॥–—‘‚-‟•…‹›]+""")
_APOSTROPHE = re.compile(r"['’](?:s\b|(?<=\b[ldLD]['’]))")
_HEADLINE_WEIGHT = 3
_SUMMARY_WEIGHT = 1
_NAME_BONUS = 1.5
_SHORTEST_WORD = 3
_LONGEST_WORD = 40
_CANDIDATES = 24
_FEWEST_WORDS = 8
_LONGEST_TEXT = 1400


def find_keywords(
    headline: str, summary: str, main: MainText, language: str | None, site: Site
) -> list[str]:
    """The page's own tags, then what its text repeats, above all from its headline."""
    body = " . ".join(main.paragraphs)[:_LONGEST_TEXT]
    lead = summary[:400]
    stop = stop_words(language, body or f"{headline} {lead}")
    tags = [tag for tag in main.tags() if len(tag) <= _LONGEST_WORD and tag.lower() not in stop]
    if is_unspaced(headline + body[:200]):
        found = unspaced_keywords(headline, f"{lead} {body}", stop)
    else:
        found = _spaced_keywords(_words(headline), _words(f"{lead} . {body}"), stop)
    chosen = distinct([*tags, *found])[: MOST_KEYWORDS + 2]
    return list(filterfalse(site.is_named, chosen))[:MOST_KEYWORDS]


def _words(text: str) -> list[str]:
    return _PUNCTUATION.sub(f" {_BREAK} ", _APOSTROPHE.sub(" ", text)).split()


def _spaced_keywords(headline: list[str], body: list[str], stop: frozenset[str]) -> list[str]:
    if len(body) < _FEWEST_WORDS:
        return []
    written = [*body, _BREAK, *headline]
    words = " ".join(written).lower().split()
    counts = Counter(words)
    titled = set(words[len(body) :])
    spelling = dict(zip(reversed(words), reversed(written), strict=True))
    small = set(written)
    scores = {
        word: (counts[word] + _HEADLINE_WEIGHT * (word in titled))
        * (1 if word in small else _NAME_BONUS)
        for word in counts
        if word not in stop and _SHORTEST_WORD <= len(word) <= _LONGEST_WORD and word[0].isalpha()
    }
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]
    pairs = Counter(pair for pair in pairwise(words) if pair[0] in scores and pair[1] in scores)
    partner: dict[str, tuple[str, str]] = {}
    for pair, count in pairs.most_common(_CANDIDATES):
        is_name = small.isdisjoint(pair) and count == min(counts[pair[0]], counts[pair[1]])
        if (count > 1 or is_name) and pair[0] != pair[1]:
            for word in pair:
                if 2 * count >= counts[word] or is_name:
                    partner.setdefault(word, pair)
    found, stems = [], set()
    for word in best:
        if _stem(word) not in stems:
            phrase = partner.get(word, (word,))
            stems.update(map(_stem, phrase))
            found.append(" ".join(part if part in small else spelling[part] for part in phrase))
    return found


def _stem(word: str) -> str:
    """Enough to tell that two words are forms of one, in languages that inflect the ending."""
    return word.rstrip("aeinos") if len(word) > 4 else word
