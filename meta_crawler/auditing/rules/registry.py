"""What a rule is, and the decorators that declare one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict, TypeVar, Unpack, get_args

from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.records.types import Record

if TYPE_CHECKING:
    from meta_crawler.auditing.tables import Schema

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

T = TypeVar("T")


class Fault(NamedTuple):
    """What a rule found on a page. `field` is a path such as "open_graph.image".

    Between two crawls, the page, the rule, `field` and `subject` say which finding is which. So
    a rule that can find several things in one field names each in `subject`. `severity` is for
    a case that is milder than the rule.
    """

    field: str | None = None
    value: str | None = None
    detail: str | None = None
    subject: str | None = None
    severity: Severity | None = None


PageCheck = Callable[[Record, Thresholds], Iterable[Fault]]
SiteQuery = Callable[[Thresholds], str]
TraitReader = Callable[[Record], Iterable[str]]
# "sitemaps" is a site file whose crawl could read them all.
Need = Literal["site file", "sitemaps", "check_images", "--redirect-map", "--baseline", "--traffic"]
# What a fault costs, the most first: pages are hidden, something is broken, worthless pages crowd
# the good ones, or only a custom is not kept.
Cost = Literal["hides", "breaks", "dilutes", "ordinary", "custom"]
COSTS: tuple[Cost, ...] = get_args(Cost)


class RuleDetails(TypedDict, total=False):
    """See `Rule`."""

    needs: Need
    steady_with: Need
    comes_and_goes: bool
    reads: str
    urgent: bool
    of_answer: bool
    of_link: bool
    prepare: Callable[["Schema"], None]
    of_group: bool
    of_family: bool
    any_page: bool
    cost: Cost
    explains: tuple[str, ...]
    explains_only_its_field: bool
    gives_way_to: str
    needless_where: str
    lacks: str
    when_milder: tuple[str, str]
    of_reach: bool
    of_content: bool


@dataclass(frozen=True)
class Rule:
    """`fix` may name a threshold in braces. A rule has `check`, `query` or both."""

    id: str
    severity: Severity
    title: str
    fix: str
    check: PageCheck | None = None
    query: SiteQuery | None = None
    # What a crawl must have gathered for the rule to see anything.
    needs: Need | None = None
    # Without this, its findings come and go by chance, so diff leaves them out.
    steady_with: Need | None = None
    # They do so in any crawl.
    comes_and_goes: bool = False
    # A path in the record that it rests on, besides each finding's field.
    reads: str | None = None
    # A new finding hides the page, so diff lists it first whatever its severity.
    urgent: bool = False
    # The fault is in how a URL answers, and so shows even if no page can be read there.
    of_answer: bool = False
    # The fault is in what a page links to. `value` is that URL, and findings are grouped by it.
    of_link: bool = False
    # Fills a table that `query` reads, with what only Python can work out.
    prepare: Callable[["Schema"], None] | None = None
    # The fault is in what pages share. Each one's `other_key` is the group's least key, but for
    # that page's own. Each group is a cause.
    of_group: bool = False
    # The fault is in a family of pages, whose pattern is the `subject`. Each family is a cause.
    of_family: bool = False
    # A page rule that also holds for pages that cannot be indexed.
    any_page: bool = False
    cost: Cost = "ordinary"
    # Patterns for the rules whose findings on the same page follow from this one's.
    explains: tuple[str, ...] = ()
    explains_only_its_field: bool = False
    # A rule on links. A URL that its findings lead to is not reported a second time.
    gives_way_to: str | None = None
    # SQL for the findings that only a comparison needs, since an audit tells of them otherwise.
    needless_where: str | None = None
    # The tag that is missing. Those that one template lacks are one cause.
    lacks: str | None = None
    # The title and the fix of the findings that are milder than the rule.
    when_milder: tuple[str, str] | None = None

    def at(self, severity: Severity) -> "Rule":
        """The rule as it is told for its findings of this severity."""
        if severity == self.severity:
            return self
        title, fix = self.when_milder or (self.title, self.fix)
        return replace(self, severity=severity, title=title, fix=fix)

    @property
    def is_for_search(self) -> bool:
        """Whether it is a page rule that is asked only of pages that can be indexed."""
        return bool(self.check) and not (self.any_page or self.urgent)

    # The fault is in how pages link to this one, which a random list changes by chance.
    of_reach: bool = False
    # The fault is in the page's own content, of which the rest of the site decides the bounds.
    of_content: bool = False


class Trait(NamedTuple):
    """Something good that pages have. `lost` heads the pages that no longer have it.

    `reads` is the path in the record that it rests on.
    """

    field: str
    lost: str
    reads: str
    read: TraitReader


RULES: dict[str, Rule] = {}
TRAITS: dict[str, Trait] = {}


def page_rule(
    id: str, severity: Severity, title: str, fix: str, **details: Unpack[RuleDetails]
) -> Callable[[PageCheck], PageCheck]:
    """Declares a function that yields the faults in the record of a page that was read."""

    def declare(check: PageCheck) -> PageCheck:
        RULES[id] = Rule(id, severity, title, fix, check=check, **details)
        return check

    return declare


def site_rule(
    id: str, severity: Severity, title: str, fix: str, **details: Unpack[RuleDetails]
) -> Callable[[SiteQuery], SiteQuery]:
    """Declares a function that gives a query on a crawl's tables, with a row for each finding.

    Its columns are `url` and `key`, any of those of `Fault`, a link's `text` and `href`, and
    `other_key` for another URL that the finding rests on. While that one cannot be read, diff
    takes the finding to be neither fixed nor new. One finding that stands for a whole family has
    its pattern as `subject`, and its size as `pages`.
    """

    def declare(query: SiteQuery) -> SiteQuery:
        RULES[id] = Rule(id, severity, title, fix, query=query, **details)
        return query

    return declare


def trait(field: str, *, lost: str, reads: str = "") -> Callable[[TraitReader], TraitReader]:
    """Declares a function that names what a page has. `diff` reports a loss as a regression."""

    def declare(read: TraitReader) -> TraitReader:
        TRAITS[field] = Trait(field, lost, reads, read)
        return read

    return declare


def once_a_page(work: Callable[[Record], T]) -> Callable[[Record], T]:
    """For work that several rules share: it is done again only for another record."""
    latest: tuple[Record, T] | None = None

    def remembered(record: Record) -> T:
        nonlocal latest
        # Read once, since audits may run in several threads.
        known = latest
        if known is None or known[0] is not record:
            latest = known = record, work(record)
        return known[1]

    return remembered
