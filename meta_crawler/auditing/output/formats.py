"""The outputs of an audit: one table of writers, each of which takes a text stream."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TextIO

if TYPE_CHECKING:
    from meta_crawler.auditing.assessment import Assessment


class Format(NamedTuple):
    """`writer` is a function in `auditing`, which is loaded only when it is used.

    A format that `is_printed` is a choice of `--format`; each other has an option of its name.
    """

    writer: str
    suffixes: tuple[str, ...]
    is_printed: bool = True

    def write(self, assessment: "Assessment", stream: TextIO) -> None:
        module, _, name = self.writer.rpartition(".")
        getattr(import_module(f"meta_crawler.auditing.{module}"), name)(assessment, stream)


FORMATS = {
    "text": Format("output.text_output.write_audit", (".txt",)),
    "json": Format("output.json_output.write_audit", (".json",)),
    "github": Format("output.github_output.write_audit", (".txt",)),
    "sarif": Format("output.sarif_output.write_audit", (".sarif", ".json")),
    "junit": Format("output.junit_output.write_audit", (".xml",)),
    "csv": Format("output.csv_output.write_findings", (".csv",), is_printed=False),
    "pages_csv": Format("output.csv_output.write_pages", (".csv",), is_printed=False),
    "html": Format("report.write_audit", (".html", ".htm"), is_printed=False),
}
PRINTED_FORMATS = tuple(name for name, each in FORMATS.items() if each.is_printed)
FILE_SUFFIXES = {name: each.suffixes for name, each in FORMATS.items() if not each.is_printed}
