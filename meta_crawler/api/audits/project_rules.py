"""Read a project file's `[[check]]`, `[[ignore]]` and `severity`."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from typing import Any

from meta_crawler.auditing.project_rules import CHECK_NOT_RUN, Check, Ignore, ProjectRules
from meta_crawler.auditing.public_views import DryRun, dry_runs
from meta_crawler.auditing.rule_set import rules_named
from meta_crawler.auditing.rules import RULES, SEVERITIES, Rule, Severity
from meta_crawler.auditing.url_patterns import check_pattern
from meta_crawler.errors import QueryError
from meta_crawler.options import parsers
from meta_crawler.options.project_file.document import Keys, ProjectFile
from meta_crawler.options.project_file.sections import CRAWL_KEYS, selector_at
from meta_crawler.options.project_file.settings import PLAIN_SETTINGS

_KINDS = ("require", "forbid", "sql")
_CHECK_KEYS = ("id", *_KINDS, "urls", "severity", "message", "fix")
_IGNORE_KEYS = ("rules", "urls", "reason")
_ID = re.compile(r"[a-z][a-z\d_-]{0,63}", re.ASCII | re.IGNORECASE)


def read_project_rules(file: ProjectFile, *, tries_queries: bool = True) -> ProjectRules:
    """Raises OptionError."""
    checks: dict[str, Check] = {}
    with ExitStack() as stack:
        dry_run = cache(lambda: stack.enter_context(dry_runs()))
        for keys in file.entries("check"):
            check = _check(file, keys, taken=checks)
            if check.sql and tries_queries:
                check = _tried(file, (*keys, "sql"), check, dry_run())
            checks[check.rule.id] = check
    ids = [*RULES, *checks]
    ignores = (_ignore(file, keys, ids) for keys in file.entries("ignore"))
    return ProjectRules(_severities(file, ids), tuple(checks.values()), tuple(ignores))


def rules_at(file: ProjectFile, keys: Keys, patterns: object, ids: Collection[str]) -> set[str]:
    """The ids that the patterns name. Raises OptionError."""
    try:
        return rules_named(parsers.words(patterns), ids)
    except ValueError as error:
        raise file.mistake(keys, f"{_name(keys)}: {error}") from None


def _name(keys: Keys) -> str:
    return "severity" if "severity" in keys else str(keys[-1])


def _severities(file: ProjectFile, ids: list[str]) -> dict[str, Severity]:
    """A rule's own name beats a pattern."""
    keys = ("audit", "severity")
    if isinstance(file.table(("audit",)).get("severity"), str):
        example = 'as in { h1-missing = "error" }; fail_on sets the exit status'
        raise file.mistake(keys, f"severity must give each rule its own, {example}")
    written = file.table(keys)
    return {
        name: _severity(file, (*keys, pattern), written[pattern])
        for pattern in sorted(written, key=lambda pattern: pattern in ids)
        for name in rules_at(file, (*keys, pattern), pattern, ids)
    }


def _severity(file: ProjectFile, keys: Keys, value: object) -> Severity:
    # The outputs call the mildest a notice.
    if (word := str(value).strip().lower().replace("notice", "info")) in SEVERITIES:
        return word
    hint = "".join(f": did you mean {each}?" for each in get_close_matches(word, SEVERITIES, 1))
    hint = ": disable switches a rule off" if word in ("off", "none", "ignore", "false") else hint
    raise file.mistake(keys, f"severity must be {' or '.join(SEVERITIES)}, not {value!r}{hint}")


def _entry(file: ProjectFile, keys: Keys, known: Collection[str]) -> Mapping[str, Any]:
    for name in (entry := file.table(keys)):
        if name not in known and name in (*CRAWL_KEYS, *PLAIN_SETTINGS) and name != "url":
            where = "above the first table" if name in CRAWL_KEYS else "under [settings]"
            raise file.mistake((*keys, name), f"{name} is no key of [[{keys[0]}]]: put it {where}")
        if name not in known:
            raise file.unknown_key((*keys, name), known)
    return entry


