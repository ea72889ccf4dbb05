"""Fill the report's templates in, and write the one file."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from typing import Any, TextIO

from jinja2 import Environment, FunctionLoader, StrictUndefined

from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.diff.comparison import Comparison
from meta_crawler.auditing.report.contents import contents_of
from meta_crawler.auditing.report.overview import percent, rounded_score
from meta_crawler.auditing.report.texts import short_name
from meta_crawler.auditing.wording import as_time
from meta_crawler.terminal.messages import counted

_STYLES = ("base", "overview", "lists", "site_parts", "dialog", "print")
# These become one module, in which each may use what those before it define.
_SCRIPTS = (
    *("elements", "data", "view", "lists", "pages", "links"),
    *("previews", "structure", "dialog", "findings", "main"),
)


def write_audit(assessment: Assessment, stream: TextIO) -> None:
    stream.writelines(_render(contents_of(assessment, None)))


def write_comparison(comparison: Comparison, stream: TextIO) -> None:
    stream.writelines(_render(contents_of(Assessment(comparison.new), comparison)))


def _render(contents: dict[str, Any]) -> Iterator[str]:
    environment = Environment(
        loader=FunctionLoader(lambda name: _resource("templates", name)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "figure": "{:,}".format,
        "percent_of": percent,
        "policy_hash": _policy_hash,
        "score": rounded_score,
        "short_name": short_name,
        "time": as_time,
    }
    return environment.get_template("report.html").generate(
        contents,
        style="".join(_resource("styles", f"{name}.css") for name in _STYLES),
        script="".join(_resource("scripts", f"{name}.js") for name in _SCRIPTS),
        theme_script=_resource("scripts", "theme.js"),
    )


def _resource(folder: str, name: str) -> str:
    return (files(__package__) / folder / name).read_text(encoding="utf-8")


def _policy_hash(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
