"""Sections as text. A pipe gets every page; a terminal gets colour and the first few of each."""

import sys
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from itertools import groupby, islice

from rich.console import Console
from rich.style import Style

from meta_crawler.audit.rules import Rule
from meta_crawler.audit.sections import Entry, Section
from meta_crawler.terminal.messages import counted, printable

_PAGES_ON_A_TERMINAL = 10
_TONES = {"error": "bold red", "warning": "bold yellow", "info": "bold blue", "good": "bold green"}


def print_sections(sections: Iterable[Section], summary: str, *, everything: bool) -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    most = None if everything or not sys.stdout.isatty() else _PAGES_ON_A_TERMINAL
    text = _Text(coloured=(console := Console()).color_system is not None and not console.no_color)
    for section in sections:
        sys.stdout.writelines(f"{line}\n" for line in text.lines(section, most))
    print(text.paint(summary, "bold"))


def print_rules(rules: Iterable[Rule]) -> None:
    for rule in rules:
        print(f"{rule.id:<26}{rule.severity:<9}{rule.title}")


class _Text:
    def __init__(self, *, coloured: bool) -> None:
        self._coloured = coloured

    def paint(self, text: str, style: str) -> str:
        return Style.parse(style).render(printable(text)) if self._coloured else printable(text)

    def lines(self, section: Section, most: int | None) -> Iterator[str]:
        pages, rule = section.page_count, section.rule
        facts = f"({rule.id + ', ' if rule else ''}{counted(pages, 'page')})"
        badge = self.paint(f"{section.badge}:", _TONES[section.tone])
        yield f"{badge} {self.paint(section.title, 'bold')} {self.paint(facts, 'dim')}"
        if rule:
            yield f"  Fix: {rule.fix}"
        for page, entries in islice(groupby(section.entries, lambda entry: entry.page), most):
            yield f"  {self.paint(page.url, 'cyan')}"
            for entry in entries:
                yield from self._entry(entry)
        if most and pages > most:
            yield self.paint(f"  and {pages - most:,} more (--all lists them)", "dim")
        yield ""

    def _entry(self, entry: Entry) -> Iterator[str]:
        if not (entry.value or entry.detail):
            return
        label = self.paint(f"{entry.label}: ", "dim") if entry.label else ""
        detail = self.paint(f"({entry.detail})", "dim") if entry.detail else ""
        if entry.was is None:
            words = " ".join(filter(None, (printable(entry.value or ""), detail)))
            yield f"    {label}{words}"
        else:
            yield f"    {label}{detail}".rstrip()
            yield f"      {self.paint(f'- {entry.was}', 'red')}"
            yield f"      {self.paint(f'+ {entry.value}', 'green')}"
