"""What a CI system is told: a note for each place to change, and one for a template's fault."""

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.cause import Cause
from meta_crawler.auditing.rules import Rule
from meta_crawler.auditing.templates import FEWEST_PAGES
from meta_crawler.auditing.wording import shortened, tag_of
from meta_crawler.terminal.messages import counted, printable

# `place` is what makes findings one note. It has no line and no value in it, and for a fault that
# many pages share no page, so that it stays the same while the site is edited.
_NOTES = f"""
    WITH finding AS (
        SELECT *, CASE
            WHEN kind IN ('template', 'family', 'targets') THEN concat(kind, ' ', label)
            WHEN part IS NOT NULL THEN concat_ws(' ', 'template', part, field, subject)
            WHEN subject IS NOT NULL AND (pages IS NOT NULL OR kind = 'menu'
                OR count(*) OVER (PARTITION BY cause, rule, field, subject) >= {FEWEST_PAGES}
            ) THEN concat_ws(' ', 'shared', field, subject)
            WHEN count(*) OVER (PARTITION BY cause, rule, field, value) >= {FEWEST_PAGES}
                THEN if(is_tag, 'shared tags', concat_ws(' ', 'shared', field, value))
            WHEN kind = 'group'
                AND count(*) OVER (PARTITION BY cause, rule, label) >= {FEWEST_PAGES}
                THEN concat('group ', label)
            WHEN is_tag THEN concat('page ', key)
            ELSE concat_ws(' ', 'page', key, field, subject)
        END AS place
        FROM {{table}} WHERE NOT follows
    ), note AS (
        SELECT cause, place, count(DISTINCT page_order) AS reach,
            list(DISTINCT rule) AS rules, arg_min(
            (url, key, field, value, detail, text, file, line),
            (page_order << 16) + (hash(rule, field, subject, value) % 65536)::BIGINT
        ) AS shown
        FROM finding GROUP BY cause, place
    )
    SELECT cause, place, reach, rules, shown FROM note
    ORDER BY list_position(?::VARCHAR[], cause), reach DESC, shown[2], shown[8], place
"""


class Annotation(NamedTuple):
    """`message` is one printable line. `fingerprint` is the same from build to build."""

    cause: Cause
    rule: Rule
    title: str
    message: str
    url: str
    file: str | None
    line: int | None
    fingerprint: str


def annotations(assessment: Assessment) -> Iterator[Annotation]:
    """Cause by cause, for the findings that are not in the baseline."""
    causes = {cause.id: cause for cause in assessment.causes.ordered}
    rules = {rule.id: rule for rule in assessment.audit.rule_set.rules}
    query = _NOTES.format(table=assessment.causes.table)
    for name, place, reach, found, shown in assessment.audit.rows(query, [list(causes)]):
        url, key, field, value, detail, text, file, line = shown
        cause = causes[name]
        own = [rules[rule].at(cause.severity) for rule in cause.rules if rule in found]
        rule, tags = own[0], [each.lacks for each in own if each.lacks]
        title = f"No {', '.join(tags)}" if len(tags) > 1 else rule.title
        seen = (
            tag_of(field) + ":" if field and value else None,
            value and shortened(value),
            text and f"“{shortened(text)}”",
            detail and f"({shortened(detail)})",
        )
        where = f"On {url}" + (f" and {counted(reach - 1, 'more page')}" if reach > 1 else "")
        said = " ".join(filter(None, seen))
        fix = cause.fix if len(own) > 1 else rule.fix
        message = f"{title}{': ' if value else ' ' if said else ''}{said}. {where}. {fix}"
        fingerprint = _fingerprint(rule, place, key)
        yield Annotation(cause, rule, title, printable(message), url, file, line, fingerprint)


def _fingerprint(rule: Rule, place: str, key: str) -> str:
    """Without the page's host, since each preview deployment has its own."""
    host = key.partition("/")[0]
    for spelling in (f"https://www.{host}", f"https://{host}", f"http://{host}", f" {host}"):
        place = place.replace(f"{spelling}/", " /")
    return sha256(f"{rule.id} {place}".encode(errors="replace")).hexdigest()[:32]
