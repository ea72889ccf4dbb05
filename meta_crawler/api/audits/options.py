"""What an audit takes besides a crawl's options. Keywords and flags come from this table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict, get_args

from meta_crawler.auditing.output.files import check_target
from meta_crawler.auditing.output.formats import FILE_SUFFIXES, PRINTED_FORMATS
from meta_crawler.auditing.project_rules import ProjectRules
from meta_crawler.auditing.rule_set import RuleSet, rule_set_of
from meta_crawler.auditing.rules import SEVERITIES, Severity, Thresholds
from meta_crawler.errors import OptionError
from meta_crawler.net.hosts.table import HostName
from meta_crawler.options import parsers
from meta_crawler.options.parsers import file_named
from meta_crawler.options.table import CrawlKeywords

FileName = str | PathLike[str]


def option(read: Callable[[object], Any], default: Any, meaning: str, **flag: Any) -> Any:
    """A row of a table of options. `flag` has argparse's `metavar` or `choices`."""
    return field(default=default, metadata={"read": read, "meaning": meaning, "flag": flag})


def file_option(meaning: str) -> Any:
    return option(file_named, None, meaning, metavar="PATH")


def choice_option(choices: Sequence[str], meaning: str) -> Any:
    return option(parsers.one_of(*choices), None, meaning, choices=choices)


def _rules_option(meaning: str) -> Any:
    return option(parsers.words, (), meaning, metavar="RULES")


@dataclass(frozen=True)
class CommonOptions(Thresholds):
    """The options of every command that runs the rules."""

    html: Path | None = file_option("also write a report to PATH")
    json: bool = option(parsers.flag, False, "print JSON, for programs")
    all: bool = option(parsers.flag, False, "list every page of every finding")
    disable: tuple[str, ...] = _rules_option("rules to switch off, such as noindex or 'og-*'")
    only: tuple[str, ...] = _rules_option("the only rules to run, such as 'link-*,asset-*'")

    def rule_set(self, project: ProjectRules | None = None) -> RuleSet:
        """Raises OptionError."""
        values = {each.name: getattr(self, each.name) for each in fields(Thresholds)}
        for name in ("title", "description"):
            if (least := values[f"{name}_min"]) > (most := values[f"{name}_max"]):
                raise OptionError(f"--{name}-min ({least}) is above --{name}-max ({most})")
        return rule_set_of(Thresholds(**values), self.disable, self.only, project)

    def files_to_write(self, inputs: Sequence[Path]) -> dict[str, Path]:
        """The path of each format that is asked for. Raises before one could be lost or do harm."""
        paths: dict[str, Path] = {}
        for name, suffixes in FILE_SUFFIXES.items():
            if path := getattr(self, name, None):
                check_target(path, f"--{name.replace('_', '-')}", suffixes, inputs)
                if path.resolve() in map(Path.resolve, paths.values()):
                    raise OptionError(f"{path} is named for two outputs")
                paths[name] = path
        return paths


@dataclass(frozen=True)
class AuditOptions(CommonOptions):
    format: str | None = choice_option(PRINTED_FORMATS, "what to print: by default, text")
    csv: Path | None = file_option("also write the findings as CSV")
    pages_csv: Path | None = file_option("also write a row for each URL as CSV")
    fail_on: Severity | None = choice_option(
        SEVERITIES, "exit with 1 on a finding this grave or graver"
    )
    baseline: Path | None = file_option("an earlier audit --json, whose findings do not count")
    host: HostName | None = choice_option(get_args(HostName), "serve a folder as this host does")
    redirect_map: Path | None = file_option("a table of old and new URLs to check")
    traffic: Path | None = file_option("a table of URLs and their clicks, such as Search Console's")

    @property
    def printed_format(self) -> str | None:
        """Raises OptionError."""
        if self.json and self.format not in (None, "json"):
            raise OptionError(f"--json and --format {self.format} cannot be used together")
        return "json" if self.json else self.format


AUDIT_OPTIONS = {each.name: each for each in fields(AuditOptions)}


class CommonKeywords(TypedDict, total=False):
    """`CommonOptions`, as a type checker sees them."""

    html: FileName | None
    json: bool
    all: bool
    disable: str | Iterable[str]
    only: str | Iterable[str]
    title_min: int
    title_max: int
    description_min: int
    description_max: int
    image_min_pixels: int
    image_max_pixels: int
    image_max_mb: float
    image_ratio_percent: float
    asset_max_mb: float
    words_min: int
    inlinks_min: int
    redirects_max: int
    depth_max: int


class AuditKeywords(CommonKeywords, CrawlKeywords, total=False):
    """`AuditOptions` and a crawl's, as a type checker sees them."""

    format: Literal["text", "json", "github", "sarif", "junit"] | None
    csv: FileName | None
    pages_csv: FileName | None
    fail_on: Severity | None
    baseline: FileName | None
    host: HostName | None
    redirect_map: FileName | None
    traffic: FileName | None

    url: str | None
    output: FileName | Iterable[FileName]
    overwrite_output: FileName | Iterable[FileName]
    settings: Mapping[str, Any] | None
    quiet: bool
