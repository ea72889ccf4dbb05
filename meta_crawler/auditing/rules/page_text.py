"""What a search result is made from: title, description, heading, language and icon.

The lists `titles` and `descriptions` hold the tags themselves, whereas `title` and `summary` may
come from Dublin Core.
"""

from collections.abc import Iterator

from rich.cells import cell_len

from meta_crawler.auditing.rules.registry import Fault, page_rule
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.records.types import Record
from meta_crawler.terminal.messages import counted

_TITLE, _DESCRIPTION = "html_meta.title", "html_meta.summary"


def width_of(text: str) -> int:
    """Search results cut by width, so a Chinese or Japanese character counts as two."""
    return len(text) if text.isascii() else cell_len(text)


def _measured(field: str, text: str) -> Fault:
    length, width = counted(len(text), "character"), width_of(text)
    return Fault(field, text, length if width == len(text) else f"{length}, as wide as {width:,}")


def _quoted(texts: list[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts)


@page_rule("title-missing", "error", "No title", "Add a <title> that says what the page is about.")
def title_missing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if not record["source"]["html_meta"]["titles"]:
        yield Fault(_TITLE)


@page_rule(
    "title-repeated",
    "warning",
    "Several titles on one page",
    "Keep one <title> and remove the others.",
)
def title_repeated(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if len(titles := record["source"]["html_meta"]["titles"]) > 1:
        yield Fault(_TITLE, _quoted(titles))


@page_rule(
    "title-short",
    "warning",
    "Short title",
    "Say more about the page: aim for {title_min} to {title_max} characters.",
    cost="custom",
)
def title_short(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    titles = record["source"]["html_meta"]["titles"]
    if titles and width_of(titles[0]) < thresholds.title_min:
        yield _measured(_TITLE, titles[0])


@page_rule(
    "title-long",
    "warning",
    "Long title",
    "Shorten it to {title_max} characters, or put what matters first: results cut it to fit.",
    cost="custom",
)
def title_long(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    titles = record["source"]["html_meta"]["titles"]
    if titles and width_of(titles[0]) > thresholds.title_max:
        yield _measured(_TITLE, titles[0])


@page_rule(
    "description-missing",
    "warning",
    "No description",
    'Add a <meta name="description"> that sums the page up.',
    lacks="description",
)
def description_missing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if not record["source"]["html_meta"]["descriptions"]:
        yield Fault(_DESCRIPTION)


@page_rule(
    "description-repeated",
    "warning",
    "Several descriptions on one page",
    'Keep one <meta name="description"> and remove the others.',
)
def description_repeated(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if len(descriptions := record["source"]["html_meta"]["descriptions"]) > 1:
        yield Fault(_DESCRIPTION, _quoted(descriptions))


@page_rule(
    "description-short",
    "warning",
    "Short description",
    "Say more about the page: aim for {description_min} to {description_max} characters.",
    cost="custom",
)
def description_short(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    descriptions = record["source"]["html_meta"]["descriptions"]
    if descriptions and width_of(descriptions[0]) < thresholds.description_min:
        yield _measured(_DESCRIPTION, descriptions[0])


@page_rule(
    "description-long",
    "warning",
    "Long description",
    "Shorten it to {description_max} characters, or put what matters first: results cut it to fit.",
    cost="custom",
)
def description_long(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    descriptions = record["source"]["html_meta"]["descriptions"]
    if descriptions and width_of(descriptions[0]) > thresholds.description_max:
        yield _measured(_DESCRIPTION, descriptions[0])


@page_rule("h1-missing", "warning", "No main heading", "Put the page's heading in an <h1>.")
def h1_missing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if not record["source"]["html_meta"]["h1"]:
        yield Fault("html_meta.h1")


@page_rule(
    "language-missing",
    "warning",
    "No language",
    'Name the language on the root element, as in <html lang="en">.',
)
def language_missing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if not record["source"]["html_meta"]["language"] and not any(
        (note["code"], note["source"]) == ("no_language", "html_meta") for note in record["notes"]
    ):
        yield Fault("html_meta.language")


@page_rule(
    "favicon-missing",
    "info",
    "No favicon declared",
    'Add a <link rel="icon">, unless the site serves /favicon.ico.',
)
def favicon_missing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    html = record["source"]["html_meta"]
    if not html["favicon"] and all(icon["url"] for icon in html["icons"]):
        yield Fault("html_meta.favicon")
