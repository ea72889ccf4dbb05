"""A news agency's credit, which stands for the author where no other is named."""

from collections.abc import Iterator

from meta_crawler.extract.content.byline_names import Byline
from meta_crawler.extract.content.nearby import Nearby
from meta_crawler.patterns import pattern

_AGENCY = (
    r"(?:\w{2,5}/)*(?:dpa|AFP|afp|AP|APA|Reuters|epd|KNA|kna|sid|SID|sda|SDA|EFE|ANSA|PAP|ANP|Belga"
    r"|Lusa|NTB|PTI|AAP|JIJI|Kyodo|Yonhap|Xinhua)(?:[/-]\w{2,7})*"
)
# "Oslo (AFP) - " before the first words, or the agency alone or in brackets after a line.
_AGENCY_CREDIT = pattern(
    rf"[\w ./-]{{0,30}}+\(({_AGENCY})\) ?[-–—.]|(?:Quelle: |Source: )?\(?({_AGENCY})\)?$"
)
_AGENCY_AT_END = pattern(rf"\(({_AGENCY})\)$")
_LINES_OF_CREDITS = 5
_LONGEST_AGENCY = 25


def agencies(nearby: Nearby) -> Iterator[Byline]:
    """The news agency that a report opens with."""
    for text, node in nearby.after[:_LINES_OF_CREDITS]:
        if agency := _agency(text):
            yield Byline([agency], node)


def _agency(text: str) -> str | None:
    is_in_brackets = text[-1] == ")" or "(" in text[: 2 * _LONGEST_AGENCY]
    if not (is_in_brackets or (len(text) <= _LONGEST_AGENCY and text.count(" ") <= 1)):
        return None
    credit = _AGENCY_CREDIT.match(text) or _AGENCY_AT_END.search(text[-_LONGEST_AGENCY:])
    return credit[credit.lastindex or 0] if credit else None
