"""What a rule is, and the decorators that declare one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypedDict, TypeVar, Unpack, get_args

from meta_crawler.audit.rules.thresholds import Thresholds
from meta_crawler.records.types import Record

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

T = TypeVar("T")


class Fault(NamedTuple):
    """What a rule found on a page. `field` is a path such as "open_graph.image".

    Between two crawls, the page, the rule, `field` and `subject` say which finding is which. So
    a rule that can find several things in one field names each in `subject`.
    """

    field: str | None = None
    value: str | None = None
    detail: str | None = None
    subject: str | None = None


PageCheck = Callable[[Record, Thresholds], Iterable[Fault]]
TraitReader = Callable[[Record], Iterable[str]]


class Options(TypedDict, total=False):
    # What a crawl must have gathered for the rule to see anything.
    needs: Literal["site file", "check_images", "render"]
    # The first schema whose records can show the fault.
    since: int
    # A new finding hides the page, so diff lists it first whatever its severity.
    urgent: bool


@dataclass(frozen=True)
class Rule:
    """`fix` may name a threshold in braces."""

    id: str
    severity: Severity
    title: str
    fix: str
    check: PageCheck | None = None
    needs: str | None = None
    since: int = 1
    urgent: bool = False


class Trait(NamedTuple):
    """Something good that pages have. `lost` heads the pages that no longer have it."""

    field: str
    lost: str
    read: TraitReader


RULES: dict[str, Rule] = {}
TRAITS: dict[str, Trait] = {}


def page_rule(
    id: str, severity: Severity, title: str, fix: str, **options: Unpack[Options]
) -> Callable[[PageCheck], PageCheck]:
    """Declares a function that yields the faults in the record of a page that was read."""

    def declare(check: PageCheck) -> PageCheck:
        RULES[id] = Rule(id, severity, title, fix, check=check, **options)
        return check

    return declare


def trait(field: str, *, lost: str) -> Callable[[TraitReader], TraitReader]:
    """Declares a function that names what a page has. `diff` reports a loss as a regression."""

    def declare(read: TraitReader) -> TraitReader:
        TRAITS[field] = Trait(field, lost, read)
        return read

    return declare


def once_a_page(work: Callable[[Record], T]) -> Callable[[Record], T]:
    """For work that several rules share: it is done again only for another record."""
    latest: list[tuple[Record, T]] = []

    def remembered(record: Record) -> T:
        if not latest or latest[0][0] is not record:
            latest[:] = [(record, work(record))]
        return latest[0][1]

    return remembered
