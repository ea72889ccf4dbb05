"""What a page's addresses and scripts say of its date."""

from meta_crawler.extract.document import Document
from meta_crawler.extract.values.dates import leaves_order_open, read_date
from meta_crawler.net.urls import host_of
from meta_crawler.patterns import pattern

# Such as publishedAt, first_published and publicationDate. The search skips ahead to a literal.
_PUBLISHED_KEY = pattern(
    r"ubli(?<![Uu]n[Pp]ubli)(?<![Rr]e[Pp]ubli)(?:sh(?:ed)?|cation)_?(?:[Dd]ate|[Aa]t|[Oo]n)?"
    r"""(?:[Tt]ime)?\\?["']? ?: ?\\?["'](\d{4}-\d\d-\d\d[\d:T.+Z -]{0,25})\\?["']"""
)
_OF_OTHERS = pattern(r"""(?:related|recommend|latest|recent|prev|next)\w*\\?["']? ?: ?[\[{]""")
_REACH = 200
# Countries that write the day first, and whose domains are seldom taken by sites elsewhere.
_DAY_FIRST_DOMAIN = pattern(r"\.(?:uk|ie|au|nz|in|fr|be|nl|de|at|ch|it|es|pt|br|ar|mx|cl|gr|pl)$")


def date_in_scripts(document: Document) -> str | None:
    """The date in the data that a page is drawn from. Where several differ, it lists others."""
    first = None
    for script in document.scripts:
        if "ld+json" in (script.attr("type") or "").lower():
            continue
        for key in _PUBLISHED_KEY.finditer(script.text):
            if not first and _OF_OTHERS.search(key.string, max(key.start() - _REACH, 0), key.end()):
                return None
            first = first or key[1]
            if key[1][:10] != first[:10]:
                return None
    return first and read_date(first, "")


def date_locale(language: str, url: str | None) -> str:
    """The language, or one that orders day and month as the site's country does."""
    if url and leaves_order_open(language) and _DAY_FIRST_DOMAIN.search(host_of(url) or ""):
        return "en-GB"
    return language
