"""Choose the causes and examples that fit in so many lines."""

from collections import Counter
from collections.abc import Mapping, Sequence

from meta_crawler.auditing.cause import Cause
from meta_crawler.terminal.messages import counted

_FEW_EXAMPLES, _MOST_EXAMPLES = 3, 5
# Up to so many causes of one rule come before any other rule goes unmentioned.
_CAUSES_OF_A_RULE = 2
_RULES_NAMED = 8


def fitted(causes: Sequence[Cause], room: int) -> dict[Cause, int]:
    """The causes to show, in their order, each with the number of its examples."""
    met = Counter[tuple[str, ...]]()
    leading: list[Cause] = []
    surplus: list[Cause] = []
    for cause in causes:
        met[cause.rules[:1]] += 1
        is_surplus = met[cause.rules[:1]] > _CAUSES_OF_A_RULE and cause.severity != "error"
        (surplus if is_surplus else leading).append(cause)
    shown: dict[Cause, int] = {}
    room = _add_causes(shown, leading, room)
    if len(shown) == len(leading):
        room = _add_causes(shown, surplus, _add_examples(shown, _FEW_EXAMPLES, room))
    _add_examples(shown, room + _FEW_EXAMPLES, room)
    return {cause: shown[cause] for cause in causes if cause in shown}


def _add_causes(shown: dict[Cause, int], causes: list[Cause], room: int) -> int:
    """Gives the room that is left."""
    for cause in causes:
        # One page of a pair says nothing alone.
        wanted = _FEW_EXAMPLES if cause.severity == "error" or cause.pages <= _FEW_EXAMPLES else 1
        examples = min(len(cause.examples), wanted)
        # With a title, the fix and an empty line.
        if (lines := examples + 2 + bool(cause.fix)) > room:
            break
        shown[cause] = examples
        room -= lines
    return room


def _add_examples(shown: dict[Cause, int], most: int, room: int) -> int:
    """One to each cause in turn. Gives the room that is left."""
    while room > 0 and (wanting := [c for c in shown if shown[c] < min(most, _worth_showing(c))]):
        for cause in wanting[:room]:
            shown[cause] += 1
            room -= 1
    return room


def _worth_showing(cause: Cause) -> int:
    """A pattern says more than further examples, and each error wants mending."""
    most = _FEW_EXAMPLES if cause.pattern else None if cause.severity == "error" else _MOST_EXAMPLES
    return len(cause.examples[:most])


def left_out(causes: Sequence[Cause], shown: Mapping[Cause, int]) -> str | None:
    """What is not shown, and how to see it."""
    if others := [cause for cause in causes if cause not in shown]:
        rules = list(dict.fromkeys(cause.rules[0] for cause in others if cause.rules))
        named = ", ".join(rules[:_RULES_NAMED]) + (", …" if len(rules) > _RULES_NAMED else "")
        errors = sum(cause.severity == "error" for cause in others)
        grave = f", {errors:,} of them errors" if errors else ""
        how = "--only RULES shows those, and --all every finding."
        return f"Left out: {counted(len(others), 'more cause')}{grave} ({named}). {how}"
    if any(cause.findings > shown[cause] for cause in causes):
        return "Left out: no cause, only further examples. --all lists every finding."
    return None
