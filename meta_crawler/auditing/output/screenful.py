"""Choose the causes and examples that fit in so many lines."""

from collections import Counter
from collections.abc import Mapping, Sequence

from meta_crawler.auditing.cause import Cause
from meta_crawler.terminal.messages import counted

_EXAMPLES_OF_AN_ERROR = 3
# Up to so many causes of one rule come before any other rule goes unmentioned.
_CAUSES_OF_A_RULE = 2
_RULES_NAMED = 8


def fitted(causes: Sequence[Cause], room: int) -> dict[Cause, int]:
    """The causes to show, in their order, each with the number of its examples."""
    met = Counter[tuple[str, ...]]()
    is_surplus = {}
    for cause in causes:
        met[cause.rules[:1]] += 1
        is_surplus[cause] = met[cause.rules[:1]] > _CAUSES_OF_A_RULE
    shown = {}
    for cause in sorted(causes, key=lambda cause: is_surplus[cause] and cause.severity != "error"):
        examples = min(
            len(cause.examples), _EXAMPLES_OF_AN_ERROR if cause.severity == "error" else 1
        )
        # A title, the fix and an empty line.
        if (lines := examples + 2 + bool(cause.fix)) > room:
            break
        shown[cause] = examples
        room -= lines
    shown = {cause: shown[cause] for cause in causes if cause in shown}
    while room and (wanting := [each for each in shown if shown[each] < len(each.examples)]):
        for cause in wanting[:room]:
            shown[cause] += 1
            room -= 1
    return shown


def left_out(causes: Sequence[Cause], shown: Mapping[Cause, int]) -> str | None:
    """What is not shown, and how to see it."""
    how = "--all lists every finding, and --only RULES one rule's causes."
    if others := [cause for cause in causes if cause not in shown]:
        rules = list(dict.fromkeys(cause.rules[0] for cause in others if cause.rules))
        named = ", ".join(rules[:_RULES_NAMED]) + (", …" if len(rules) > _RULES_NAMED else "")
        errors = sum(cause.severity == "error" for cause in others)
        grave = f", {errors:,} of them errors" if errors else ""
        return f"Left out: {counted(len(others), 'more cause')}{grave} ({named}). {how}"
    if any(cause.findings > shown[cause] for cause in causes):
        return f"Left out: the pages beyond these examples. {how}"
    return None
