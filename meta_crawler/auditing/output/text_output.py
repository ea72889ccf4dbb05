"""Sections as text. A pipe gets every page; a terminal gets colour and the first few of each."""

import sys
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from itertools import groupby, islice

from meta_crawler.auditing.rules import Rule
from meta_crawler.auditing.sections import Entry, Group, Section
from meta_crawler.auditing.wording import shortened
from meta_crawler.terminal.messages import counted, printable

_ROWS_ON_A_TERMINAL = 10
_SOURCES_WHEN_CUT = 3
_MOST_SOURCES_OF_A_TEMPLATE = 100
_TONES = {"error": "bold red", "warning": "bold yellow", "info": "bold blue", "good": "bold green"}


def print_sections(
    sections: Iterable[Section], summary: str, remarks: Iterable[str] = (), *, everything: bool
) -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    text = _Text(everything=everything)
    for section in sections:
        sys.stdout.writelines(f"{line}\n" for line in text.lines(section))
    for remark in remarks:
        print(text.paint(remark, "dim"))
    print(text.paint(summary, "bold"))


def print_rules(rules: Iterable[Rule]) -> None:
    for rule in rules:
        print(f"{rule.id:<26}{rule.severity:<9}{rule.title}")


class _Text:
    def __init__(self, *, everything: bool) -> None:
        from rich.console import Console
        from rich.style import Style

        console = Console()
        self._style = Style.parse
        self._coloured = console.color_system is not None and not console.no_color
        self._everything = everything
        self._is_cut = sys.stdout.isatty() and not everything

    def paint(self, text: str, style: str) -> str:
        return self._style(style).render(printable(text)) if self._coloured else printable(text)

    def lines(self, section: Section) -> Iterator[str]:
        rule = section.rule
        facts = f"({rule.id + ', ' if rule else ''}{counted(section.page_count, 'page')})"
        badge = self.paint(f"{section.badge}:", _TONES[section.tone])
        yield f"{badge} {self.paint(section.title, 'bold')} {self.paint(facts, 'dim')}"
        if rule:
            yield f"  Fix: {rule.fix}"
        groups = section.groups()
        for group in islice(groups, _ROWS_ON_A_TERMINAL if self._is_cut else None):
            if group.kind == "target":
                yield from self._target(group)
            elif group.kind == "template" and not self._everything:
                yield self._template(group)
            else:
                yield from self._pages(group)
        if more := sum(1 for _ in groups):
            yield self._more(more, "  ")
        yield ""

    def _template(self, group: Group) -> str:
        example = next(group.entries)
        share = "All" if group.page_count == group.out_of else f"{group.page_count:,} of the"
        where = printable(f"{share} {group.out_of:,} pages under {group.heading}")
        line = f"  {where}, such as {self.paint(example.url, 'cyan')}"
        return f"{line}: {said}" if (said := self._value(example)) else line

    def _target(self, group: Group) -> Iterator[str]:
        facts = ", ".join(filter(None, (group.detail, f"on {counted(group.page_count, 'page')}")))
        yield f"  {self.paint(group.heading or '', 'cyan')} {self.paint(f'({facts})', 'dim')}"
        is_of_template = group.page_count > max(
            _MOST_SOURCES_OF_A_TEMPLATE, (group.out_of or 0) / 2
        )
        is_cut = self._is_cut or (is_of_template and not self._everything)
        most = _SOURCES_WHEN_CUT if is_cut else group.page_count
        for link in islice(group.entries, most):
            text = f" “{printable(shortened(link.text))}”" if link.text else ""
            href = self.paint(f"({shortened(link.href or '')})", "dim")
            yield f"    {printable(link.url)}{text} {href}"
        if group.page_count > most:
            yield self._more(group.page_count - most, "    ")

    def _pages(self, group: Group) -> Iterator[str]:
        most = _ROWS_ON_A_TERMINAL if self._is_cut else group.page_count
        for url, entries in islice(groupby(group.entries, lambda entry: entry.url), most):
            yield f"  {self.paint(url, 'cyan')}"
            for entry in entries:
                if entry.was is not None:
                    yield from self._change(entry, entry.was, entry.value or "")
                elif said := self._value(entry):
                    yield f"    {said}"
        if group.page_count > most:
            yield self._more(group.page_count - most, "  ")

    def _more(self, number: int, indent: str) -> str:
        return self.paint(f"{indent}and {number:,} more (--all lists them)", "dim")

    def _value(self, entry: Entry) -> str | None:
        if not (entry.value or entry.detail):
            return None
        words = printable(shortened(entry.value or "")), self._detail(entry)
        return self._label(entry) + " ".join(filter(None, words))

    def _change(self, entry: Entry, was: str, value: str) -> Iterator[str]:
        yield f"    {self._label(entry)}{self._detail(entry)}".rstrip()
        yield f"      {self.paint(f'- {shortened(was, value)}', 'red')}"
        yield f"      {self.paint(f'+ {shortened(value, was)}', 'green')}"

    def _label(self, entry: Entry) -> str:
        return self.paint(f"{entry.label}: ", "dim") if entry.label else ""

    def _detail(self, entry: Entry) -> str:
        return self.paint(f"({shortened(entry.detail)})", "dim") if entry.detail else ""
