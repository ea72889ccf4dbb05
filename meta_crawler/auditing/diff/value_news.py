"""The causes in changed values. The same edit on many pages is one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from meta_crawler.auditing.cause import Cause, Example
from meta_crawler.auditing.causes.examples import MOST_EXAMPLES
from meta_crawler.auditing.diff.comparison import HIDING_FIELDS, Comparison
from meta_crawler.auditing.diff.field_changes import Change
from meta_crawler.auditing.diff.page_changes import matcher
from meta_crawler.auditing.diff.sections import NOTHING, entries_of_page
from meta_crawler.auditing.rules import Severity
from meta_crawler.auditing.wording import as_text, shared_ends, tag_of
from meta_crawler.terminal.messages import clipped, counted

# So many pages share an edit, and so many of one tag's edits are causes of their own.
_FEWEST_ALIKE, _MOST_EDITS = 3, 2
_LONGEST_VALUE = 70
# What the changes of a kind are in, if not in pages.
_NOUNS = {"robots": "file", "sitemap": "file", "redirect": "URL"}
# A mark after a word is no part of it, or ": Shop" after each title would be as many edits.
_WORD = re.compile(r"\s+|[/?&=]|[^\s/?&=]*[^\s/?&=,:;.!]|[,:;.!]+")

# A URL, with a value as it was and as it is.
_Changed = tuple[str, str | None, str | None]

# A value that has become a fault is told as that. Where a missing tag is ignored, so is its loss.
_FAULTS = """
    SELECT url, field FROM news WHERE field IS NOT NULL
    UNION SELECT url, field FROM came JOIN rules USING (rule) WHERE is_urgent AND field IS NOT NULL
    UNION SELECT url, field FROM ignored_came JOIN rules USING (rule)
    WHERE (is_urgent OR $1 = 'removed') AND field IS NOT NULL
"""
# The pages that were hidden or ceased to be, which explains their robots tags and canonicals.
_TURNED = """
    SELECT url FROM verdicts
    UNION ALL SELECT url FROM changes WHERE site_of(key) IN (FROM turned_sites)
"""


def kind_causes(
    comparison: Comparison, kind: str, severity: Severity, title: str
) -> Iterator[Cause]:
    """The one cause of all the changes of a kind, if there are any."""
    told = _told_already(comparison, kind)
    examples = [
        Example(url, _note(change))
        for url, changes in comparison.changes(kind)
        for change in changes[:1]
        if url not in told
    ]
    if examples:
        shown = tuple(examples[:MOST_EXAMPLES])
        reach = counted(len(examples), _NOUNS[kind]) if kind in _NOUNS else None
        yield Cause(title, severity, (), len(examples), None, shown, None, kind, reach=reach)


def _told_already(comparison: Comparison, kind: str) -> set[str]:
    query = {
        "replaced": "SELECT url FROM changes WHERE kind = 'emptied'",
        "sitemap": "SELECT url FROM news WHERE rule = 'sitemap-broken'",
        "redirect": """SELECT url FROM restored UNION ALL SELECT url FROM gone
            UNION ALL SELECT value FROM news WHERE rule = 'link-broken'""",
    }.get(kind)
    return {url for (url,) in comparison.rows(query)} if query else set()


def value_causes(comparison: Comparison, kind: str, severity: Severity) -> Iterator[Cause]:
    """One cause for an edit that many pages share, and one for each tag's other changes."""
    by_edit: defaultdict[tuple[str, str, str], list[_Changed]] = defaultdict(list)
    for url, tags, was, now in _value_changes(comparison, kind):
        by_edit[tags, *_edit(was, now)].append((url, was, now))
    by_tags: defaultdict[str, list[_Changed]] = defaultdict(list)
    verb = "vanished" if kind == "removed" else "changed"
    groups = []
    edits_of: Counter[str] = Counter()
    for (tags, went, came), changed in sorted(by_edit.items(), key=lambda edit: -len(edit[1])):
        edits_of[tags] += 1
        if len(changed) >= _FEWEST_ALIKE and kind != "removed" and edits_of[tags] <= _MOST_EDITS:
            groups.append((f"{tags} {verb}: {_told(went, came)}", changed, False))
        else:
            by_tags[f"{tags} {verb}"] += changed
    groups += [(title, changed, True) for title, changed in by_tags.items()]
    for title, changed, shows_values in sorted(groups, key=lambda group: -len(group[1])):
        pages = len({url for url, _, _ in changed})
        shown = tuple(
            Example(url, _in_words(was, now) if shows_values else None)
            for url, was, now in changed[:MOST_EXAMPLES]
        )
        yield Cause(title, severity, (), pages, None, shown, None, kind)


def _value_changes(
    comparison: Comparison, kind: str
) -> Iterator[tuple[str, str, str | None, str | None]]:
    """The URL, the tags and the two values of each change that no graver cause explains."""
    hides = matcher((*HIDING_FIELDS, "canonical", "canonicals"))
    turned = {url for (url,) in comparison.rows(_TURNED)}
    faults = {(url, tag_of(field)) for url, field in comparison.rows(_FAULTS, [kind])}
    for url, changes in comparison.changes(kind):
        if url in turned:
            changes = [change for change in changes if not hides(change.field)]
        for entry in entries_of_page(url, changes):
            tags = (entry.label or "").split(", ")
            if not any((url, tag) in faults for tag in tags):
                was, now = (None if v == NOTHING else v for v in (entry.was, entry.value))
                own = [tag for tag in tags if not tag.startswith("merged ")] or tags
                yield url, ", ".join(own), was, now


def _note(change: Change) -> str:
    if change.field == "words":
        return f"{change.old:,} words, and now {change.new:,}"
    return change.detail or _in_words(as_text(change.old), as_text(change.new))


def _edit(was: str | None, now: str | None, context: int = 0) -> tuple[str, str]:
    """The words that went and those that came. Of what both values begin and end with, only so
    many words and spaces are kept as `context` says.
    """
    old, new = _WORD.findall(was or ""), _WORD.findall(now or "")
    start, end = shared_ends(old, new)
    start, end = max(start - context, 0), max(end - context, 0)
    return "".join(old[start : len(old) - end]), "".join(new[start : len(new) - end])


def _told(went: str, came: str) -> str:
    if went and came:
        return _in_words(went, came)
    return f"{'added' if came else 'removed'} {_quoted(came or went)}"


def _in_words(was: str | None, now: str | None) -> str:
    if was and now and max(len(was), len(now)) > _LONGEST_VALUE:
        was, now = map(_as_excerpt, _edit(was, now, context=2), (was, now))
    return " → ".join(_quoted(value) if value else NOTHING for value in (was, now))


def _as_excerpt(part: str, whole: str) -> str:
    return "…" * (not whole.startswith(part)) + part.strip() + "…" * (not whole.endswith(part))


def _quoted(text: str) -> str:
    return f"“{clipped(text, _LONGEST_VALUE)}”"