def _value(file: ProjectFile, keys: Keys, name: str, read: Callable[[object], Any]) -> Any:
    """None if the entry lacks it."""
    if (value := file.table(keys).get(name)) is None:
        return None
    try:
        return read(value)
    except ValueError as error:
        raise file.mistake((*keys, name), f"{name} {error}") from None


def _url_patterns(value: object) -> tuple[str, ...]:
    # A comma may belong to a URL, and separates two only before the start of the next.
    listed = re.split(r",\s*(?=[/*]|https?:)", value) if isinstance(value, str) else value
    if not (patterns := parsers.words(listed)):
        raise ValueError("is empty: leave it out to mean every URL")
    for pattern in patterns:
        check_pattern(pattern)
    return patterns


def _one_line(value: object) -> str:
    return "" if value == "" else " ".join(parsers.word(value).split())


def _ignore(file: ProjectFile, keys: Keys, ids: list[str]) -> Ignore:
    entry = _entry(file, keys, _IGNORE_KEYS)
    urls, patterns = (
        _value(file, keys, "urls", _url_patterns),
        _value(file, keys, "rules", parsers.words),
    )
    _value(file, keys, "reason", _one_line)
    if "rules" in entry and not patterns:
        raise file.mistake((*keys, "rules"), "rules is empty: leave it out to mean every rule")
    if not (urls or patterns):
        raise file.mistake(keys, "[[ignore]] needs rules, urls or both")
    rules = rules_at(file, (*keys, "rules"), patterns or (), ids)
    written = " on ".join(", ".join(each) for each in (patterns, urls) if each)
    return Ignore(frozenset(rules), urls or (), file.place(keys), written)


def _check(file: ProjectFile, keys: Keys, taken: Collection[str]) -> Check:
    entry = _entry(file, keys, _CHECK_KEYS)
    name = entry.get("id")
    if not (isinstance(name, str) and _ID.fullmatch(name)):
        wanted = 'an id of letters, digits and hyphens, as in id = "price-missing"'
        raise file.mistake((*keys, "id"), f"[[check]] needs {wanted}")
    if name in (*RULES, *taken, CHECK_NOT_RUN.id, "tags"):
        raise file.mistake((*keys, "id"), f"the id {name} is taken: give this check another")
    if len(kinds := [kind for kind in _KINDS if kind in entry]) != 1:
        raise file.mistake(keys, f"the check {name} needs exactly one of require, forbid and sql")
    [kind] = kinds
    if kind == "sql":
        test = _value(file, keys, "sql", parsers.word)
        title, fix = f"Found by the check {name}", "Change the page so that the check passes."
    else:
        test = selector_at(file, (*keys, kind))
        title = f"{'Nothing' if kind == 'require' else 'Something'} matches {test}"
        fix = f"Give the page what {test} matches." if kind == "require" else f"Remove {test}."
    rule = Rule(
        name,
        _severity(file, (*keys, "severity"), entry.get("severity", "warning")),
        _value(file, keys, "message", _one_line) or title,
        _value(file, keys, "fix", _one_line) or fix,
    )
    urls = _value(file, keys, "urls", _url_patterns) or ()
    return Check(rule, urls, file.place(keys), **{kind: test})


def _tried(file: ProjectFile, keys: Keys, check: Check, dry_run: DryRun) -> Check:
    """The check, with what its query reads. A mistake in that is told before any crawl."""
    try:
        needs, columns = dry_run(check.sql or "")
        if "url" not in map(str.lower, columns):
            raise QueryError("the query must give a column url, as in SELECT source AS url")
    except QueryError as error:
        raise file.mistake(keys, f"the check {check.rule.id}: {error}") from None
    return replace(
        check,
        reads_links=bool(needs.views & {"links", "redirects"}),
        reads_records=needs.records and "pages" in needs.views,
    )
