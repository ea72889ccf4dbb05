"""A whole project file, and what each command takes from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from meta_crawler.api.audits.diff_options import DEFAULT_FILE, DIFF_OPTIONS, WATCH_OPTIONS
from meta_crawler.api.audits.options import AUDIT_OPTIONS
from meta_crawler.api.audits.project_rules import read_project_rules, rules_at
from meta_crawler.api.audits.site_crawl import (
    NOT_FOR_A_FOLDER,
    file_names,
    is_local_site_file,
    is_url,
)
from meta_crawler.auditing.rules import RULES, Thresholds
from meta_crawler.options.project_file import sections, trust
from meta_crawler.options.project_file.document import ProjectFile, named_project_file
from meta_crawler.options.project_file.sections import CRAWL_KEYS, Entries, Entry, layered
from meta_crawler.options.table import Table
from meta_crawler.records.site_file import SUFFIX

Given = dict[str, Any]


@dataclass
class _OfAudit:
    target: None = field(metadata={"read": sections.places})


_OWN_KEYS: dict[str, Table] = {
    "audit": AUDIT_OPTIONS | {row.name: row for row in fields(_OfAudit)},
    "watch": WATCH_OPTIONS,
    "diff": DIFF_OPTIONS,
    "crawl": {},
}
# What is a fault is said once, under [audit], and holds for a comparison too.
_OF_THE_RULES = ("disable", "only", *(row.name for row in fields(Thresholds)))
_OF_A_SERVER = (*NOT_FOR_A_FOLDER, "render_when", "login_user")
_PRINTING = ("json", "format", "quiet")


class Project:
    """Every key is checked, whichever command runs. Raises OptionError, as its methods do."""

    def __init__(self, file: ProjectFile, *, is_command: bool, runs_rules: bool = True) -> None:
        """Unless it `is_command`, the file does not decide what is printed."""
        self.file = file
        self._is_command = is_command
        self._top = sections.top_entries(file, _OWN_KEYS)
        self._sections = {
            command: sections.entries_of(
                file,
                (command,),
                table if command == "diff" else {**table, **CRAWL_KEYS},
                besides=["severity"] if command == "audit" else (),
            )
            for command, table in _OWN_KEYS.items()
        }
        self.rules = read_project_rules(file, tries_queries=runs_rules)
        ids = [*RULES, *(check.rule.id for check in self.rules.checks)]
        for entries in self._sections.values():
            for name in entries.keys() & {"disable", "only"}:
                rules_at(file, *entries[name], ids)

    def for_audit(self, targets: list[str], given: Mapping[str, Any]) -> tuple[list[str], Given]:
        """The targets and the options. Of the file's, only those that fit the target are taken."""
        entries = layered(self._top, self._sections["audit"])
        given = sections.without_blanks(given)
        target = entries.pop("target", None)
        if not (targets or given.keys() & {"url_file", "redirect_map"}):
            if target and ("url" not in given or _is_folder(target.value)):
                targets = self._merged({"target": target}, given)["target"]
            elif "redirect_map" in entries and "url" in (*given, *entries):
                # Given as `url`, the site would only be where the map's paths are.
                targets = file_names(self._merged(_only(entries, "url"), given)["url"])
                given.pop("url", None)

        if _is_folder(targets):
            entries = _without(entries, *_OF_A_SERVER, *filter(str.isupper, entries))
            if (url := entries.get("url")) and isinstance(url.value, list):
                entries["url"] = url._replace(value=next(iter(url.value), None))
        elif all(map(is_url, targets)):
            entries = _without(entries, "host", *(("url", "url_file") if targets else ()))
        else:
            # A saved crawl or page is audited as it is, without a request.
            entries = _without(_only(entries, *AUDIT_OPTIONS), "host", "redirect_map")
            return targets, self._merged(entries, given)
        return targets, sections.with_checked_selectors(
            self.file, self._merged(entries, given, targets)
        )

    def for_watch(self, given: Mapping[str, Any]) -> Given:
        """The site file is beside the project file, unless one is named."""
        top = _without(self._top, "overwrite_output")
        entries = layered(
            top, _only(self._sections["audit"], *_OF_THE_RULES), self._sections["watch"]
        )
        merged = self._merged(entries, given)
        outputs = file_names(merged.get("output", ()))
        if not any(name.endswith(SUFFIX) for name in outputs):
            trust.check_path(self.file, (), path := self.file.folder / DEFAULT_FILE)
            merged["output"] = [str(path), *outputs]
        return sections.with_checked_selectors(self.file, merged)

    def for_diff(self, given: Mapping[str, Any]) -> Given:
        """It compares as `watch` does."""
        inherited = (
            _only(self._sections["audit"], *_OF_THE_RULES),
            _only(self._sections["watch"], "ignore", *_OF_THE_RULES),
        )
        return self._merged(layered(*inherited, self._sections["diff"]), given)

    def for_the_rules(self, given: Mapping[str, Any]) -> Given:
        return self._merged(_only(self._sections["audit"], *_OF_THE_RULES), given)

    @property
    def flags(self) -> list[str]:
        """Those with which another command reads the same file."""
        return ["--config", str(self.file.path)] if self.file.is_named else []

    @property
    def selectors(self) -> dict[str, str]:
        """The `select` that the checks need."""
        return dict(sections.with_checked_selectors(self.file, {}).get("select", {}))

    @property
    def site_file(self) -> Path:
        """The one that `watch` adds to."""
        default = Entry((), [])
        keys, outputs = (self._top | self._sections["watch"]).get("output", default)
        named = (Path(each) for each in outputs if is_local_site_file(str(each)))
        trust.check_path(self.file, keys, path := next(named, self.file.folder / DEFAULT_FILE))
        return path

    def _merged(
        self, entries: Entries, given: Mapping[str, Any], targets: Sequence[str] = ()
    ) -> Given:
        if not self._is_command:
            entries = _without(entries, *_PRINTING)
        # A rule that is asked for by name runs, though the file switches it off.
        if given.get("only"):
            entries = _without(entries, "disable")
        return sections.with_entries(self.file, entries, given, targets)


def project_in(given: Given, *, is_command: bool) -> Project | None:
    """Take `config` out of the options, and read the file that it names. Raises OptionError."""
    file = named_project_file(given.pop("config", None))
    return Project(file, is_command=is_command) if file else None


def _only(entries: Entries, *names: str) -> Entries:
    return {name: entry for name, entry in entries.items() if name in names}


def _without(entries: Entries, *names: str) -> Entries:
    return {name: entry for name, entry in entries.items() if name not in names}


def _is_folder(targets: list[Any]) -> bool:
    return any(Path(name).is_dir() for name in targets)
