"""Whether a date on the page is the page's own, and of its publication or of a change."""

from datetime import date, timedelta
from itertools import chain, islice
from typing import NamedTuple

from turbohtml import Element, Node, Text

from meta_crawler.extract.content.byline_names import lead_in
from meta_crawler.extract.content.labels import label_of
from meta_crawler.extract.content.nearby import Nearby
from meta_crawler.extract.content.ownership import (
    is_among_particulars,
    is_the_pages,
    subheading_over,
)
from meta_crawler.extract.content.regions import names_of
from meta_crawler.extract.values import date_roles
from meta_crawler.extract.values.date_roles import Role
from meta_crawler.extract.values.dates import Written
from meta_crawler.extract.values.text import tidy
from meta_crawler.patterns import pattern

_CREDITS = pattern(
    r"meta|byline|aut(?:h?o|eu)r|footer|header|submitted|(?:post|entry|article)[-_]*(?:info|date|time)"
)
_WORD = pattern(r"[^\W\d]{4}")
_LEVELS_OF_ROW = 4
# Tomorrow has begun somewhere, and a paper dates its issue a day ahead.
_AHEAD = timedelta(days=2)
_LONGEST_NAMES_OF_LINE = 40
_MOST_WORDS_OF_PERMALINK = 3
_LONGEST_READ = 100


class OwnDate(NamedTuple):
    moment: str
    is_change: bool
    # hAtom demands the class "updated", so themes put it on the only date that they show.
    is_only_called_so: bool = False


def own_date(
    node: Node, written: Written, nearby: Nearby, declared_day: str | None
) -> OwnDate | None:
    """Words count for more than class names."""
    said, called = _role_said(node, written), _role_called(node)
    if called is Role.PUBLISHED and said is Role.OTHER and isinstance(node, Element):
        said = Role.UNLABELLED
    role = called if said is Role.UNLABELLED else said
    if role in (Role.PUBLISHED, Role.UNLABELLED) and written.moment[:10] == declared_day:
        return OwnDate(written.moment, False)
    if role is Role.OTHER or written.moment[:10] > (date.today() + _AHEAD).isoformat():
        return None
    if not is_the_pages(node, nearby):
        return None
    if role is Role.UNLABELLED and (_is_of_another_work(node) or _is_in_an_entry(node, nearby)):
        return None
    if type(node) is Text and is_among_particulars(node, nearby):
        return None
    over = subheading_over(node, nearby)
    if over and (over.select_one("a") or role is Role.UNLABELLED) and _is_title(over, nearby):
        return None
    if role is not Role.MODIFIED:
        return OwnDate(written.moment, False)
    is_bare = said is Role.UNLABELLED and "modif" not in _marks(node) + _marks(node.parent)
    return OwnDate(written.moment, True, is_bare)


def _role_said(node: Node, written: Written) -> Role:
    role = date_roles.by_words(written.before, written.after)
    if role is Role.UNLABELLED and len(written.before.split()) <= 1:
        text, is_attached = label_of(node)
        role = date_roles.by_words(text) if is_attached else date_roles.by_neighbour(text)
    rest = node.next_sibling
    if rest is None and isinstance(node.parent, Element) and node.parent.tag in ("time", "span"):
        rest = node.parent.next_sibling
    is_prose = type(rest) is Text and date_roles.opens_sentence(rest.data[:_LONGEST_READ])
    return Role.OTHER if role is Role.UNLABELLED and is_prose else role


def _role_called(node: Node) -> Role:
    names = _marks(node)
    if (role := date_roles.by_names(names)) is Role.PUBLISHED:
        return role
    outer = _marks(node.parent)
    # A long list of classes on a wrapper says little of any one thing in it.
    is_telling = len(outer) < _LONGEST_NAMES_OF_LINE or not names
    return date_roles.by_names(f"{names} {outer}") if is_telling else role


def _marks(node: Node | None) -> str:
    if not isinstance(node, Element):
        return ""
    return f"{names_of(node)} {node.attr('itemprop', '')}".lower()


def _is_of_another_work(node: Node) -> bool:
    """Whether a date is in a citation, or in a link that also holds another page's title."""
    element = node if isinstance(node, Element) else node.parent
    holder = element.closest("a[href], cite") if isinstance(element, Element) else None
    if not holder or holder.select_one("h1, time ~ time") or holder.attr("rel") == "bookmark":
        return False
    words = [x for x in holder.text[: 3 * _LONGEST_READ].split() if len(x) > 2 and x[0].isalpha()]
    return len(words) > (_MOST_WORDS_OF_PERMALINK if holder.tag == "a" else 1)


def _is_in_an_entry(node: Node, nearby: Nearby) -> bool:
    """Below the text, a date in a row with other words is theirs, unless the row is of credits."""
    row = _row_of(node, nearby) if nearby.is_below_text(node) else None
    if not row or len(text := tidy(row.text[: 20 * _LONGEST_READ])) > 2 * _LONGEST_READ:
        return False
    before, _, after = map(str.strip, text.partition(own := tidy(node.text) or "\0"))
    if lead_in(text) or date_roles.is_label(before) or row.select_one("[class*=aut]"):
        return False
    if before.endswith((",", "den")) and row.tag not in ("li", "td", "tr"):
        return False  # A place or a name, as in a letter.
    return bool(_WORD.search(before + after) or any(tidy(a.text) != own for a in row.select("a")))


def _row_of(node: Node, nearby: Nearby) -> Element | None:
    """The smallest element that holds more than a node, unless that is named as credits are."""
    outer = islice(chain([node], node.ancestors), _LEVELS_OF_ROW)
    holders = [x for x in outer if isinstance(x, Element) and not nearby.around.holds_anchor(x)]
    if any(_CREDITS.search(f"{holder.tag} {names_of(holder)}") for holder in holders):
        return None
    return next((holder for holder in holders if holder.text.strip() != node.text.strip()), None)


def _is_title(subheading: Element, nearby: Nearby) -> bool:
    """Whether a subheading is the title of something, and no label or author's name."""
    box = subheading.closest("[class*=author], [class*=byline], [class*=meta]")
    is_credit = box and not nearby.around.holds_anchor(box)
    return not (is_credit or date_roles.is_label(subheading.text.strip()[:_LONGEST_READ]))
