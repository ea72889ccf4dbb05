"""An audit as text: its causes in a screenful, or every finding, rule by rule."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import TextIO

from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.cause import Cause
from meta_crawler.auditing.output.files import write_lines
from meta_crawler.auditing.output.screenful import fitted, left_out
from meta_crawler.auditing.rules import Rule
from meta_crawler.auditing.sections import Entry, Group, Section, audit_sections, audit_summary
from meta_crawler.auditing.templates import described
from meta_crawler.auditing.wording import shortened
from meta_crawler.terminal.messages import counted, printable

MOST_LINES = 80
_MOST_NOTES = 6
_RULES_NAMED = 3
_ROWS_ON_A_TERMINAL = 10
_SOURCES_WHEN_CUT = 3
_MOST_SOURCES_OF_A_TEMPLATE = 100
_ASKING_FOR_COLOUR = frozenset({"FORCE_COLOR", "TTY_COMPATIBLE"})
_TONES = {"error": "bold red", "warning": "bold yellow", "info": "bold blue", "good": "bold green"}


def write_audit(assessment: Assessment, stream: TextIO) -> None:
    findings = assessment.counting
    summary = audit_summary(findings, assessment.audit.page_count)
    warnings = [f"warning: {line}" for line in assessment.audit.facts.warnings]
    remarks = list(assessment.remarks())
    if assessment.lists_everything:
        sections = audit_sections(findings)
        write_sections(stream, sections, summary, warnings + remarks, everything=True)
        return
    text = _Text(stream, everything=False)
    if warnings := _first_few(warnings, "warning"):
        text.write([*(text.paint(line, "yellow") for line in warnings), ""])
    remarks = _first_few(remarks, "remark")
    room = MOST_LINES - len(warnings) - bool(warnings) - len(remarks) - 1
    write_causes(stream, assessment.causes.ordered, most_lines=room)
    text.write([*(text.paint(line, "dim") for line in remarks), text.paint(summary, "bold")])


def write_causes(stream: TextIO, causes: Sequence[Cause], *, most_lines: int) -> None:
    """As many as there is room for, and a last line on what was left out, if anything was."""
    text = _Text(stream, everything=False)
    shown = fitted(causes, most_lines - 1)
    for cause, examples in shown.items():
        text.write(text.cause(cause, examples))
    if line := left_out(causes, shown):
        text.write([text.paint(line, "dim")])


def _first_few(lines: list[str], noun: str) -> list[str]:
    if len(lines) <= _MOST_NOTES:
        return lines
    more = counted(len(lines) - _MOST_NOTES + 1, f"more {noun}")
    return [*lines[: _MOST_NOTES - 1], f"And {more}, which --all lists."]


def write_sections(
    stream: TextIO,
    sections: Iterable[Section],
    summary: str,
    remarks: Iterable[str] = (),
    *,
    everything: bool,
) -> None:
    text = _Text(stream, everything=everything)
    for section in sections:
        text.write(text.lines(section))
    text.write(text.paint(remark, "dim") for remark in remarks)
    text.write([text.paint(summary, "bold")])


def write_rules(rules: Iterable[Rule], stream: TextIO) -> None:
    for rule in rules:
        stream.write(f"{rule.id:<26}{rule.severity:<9}{rule.title}\n")


class _Text:
    def __init__(self, stream: TextIO, *, everything: bool) -> None:
        self._stream = stream
        self._coloured = False
        # rich is slow to load, and colours nothing else.
        if stream.isatty() or not _ASKING_FOR_COLOUR.isdisjoint(os.environ):
            from rich.console import Console
            from rich.style import Style

            console = Console(file=stream)
            self._style = Style.parse
            self._coloured = console.color_system is not None and not console.no_color
        self._everything = everything
        self._is_cut = stream.isatty() and not everything

    def write(self, lines: Iterable[str]) -> None:
        write_lines(self._stream, lines)

    def paint(self, text: str, style: str) -> str:
        return self._style(style).render(printable(text)) if self._coloured else printable(text)

    def _badge(self, word: str, tone: str) -> str:
        return self.paint("notice:" if word == "info" else f"{word}:", _TONES[tone])

    def cause(self, cause: Cause, examples: int) -> Iterator[str]:
        rules = list(cause.rules)
        if len(rules) > _RULES_NAMED:
            rules = [f"{rules[0]} and {len(rules) - 1} more rules"]
        reach = cause.reach or counted(cause.pages, "page")
        facts = ", ".join(filter(None, [*rules, reach, cause.at_stake]))
        badge = self._badge(cause.severity, cause.severity)
        yield f"{badge} {self.paint(cause.title, 'bold')} {self.paint(f'({facts})', 'dim')}"
        for url, note in cause.examples[:examples]:
            yield f"  {self.paint(shortened(url), 'cyan')}  {printable(note or '')}".rstrip()
        if cause.fix:
            yield f"  Fix: {printable(cause.fix)}"
        yield ""

    def lines(self, section: Section) -> Iterator[str]:
        rule = section.rule
        facts = f"({rule.id + ', ' if rule else ''}{counted(section.page_count, 'page')})"
        badge = self._badge(section.badge, section.tone)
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
        where = printable(described(group.heading or "", group.page_count, group.out_of or 0))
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
