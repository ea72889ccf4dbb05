"""Audit a site, a build folder, saved pages or a crawl's files."""

import gc
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from meta_crawler.api.audits.options import AUDIT_OPTIONS, AuditKeywords, AuditOptions, FileName
from meta_crawler.api.audits.project import project_in
from meta_crawler.api.audits.result import AuditResult
from meta_crawler.api.audits.saved_pages import crawl_files, files_of, is_html_file
from meta_crawler.api.audits.site_crawl import SiteCrawl
from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.baseline import read_baseline
from meta_crawler.auditing.damage import naming_damage
from meta_crawler.auditing.page_checks import PageChecker
from meta_crawler.auditing.places import add_places
from meta_crawler.auditing.redirect_map import outcomes, read_redirect_map
from meta_crawler.auditing.timeline import Timeline
from meta_crawler.auditing.traffic import Traffic
from meta_crawler.errors import OptionError
from meta_crawler.net.static_host import StaticHost
from meta_crawler.net.urls import resolve
from meta_crawler.options.table import OPTIONS, read_values
from meta_crawler.records.site_file.history import open_history
from meta_crawler.spreadsheets.traffic import read_traffic

_ORIGINS = """
    SELECT regexp_extract(url, '^https?://[^/]+') AS origin FROM pages WHERE error IS NULL
    GROUP BY origin ORDER BY count(*) DESC, origin
"""
_OF_THE_CRAWL = ("output", "overwrite_output", "settings", "quiet")


def audit(
    target: FileName | Iterable[FileName] = (), **options: Unpack[AuditKeywords]
) -> AuditResult:
    """What is wrong with a site. Use the result in a `with` block, or `close()` it.

    `target` is a URL, a build folder (with `url`), a saved page, a crawl's file, or a list. The
    keywords are the flags of `meta-crawler audit`. A crawl runs in a child process. Raises
    OptionError, CrawlFileError, or the error of a crawl that failed.
    """
    targets = [target] if isinstance(target, str | os.PathLike) else target
    return run_audit([os.fspath(each) for each in targets], {"quiet": True, **options})


def run_audit(
    targets: list[str], given: Mapping[str, Any], *, owns_process: bool = False
) -> AuditResult:
    """`audit`. A command that `owns_process` prints, may crawl in it, and tunes its collector."""
    given = {name: _listed(value) for name, value in given.items()}
    if project := project_in(given, is_command=owns_process):
        targets, given = project.for_audit(targets, given)
    of_crawl = {name: given[name] for name in _OF_THE_CRAWL if name in given}
    rest = {name: value for name, value in given.items() if name not in of_crawl}
    values = read_values(rest, AUDIT_OPTIONS | OPTIONS, AUDIT_OPTIONS | OPTIONS)
    options = AuditOptions(**{name: values[name] for name in values if name in AUDIT_OPTIONS})
    rule_set = options.rule_set(project.rules if project else None)
    printed = options.printed_format or ("text" if owns_process else None)
    crawl_options = {
        name: value
        for name, value in rest.items()
        if name not in AUDIT_OPTIONS and value is not None
    }
    if not targets and crawl_options.get("url") and not options.redirect_map:
        targets = _as_targets(crawl_options.pop("url"))
    crawl = SiteCrawl(targets, crawl_options, host=options.host, **of_crawl)
    if not (targets or crawl.is_wanted or options.redirect_map):
        raise OptionError("name the site, the folder or the crawl to audit")
    named = [
        *targets,
        options.baseline,
        options.redirect_map,
        options.traffic,
        values.get("url_file"),
    ]
    inputs = [Path(name) for name in named if name and "://" not in str(name)]
    files = options.files_to_write(inputs)
    baseline = read_baseline(options.baseline) if options.baseline else None
    moves = read_redirect_map(options.redirect_map, crawl.site) if options.redirect_map else []
    clicks = read_traffic(options.traffic) if options.traffic else None

    with ExitStack() as stack:
        if crawl.is_wanted:
            # A caller may yet ask for the report, which shows whole records.
            whole_records = "html" in files or not owns_process
            whole_records |= any(check.reads_records for check in rule_set.checks)
            known = baseline.indexable_on(crawl.site) if baseline and crawl.site else []
            if clicks and crawl.site:
                known = [*known, *Traffic(clicks, [crawl.site]).urls()]
            paths = [stack.enter_context(crawl.run(whole_records, known, here=owns_process))]
        else:
            select = project.selectors if project else {}
            paths = stack.enter_context(crawl_files(targets, crawl.url, select))
        if moves:
            moved = stack.enter_context(crawl.follow([move.typed for move in moves]))
            if not paths:
                of_map = [rule for rule in rule_set.rules if rule.needs == "--redirect-map"]
                paths, rule_set = [moved], replace(rule_set, rules=of_map)
        if owns_process:
            stack.enter_context(without_cycle_collection())
        history = stack.enter_context(open_history(paths, inspect=PageChecker(rule_set).findings))
        stack.enter_context(naming_damage(history))
        runs = history.runs
        if moves and paths == [moved]:
            # A crawl in which no URL answered has failed, but here that is the finding.
            runs = [run._replace(finished=True) for run in runs]
        timeline = Timeline(runs, " and ".join(map(str, paths)))
        snapshot = timeline.latest_to_audit()
        audited = Audit(history, "new", snapshot, rule_set)
        if moves:
            audited.add_moves(outcomes(moves, moved))
        if baseline:
            baseline = baseline.on_site(url for (url,) in audited.rows(_ORIGINS))
            baseline.add_to(audited)
        traffic = clicks and Traffic(clicks, [url for (url,) in audited.rows(_ORIGINS) if url])
        if traffic:
            traffic.add_to(audited)
        audited.check().drop_repeats()
        audited.drop_ignored()
        file_at = partial(_file_in, crawl.host) if crawl.host else files_of(targets, crawl.url)
        shows_only_causes = owns_process and printed == "text" and not (files or options.all)
        if file_at and not shows_only_causes:
            add_places(audited, file_at)
        assessment = Assessment(
            audited,
            baseline,
            traffic=traffic,
            fail_on=options.fail_on,
            lists_everything=options.all,
            of_saved_pages=bool(targets) and all(map(is_html_file, targets)),
            crawled_now=crawl.is_wanted,
            checked_images=bool(values.get("check_images") or crawl.host),
            note_on_unfinished=timeline.note_on_unfinished(snapshot),
            file_at=file_at if shows_only_causes else None,
            pictures=crawl.pictures(next(iter(snapshot.starts))),
        )
        result = AuditResult(stack.pop_all(), assessment, inputs, options)

    with ExitStack() as on_failure:
        on_failure.enter_context(result)
        for name, path in files.items():
            result.write(name, path)
        if printed:
            result.write(printed, sys.stdout)
        on_failure.pop_all()
    return result


def _file_in(host: StaticHost, url: str) -> Path | None:
    return host.file_at(url) if resolve(url) == url else None


def _listed(value: Any) -> Any:
    """A generator can be read only once."""
    return list(value) if isinstance(value, Iterator) else value


def _as_targets(url: str | Iterable[str]) -> list[str]:
    return [url] if isinstance(url, str) else list(url)


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """Records hold no cycles, and looking for some among millions of objects is slow."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
