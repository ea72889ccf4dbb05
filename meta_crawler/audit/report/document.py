"""Fill the report's template in and write it."""

import os
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import orjson
from jinja2 import Environment, StrictUndefined

from meta_crawler.audit.comparison import Comparison
from meta_crawler.audit.crawls import Crawl
from meta_crawler.audit.findings import Findings, totals
from meta_crawler.audit.report.page_data import MEASURES, PageData
from meta_crawler.audit.sections import audit_sections, diff_sections, diff_summary
from meta_crawler.audit.shelf import Shelf
from meta_crawler.audit.wording import as_time
from meta_crawler.errors import OutputError
from meta_crawler.terminal.messages import counted, printable

_SCRIPTS = ("data.js", "details.js", "table.js")


def check_target(path: Path, inputs: Sequence[Path]) -> None:
    """Refuses, before any work is done, a path where a report would be lost or do harm."""
    try:
        if not path.exists():
            if not path.parent.is_dir():
                raise OutputError(f"cannot write {path}: there is no folder {path.parent}")
        elif any(other.exists() and path.samefile(other) for other in inputs):
            raise OutputError(f"{path} is the crawl itself: give the report another name")
        elif not path.is_file():
            raise OutputError(f"{path} is not a file: give --html the name of one")
        elif path.suffix.lower() not in (".html", ".htm") and path.stat().st_size:
            raise OutputError(f"{path} exists and is not an .html file, so it is left as it is")
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from None


def write(
    path: Path, crawl: Crawl, findings: Findings, shelf: Shelf, comparison: Comparison | None = None
) -> None:
    html = _render(crawl, findings, shelf, comparison)
    target = path.resolve()
    draft = target.with_name(f".report-{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            try:
                file.writelines(html)
                file.close()
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from None


def _render(
    crawl: Crawl, findings: Findings, shelf: Shelf, comparison: Comparison | None
) -> Iterator[str]:
    found = list(audit_sections(findings))
    changes = list(diff_sections(comparison)) if comparison else []
    data = PageData(crawl.pages.values(), found + changes, shelf)
    troubled = {entry.page for s in found if s.tone != "info" for entry in s.entries}
    style, script = _resource("style.css"), "".join(map(_resource, _SCRIPTS))
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"counted": counted, "printable": printable, "time": as_time}
    return environment.from_string(_resource("template.html")).generate(
        crawl=crawl,
        sites=list(dict.fromkeys(_site_of(start) for start in crawl.starts)),
        readable=sum(page.error is None for page in crawl.pages.values()),
        sound=len(crawl.pages) - len(troubled),
        totals=totals(findings),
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
