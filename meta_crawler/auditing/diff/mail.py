"""Causes as a text that can be read on a phone, whose first line can be a mail's subject."""

from collections.abc import Iterator, Sequence

from meta_crawler.auditing.cause import Cause, Example
from meta_crawler.auditing.causes.examples import MOST_EXAMPLES
from meta_crawler.auditing.diff.page_news import FIXED
from meta_crawler.terminal.messages import clipped, counted, printable

# Examples are given only while the text fits a screen. Further causes may make it longer, unless
# the first one is so wide that they are likely to follow from it.
_A_SCREEN, _MOST_LINES = 26, 45
_WIDE = 50
# How many examples are tried for an error, and for any other cause.
_EXAMPLES = ((MOST_EXAMPLES, MOST_EXAMPLES), (MOST_EXAMPLES, 5), (MOST_EXAMPLES, 2), (5, 1))
_LONGEST_LINE = 400
# Of a cause with more pages than are listed, these few show what is meant.
_EXAMPLES_OF_MANY = 3
_LABELS = {"error": "error", "warning": "warning", "info": "notice"}


def mail_lines(
    causes: Sequence[Cause], site: str | None, where_the_rest_is: str | None
) -> list[str]:
    """As many examples are given as there is room for, and then as many causes."""
    for of_error, of_other in _EXAMPLES:
        most = [_most_examples(cause, of_error, of_other) for cause in causes]
        blocks = [list(_block(*pair)) for pair in zip(causes, most, strict=True)]
        if sum(map(len, blocks)) <= _A_SCREEN:
            break
    room = _A_SCREEN if causes and causes[0].pages >= _WIDE else _MOST_LINES
    lines: list[str] = []
    shown = 0
    while shown < len(blocks) and len(lines) + len(blocks[shown]) <= room:
        lines += blocks[shown]
        shown += 1
    if not lines:
        return []
    about = [site, len(causes) > 1 and f"and {counted(len(causes) - 1, 'more change')}"]
    if causes[0].severity != "error" and (errors := [c.severity for c in causes].count("error")):
        about.append(f"with {counted(errors, 'error')}")
    if said := ", ".join(part for part in about if part):
        lines[0] += f" [{said}]"
    if left := causes[shown:]:
        lines.append(f"And {counted(len(left), 'more change')}: {_by_label(left)}.")
    is_cut = any(
        cause.severity != "info" and _size(cause) > n for cause, n in zip(causes, most, strict=True)
    )
    if where_the_rest_is and (left or is_cut):
        lines.append(f"In full: {where_the_rest_is}")
    return [printable(clipped(line, _LONGEST_LINE)) for line in lines]


def _most_examples(cause: Cause, of_error: int, of_other: int) -> int:
    if cause.severity == "info" and cause.rules:
        return min(of_other, _EXAMPLES_OF_MANY)
    return of_error if cause.severity == "error" else of_other


def _size(cause: Cause) -> int:
    """How many lines it would take to list it. A finding's example may stand for many pages."""
    is_whole = (cause.rules or cause.reach) and len(cause.examples) < MOST_EXAMPLES
    return len(cause.examples) if is_whole else max(cause.pages, len(cause.examples))


def _label(cause: Cause) -> str:
    return "fixed" if cause.id.startswith(FIXED) else _LABELS[cause.severity]


def _by_label(causes: Sequence[Cause]) -> str:
    labels = list(map(_label, causes))
    return ", ".join(
        f"{labels.count(label)} fixed" if label == "fixed" else counted(labels.count(label), label)
        for label in dict.fromkeys(labels)
    )


def _block(cause: Cause, most: int) -> Iterator[str]:
    """A notice takes one line where it can."""
    examples = cause.examples[: most if _size(cause) <= most else min(most, _EXAMPLES_OF_MANY)]
    rule = cause.rules[:1] if len(cause.rules) == 1 else ()
    facts = ", ".join((*rule, cause.reach or counted(cause.pages, "page")))
    heading = f"{_label(cause)}: {cause.title} ({facts})"
    more = _size(cause) - len(examples)
    if cause.severity == "info" and (len(examples) == 1 or not any(e.note for e in examples)):
        few = examples[:_EXAMPLES_OF_MANY] if len(examples) > _EXAMPLES_OF_MANY + 2 else examples
        such_as = ", such as" if more or few != examples else ":"
        yield f"{heading}{such_as} {' '.join(map(_example, few))}"
        return
    yield heading
    if cause.pattern and cause.pattern not in heading:
        yield f"  Pattern: {cause.pattern}"
    for place, example in enumerate(examples, 1):
        rest = " (and more)" if cause.rules else f" (and {more:,} more)"
        rest = rest if more > 0 and place == len(examples) else ""
        yield f"  {_example(example)}{rest}"
    if cause.fix and cause.severity != "info" and most > 1:
        yield f"  Fix: {cause.fix}"


def _example(example: Example) -> str:
    return f"{example.url}  {example.note}" if example.note else example.url
