"""An earlier `audit --json`: the findings that are known, and the pages that were indexable."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.findings import Findings
from meta_crawler.auditing.templates import FAULT, FEWEST_PAGES, PARTS, shared_faults
from meta_crawler.errors import OptionError
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import origin_of, page_key

_TEXTS = ("rule", "url", "field", "value", "subject", "text")
# Without a list of its pages, a baseline's findings stand in for one if they name this many.
_SHARE_OF_NAMED_PAGES = 0.9

# A baseline that 0.1 wrote has no subjects, so its findings are matched by their values. A finding
# for a whole family stands on whichever of its pages comes first.
_IS_KNOWN = f"""EXISTS (
    FROM baseline known
    WHERE known.key = finding.key AND known.rule = finding.rule
        AND known.field IS NOT DISTINCT FROM finding.field
        AND (known.subject IS NOT DISTINCT FROM finding.subject
            OR (known.subject IS NULL AND known.value = finding.value))
) OR (pages IS NOT NULL AND {FAULT} IN (SELECT {FAULT} FROM baseline))
OR hash(key, {FAULT}) IN (FROM inherited) OR hash(key, hash(rule, text)) IN (FROM inherited)"""

# A template's link may have another target on each page, as "Edit this page" has.
_KNOWN_FAULTS = f"""(
    SELECT key, unnest([{FAULT}, if(text <> '', hash(rule, text), NULL)]) AS fault FROM baseline
    WHERE NOT list_contains($1::VARCHAR[], rule)
)"""
_KNOWN_PAGES = """(
    SELECT key, true AS indexable, min(family) AS family
    FROM baseline_pages LEFT JOIN read_pages USING (key) GROUP BY key
)"""
# Each new page, with each fault that it may have from its template.
_INHERITED = f"""
    CREATE TABLE inherited AS
    SELECT DISTINCT hash(key, fault) FROM (
        SELECT key, {PARTS} AS part FROM read_pages
        WHERE key NOT IN (SELECT key FROM baseline_pages UNION SELECT key FROM baseline)
    ) JOIN ({shared_faults(_KNOWN_FAULTS, _KNOWN_PAGES, fewest=2)}) USING (part)
    WHERE fault IS NOT NULL AND (pages >= {FEWEST_PAGES} OR pages = out_of)
"""


class Baseline(NamedTuple):
    """`indexable` is None in one that was written before the JSON had that list."""

    findings: list[dict[str, Any]]
    indexable: list[str] | None
    page_count: int

    def on_site(self, urls: Iterable[str]) -> "Baseline":
        """Production's baseline serves for a preview deployment, if each is one site."""
        old = _origins([*(item["url"] for item in self.findings), *(self.indexable or ())])
        new = _origins(urls)
        if len(old) != 1 or len(new) != 1 or old == new:
            return self
        was, now = f"{old.pop()}/", f"{new.pop()}/"
        findings = [
            {name: item[name].replace(was, now) for name in _TEXTS if item.get(name) is not None}
            for item in self.findings
        ]
        indexable = self.indexable and [url.replace(was, now, 1) for url in self.indexable]
        return self._replace(findings=findings, indexable=indexable)

    def indexable_on(self, site: str) -> list[str]:
        """Its indexable pages, as that site would have them. A crawl is to ask for each."""
        origin = f"{origin_of(site)}/"
        return [url for url in self.on_site([site]).indexable or () if url.startswith(origin)]

    def add_to(self, audit: Audit) -> None:
        """Before the check, so that pages that are lost can be found."""
        if self.indexable is not None:
            audit.add_once_indexable({"url": url, "key": _key(url)} for url in self.indexable)

    def leaves(self, findings: Findings) -> Findings:
        """The findings that it does not have, on their own page or across that page's template."""
        schema = findings.schema
        rows = (
            {name: item.get(name) for name in _TEXTS} | {"key": _key(item["url"])}
            for item in self.findings
        )
        schema.fill("baseline", dict.fromkeys((*_TEXTS, "key"), "VARCHAR"), rows)
        keys = ({"key": _key(url)} for url in self._pages())
        schema.fill("baseline_pages", {"key": "VARCHAR"}, keys)
        of_no_template = [rule.id for rule in findings.rules if rule.of_group or rule.of_answer]
        schema.run(_INHERITED, [of_no_template])
        return findings.without(_IS_KNOWN, "unknown_findings")

    def _pages(self) -> Iterable[str]:
        if self.indexable:
            return self.indexable
        named = {item["url"] for item in self.findings}
        return named if len(named) >= _SHARE_OF_NAMED_PAGES * self.page_count else ()


def read_baseline(path: Path) -> Baseline:
    """Raises OptionError."""
    try:
        written = json.loads(path.read_bytes())
        known = Baseline(
            written["findings"], written.get("indexable"), int(written.get("pages", 0))
        )
        is_list = isinstance(known.indexable, list | None)
        if (
            is_list
            and all(map(_is_finding, known.findings))
            and all(isinstance(url, str) for url in known.indexable or ())
        ):
            return known
    except OSError as error:
        raise OptionError(f"--baseline {path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno} is not valid JSON" if error.doc.strip() else "it is empty"
        raise OptionError(f"--baseline {path}: {cause}; write it with audit --json") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        pass
    raise OptionError(f"--baseline {path}: it is not the output of audit --json")


def _is_finding(item: dict[str, Any]) -> bool:
    is_text = all(isinstance(item.get(name), str | None) for name in _TEXTS)
    return is_text and bool(item["rule"] and item["url"])


def _key(url: str) -> str:
    return page_key(url) or url


def _origins(urls: Iterable[str]) -> set[str]:
    return {origin_of(f"{url}/") for url in urls if has_web_scheme(url)}
