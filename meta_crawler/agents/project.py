"""The project file as the server takes it: without the keys that would write a file."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from meta_crawler.api.audits.project import Project
from meta_crawler.auditing.output.formats import FILE_SUFFIXES
from meta_crawler.options.project_file.document import named_project_file

_WRITING = {*FILE_SUFFIXES, "output", "overwrite_output", "state", "write_file"}


def reading_project(config: object) -> Project | None:
    """Raises OptionError."""
    if not (file := named_project_file(config)):
        return None
    values = _reading(file.values)
    values |= {name: _reading(file.table((name,))) for name in ("audit", "diff")}
    return Project(replace(file, values=values), is_command=False, runs_rules=False)


def _reading(table: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in table.items() if name not in _WRITING}
