"""Tell of the links that the trap guard left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.outcome import Outcome
from meta_crawler.records.error_codes import ErrorCode

_FAMILIES_NAMED = 3
_LONGEST_NAME = 200


class Unread(NamedTuple):
    """One that `is_cut` may be a real page. Of any other, a sample of its family was enough."""

    link: Visit
    pattern: str
    is_cut: bool

    @property
    def reason(self) -> tuple[ErrorCode, str]:
        if self.is_cut:
            return "not_reached", "cut by the trap guard"
        return "sampled", "a sample of its family could not be indexed"


def tell_of(unread: Iterable[Unread], outcome: Outcome) -> None:
    """A line in the summary for what was sampled on each site, and a warning for what was cut."""
    by_site: defaultdict[tuple[str, bool], list[Unread]] = defaultdict(list)
    for each in unread:
        by_site[each.link.home, each.is_cut].append(each)
    has_several = len({site for site, _ in by_site}) > 1
    for (site, is_cut), left in by_site.items():
        outcome.count("cut_by_trap_guard" if is_cut else "left_by_sampling", len(left))
        families = _by_family(left, site if has_several or is_cut else "")
        if is_cut:
            outcome.warn(
                f"stopped among indexable pages that show nothing new, and left {families}: "
                "if they are real, pass trap_guard=false; if not, blacklist them"
            )
        else:
            outcome.remark(
                f"Sampled URLs that cannot be indexed, and left {families}. "
                "trap_guard=false reads them."
            )


def _by_family(left: list[Unread], site: str) -> str:
    sizes = Counter(each.pattern for each in left).most_common()
    named, rest = sizes[:_FAMILIES_NAMED], sizes[_FAMILIES_NAMED:]
    parts = [f"{size:,} of {site}{pattern[:_LONGEST_NAME]}" for pattern, size in named]
    if rest:
        others = f"{len(rest):,} other families" if rest[1:] else "one other family"
        parts[-1] += f" and {sum(size for _, size in rest):,} in {others}"
    return ", ".join(parts)
