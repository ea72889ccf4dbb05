"""Fill the report's template in and write it."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import orjson
from jinja2 import Environment, StrictUndefined

from meta_crawler.audit.diff.comparison import Comparison
from meta_crawler.audit.diff.sections import diff_sections, diff_summary
from meta_crawler.audit.findings import Audit
from meta_crawler.audit.output.files import write_whole
from meta_crawler.audit.report.page_data import MEASURES, PageData
from meta_crawler.audit.sections import audit_sections
from meta_crawler.audit.wording import as_time
from meta_crawler.terminal.messages import counted, printable

_SCRIPTS = ("data.js", "details.js", "table.js")


def write(path: Path, audit: Audit, comparison: Comparison | None = None) -> None:
    write_whole(path, (piece.encode() for piece in _render(audit, comparison)))


def _render(audit: Audit, comparison: Comparison | None) -> Iterator[str]:
    found = audit_sections(audit.findings)
    changes = diff_sections(comparison) if comparison else []
    data = PageData(audit.records(), found + changes)
    troubled = {entry.url for s in found if s.tone != "info" for entry in s.entries()}
    style, script = _resource("style.css"), "".join(map(_resource, _SCRIPTS))
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"counted": counted, "printable": printable, "time": as_time}
    return environment.from_string(_resource("template.html")).generate(
        audit=audit,
        sites=list(dict.fromkeys(_site_of(start) for start in audit.night.starts)),
        readable=audit.value("SELECT count(*) FROM pages WHERE error IS NULL"),
        sound=len(data.numbers.keys() - troubled),
        totals=audit.findings.totals(),
        measures=list(zip(MEASURES, data.counts, strict=True)),
        found=found,
        comparison=comparison,
        changes=changes,
        change_summary=diff_summary(comparison) if comparison else None,
        numbers=data.numbers,
        # With no "<" in it, no text from a page can close the element that holds the data.
        data=orjson.dumps(data.packed()).replace(b"<", rb"\u003c").decode(),
        style=style,
        script=script,
        style_hash=_policy_hash(style),
        script_hash=_policy_hash(script),
    )


def _site_of(start_url: str) -> str:
    return start_url.partition("://")[2].partition("/")[0] or "a saved page"


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _policy_hash(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
