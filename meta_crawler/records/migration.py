"""Read a record that an earlier release wrote. Keys are only ever added, so it lacks some."""

import re
from typing import Any, cast

from meta_crawler.records.error_codes import ErrorCode
from meta_crawler.records.types import FIELDS, SCHEMA_VERSION, Record, blank_record

# For each schema, what it reads from the same page otherwise than the one before did, as paths in
# the record. Across that upgrade, a difference there is no change in the site.
REREAD_IN: dict[int, tuple[str, ...]] = {
    2: (
        *("content_type", "text", "embed"),
        *("open_graph.image", "twitter_card.image", "html_meta.image", "schema_org.image"),
        *("html_meta.robots", "html_meta.site_name", "html_meta.published"),
        *("open_graph.author", "open_graph.authors", "twitter_card.authors"),
        *("html_meta.author", "html_meta.authors", "html_meta.modified"),
        *("open_graph.published", "open_graph.modified"),
        *("twitter_card.card", "schema_org"),
    ),
    3: (
        "error_code",
        "text",
        "sections",
        "schema_org.json_ld_errors",
        "rendered.changed",
        "html_meta.sitemaps",
        "html_meta.from_headers",
        "notes.empty_shell",
    ),
}
for _name, (_sources, _since) in FIELDS.items():
    if _since > 1:
        _paths = (f"{part}.{_name}" for part in ("result", *_sources))
        REREAD_IN[_since] = (*REREAD_IN.get(_since, ()), *_paths)

# How each message began before errors had codes. The first that matches counts, and Python and
# DuckDB read these patterns alike.
_OLD_WORDING: dict[ErrorCode, str] = {
    "site_down": "the site went down",
    "check_failed": "could not be checked",
    "wall": ".* is in the way$",
    "http_status": r"HTTP \d",
    "not_html": "not HTML",
    "robots_forbidden": r"forbidden by robots\.txt",
    "robots_unusable": r"robots\.txt",
    "dns": "DNS lookup",
    "certificate": "certificate not trusted",
    "timeout": "timed out",
    "redirect": r"redirect|it redirects|more than \d+ redirects|a script leads",
    "too_large": "the (response|page) is (larger|too)|the answer.s headers are too large",
    "private_address": r"\S+ is a private address",
    "connection": r"(proxy )?connection|the (connection|server|proxy|answer|(\S+ )?body)",
    "rendering": "rendering failed",
    "invalid_url": "not a valid URL",
    "other_site": "on another site",
    "excluded": r"excluded by|longer than \d+ characters",
    "not_reached": "past the (limit|depth)|cut by the trap guard|not reached",
    "other": "",
}
# For the column `error` of a site file of format 1.
ERROR_CODE_SQL = "CASE {} END".format(
    " ".join(
        f"WHEN regexp_matches(error, '^({wording})') THEN '{code}'"
        for code, wording in _OLD_WORDING.items()
    )
)


def migrated(stored: dict[str, Any]) -> Record:
    """With every key of today, the new ones unknown. `schema` still says what was written."""
    if stored["schema"] < SCHEMA_VERSION:
        _add_missing(stored, cast(dict[str, Any], blank_record()), levels=2)
        if isinstance(rendered := stored["rendered"], dict):
            rendered.setdefault("changed", [])
        if isinstance(error := stored["error"], str):
            stored["error_code"] = stored["error_code"] or code_of_old_message(error)
    return cast(Record, stored)


def code_of_old_message(error: str) -> ErrorCode:
    return next(code for code, wording in _OLD_WORDING.items() if re.match(wording, error))


def _add_missing(stored: dict[str, Any], blank: dict[str, Any], levels: int) -> None:
    for key, unknown in blank.items():
        known = stored.setdefault(key, unknown)
        if levels and known is not unknown and isinstance(unknown, dict) and type(known) is dict:
            _add_missing(known, unknown, levels - 1)
