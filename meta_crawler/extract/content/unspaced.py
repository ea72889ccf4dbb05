"""Keywords in scripts that put no spaces between words, found without a dictionary."""

import re
from collections import Counter

_HAN = "\u3400-\u9fff々"
_KATAKANA = "\u30a1-\u30fa\u30fc"
_SOUTH_EAST_ASIAN = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3"
# These patterns are slow to compile and few pages need them, so that is left to their first use.
_UNSPACED = f"[\u3041-\u30ff{_HAN}{_SOUTH_EAST_ASIAN}]"
_HIRAGANA = "[\u3041-\u3096]"
# Japanese writes its grammar in hiragana, so what lies between is the subject matter.
_JAPANESE_TERM = f"[{_HAN}]{{2,8}}|[{_KATAKANA}]{{2,16}}|[A-Za-z][A-Za-z0-9]{{2,20}}"
_RUN = f"[{_HAN}]+|[{_SOUTH_EAST_ASIAN}]+"
# The particles and pronouns that are next to never part of a longer Chinese word.
_CHINESE_PARTICLE = "[的了是在和与與及或也都就很把被这這那我你他她它们們吗嗎呢吧着著]"
# A letter with the vowels and marks that cannot be parted from it.
_CLUSTER = (
    "[\u0e40-\u0e44\u0ec0-\u0ec4]?.(?:[\u1039\u17d2].|[\u0e30-\u0e3a\u0e45\u0e47-\u0e4e"
    "\u0eb0-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u17b6-\u17d3])*"
)
_LONGEST_TERM = 8
_LONGEST_TEXT = 1000
_HEADLINE_WEIGHT = 3
_CANDIDATES = 60


def is_unspaced(text: str) -> bool:
    # Each of these letters takes three bytes, which rules most texts out at once.
    is_wide = 3 * len(text.encode()) > 5 * len(text)
    return is_wide and 3 * len(re.findall(_UNSPACED, text)) > len(text)


def unspaced_keywords(headline: str, body: str, stop: frozenset[str]) -> list[str]:
    text = f"{headline} {body}"[:_LONGEST_TEXT]
    is_japanese = 20 * len(re.findall(_HIRAGANA, text)) > len(text)
    counts = Counter(re.findall(_JAPANESE_TERM, text)) if is_japanese else _repeated(text, stop)
    scores = {
        term: (count + _HEADLINE_WEIGHT * (term in headline)) * len(term) ** 0.5
        for term, count in counts.items()
        if term.lower() not in stop
    }
    found: list[str] = []
    for term in sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]:
        if not any(term in other or other in term for other in found):
            found.append(term)
    return found


def _repeated(text: str, stop: frozenset[str]) -> Counter[str]:
    """A string is taken for a word if it recurs, and not only as part of a longer string."""
    runs = [
        tuple(re.findall(_CLUSTER, run))
        for run in re.findall(_RUN, re.sub(_CHINESE_PARTICLE, " ", text))
    ]
    places = [(run, start) for run in runs for start in range(len(run) - 1)]
    counts: dict[tuple[str, ...], int] = {}
    for size in range(2, _LONGEST_TERM + 2):
        seen = Counter(run[at : at + size] for run, at in places if at + size <= len(run))
        places = [(run, at) for run, at in places if seen[run[at : at + size]] > 1]
        for term, count in seen.items():
            if count > 1:
                counts[term] = count
    parts = {
        part
        for term, count in counts.items()
        for part in (term[1:], term[:-1])
        if counts.get(part) == count
    }
    long_stops = tuple(word for word in stop if len(word) > 1)
    terms: Counter[str] = Counter()
    for term, count in counts.items():
        word = "".join(term)
        is_whole = term not in parts and len(term) <= _LONGEST_TERM
        if is_whole and not word.startswith(long_stops) and not word.endswith(long_stops):
            terms[word] = count
    return terms
