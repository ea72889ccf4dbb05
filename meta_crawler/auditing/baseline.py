"""The findings of an earlier `audit --json`, which `--fail-on` is not to count."""

import json
from pathlib import Path
from typing import Any

from meta_crawler.auditing.findings import Findings
from meta_crawler.errors import OptionError
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import origin_of, page_key

_TEXTS = ("rule", "url", "field", "value", "subject")

# A baseline that 0.1 wrote has no subjects, so its findings are matched by their values.
_IS_KNOWN = """EXISTS (
    FROM baseline known
    WHERE known.key = finding.key AND known.rule = finding.rule
        AND known.field IS NOT DISTINCT FROM finding.field
        AND (known.subject IS NOT DISTINCT FROM finding.subject
            OR (known.subject IS NULL AND known.value = finding.value))
)"""


def read_baseline(path: Path) -> list[dict[str, Any]]:
    try:
        known: list[dict[str, Any]] = json.loads(path.read_bytes())["findings"]
        if all(_is_finding(item) for item in known):
            return known
    except OSError as error:
        raise OptionError(f"--baseline {path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno} is not valid JSON" if error.doc.strip() else "it is empty"
        raise OptionError(f"--baseline {path}: {cause}; write it with audit --json") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise OptionError(f"--baseline {path}: it is not the output of audit --json")


def _is_finding(item: dict[str, Any]) -> bool:
    is_text = all(isinstance(item.get(name), str | None) for name in _TEXTS)
    return is_text and bool(item["rule"] and item["url"])


def not_in_baseline(findings: Findings, known: list[dict[str, Any]]) -> Findings:
    known = _on_this_site(known, findings)
    rows = (
        {name: item.get(name) for name in _TEXTS} | {"key": page_key(item["url"]) or item["url"]}
        for item in known
    )
    findings.schema.fill("baseline", dict.fromkeys((*_TEXTS, "key"), "VARCHAR"), rows)
    return findings.without(_IS_KNOWN, "unknown_findings")


def _on_this_site(known: list[dict[str, Any]], findings: Findings) -> list[dict[str, Any]]:
    """Production's baseline serves for a preview deployment, if each is one site."""
    old = {origin_of(f"{item['url']}/") for item in known if has_web_scheme(item["url"])}
    new = findings.schema.value(
        "SELECT coalesce(list(DISTINCT regexp_extract(url, '^https?://[^/]+')), []) FROM read_pages"
    )
    if len(old) != 1 or len(new) != 1:
        return known
    was, now = f"{old.pop()}/", f"{new[0]}/"
    return [
        {name: item[name].replace(was, now) for name in _TEXTS if item.get(name) is not None}
        for item in known
    ]
