"""The tools. Each one's docstring is what the agent reads of it."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import orjson

import meta_crawler
from meta_crawler.agents.answers import answer
from meta_crawler.agents.project import reading_project
from meta_crawler.api.audits.project import Project
from meta_crawler.api.audits.result import AuditResult
from meta_crawler.api.audits.saved_pages import is_html_file
from meta_crawler.api.audits.site_crawl import is_url
from meta_crawler.auditing.rule_set import rules_named
from meta_crawler.auditing.rules import RULES
from meta_crawler.errors import OptionError
from meta_crawler.net.hosts.table import HostName
from meta_crawler.net.urls import resolve

_ROWS_AT_ONCE = 500


class Tools:
    """They read files only under `root`, and keep their crawls in `scratch`.

    `config` gives the project file anew for each audit, since the agent may edit it.
    """

    def __init__(self, root: Path, scratch: Path, config: Callable[[], object]) -> None:
        self._root, self._scratch, self._config = root.resolve(), scratch, config
        self._project: Project | None = None
        self._asked: tuple[str, dict[str, Any]] = "", {}
        self._open = ExitStack()
        self._result: AuditResult | None = None
        # What each audit was of, and its crawl's file.
        self._audits: list[tuple[str, Path]] = []

    def close(self) -> None:
        self._open.close()

    def audit(
        self,
        target: str = "",
        url: str | None = None,
        host: HostName | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> str:
        """Audit a site for SEO faults and broken links, and list their causes, gravest first.

        `target` is a URL, a build folder or a site file. A folder needs the `url` at which it will
        be served, and may name its `host`. `limit` is the most pages to read. Without a `target`,
        this audits the latest one again, or at first that of the project's meta-crawler.toml. With
        an `offset`, it only gives more of the latest audit's causes.
        """
        if not (offset and self._result):
            options = {"url": url, "host": host, "limit": limit}
            given = {name: value for name, value in options.items() if value is not None}
            asked = (target, given) if target else (self._asked[0], self._asked[1] | given)
            self._run_audit(*asked)
            self._asked = asked
        result = self._latest()
        facts = {"pages": result.pages, "totals": result.totals, "warnings": result.warnings}
        more = "`findings` lists a cause's findings, by its id."
        return answer(facts, "causes", result.causes, offset, more)

    def _run_audit(self, target: str, options: dict[str, Any]) -> None:
        given = dict(options)
        if project := reading_project(self._config()):
            target = target or next(iter(project.for_audit([], given)[0]), "")
            given["config"] = project.file
        path = (self._root / target).resolve() if target and not is_url(target) else None
        if path and not path.is_relative_to(self._root):
            raise OptionError(f"{target} is outside the folder that the server was started in")
        if not (file := path if path and not path.is_dir() else None):
            file = given["overwrite_output"] = self._scratch / f"{len(self._audits)}.duckdb"
        result = meta_crawler.audit(path.relative_to(self._root) if path else target or (), **given)
        self._open.close()
        self._result = self._open.enter_context(result)
        self._project = project
        self._audits.append((str(path or target), file))

    def findings(self, cause: str | None = None, rule: str | None = None, offset: int = 0) -> str:
        """List the latest audit's findings for one `cause` (its id) or one `rule`.

        In a build folder, each has the `file` and `line` to fix.
        """
        result = self._latest()
        if cause and cause not in {each["id"] for each in result.causes}:
            raise OptionError(f"the latest audit has no cause with the id {cause!r}")
        found = result.findings_of(cause) if cause else result.findings
        if rule:
            checks = self._project.rules.checks if self._project else ()
            known = [*RULES, *(each.rule.id for each in checks), *(it["rule"] for it in found)]
            try:
                named = rules_named([rule], set(known))
            except ValueError as error:
                raise OptionError(str(error)) from None
            found = [each for each in found if each["rule"] in named]
        facts = {"total": len(found), "fixes": {each["rule"]: each["fix"] for each in found}}
        return answer(facts, "findings", _brief(found), offset)

    def page(self, url: str, offset: int = 0) -> str:
        """Give one URL of the latest audit: its verdict, its values, its findings and its links."""
        first = self._rows("SELECT url FROM urls ORDER BY depth, url LIMIT 1")
        address = (resolve(url, first[0]["url"]) or url).partition("#")[0]
        alike = "FROM urls WHERE rtrim(url, '/') = rtrim($1, '/') ORDER BY url <> $1"
        if not (verdicts := self._rows(alike, address)):
            raise OptionError(f"the latest audit did not meet {address}")
        address = verdicts[0]["url"]
        records = self._rows("SELECT record FROM pages WHERE url = ?", address)
        sources = self._rows(
            "SELECT DISTINCT source FROM links WHERE target = ? ORDER BY 1", address
        )
        facts = {
            "verdict": verdicts[0],
            "values": records[0]["record"]["result"] if records else None,
            "findings": self._rows(
                "SELECT rule, value, detail, file, line FROM findings WHERE url = ?", address
            ),
            "linked_from": [row["source"] for row in sources],
        }
        links = """SELECT target, text, rel, element, in_content, status
            FROM links JOIN urls ON url = target WHERE source = ? ORDER BY ALL"""
        more = "`query` gives the whole record, and any list that is cut."
        return answer(facts, "links", self._rows(links, address), offset, more)

    def query(self, sql: str, offset: int = 0) -> str:
        """Run one read-only SELECT (DuckDB's SQL) on the latest audit. The views are:

        urls(url, kind, status, indexable, reason, inlinks, depth, in_sitemap, internal, broken,
            error, content_type, bytes, error_code, family, score, content_inlinks)
        pages(url, status, title, description, h1, words, record, own_words)
        links(source, target, fragment, text, rel, element, href, in_content)
        redirects(url, status, target, refresh)
        findings(url, rule, field, value, detail, subject, text, href, file, line)

        `record` is JSON, as in record->>'$.result.image'. Long texts are cut.
        """
        most = max(offset, 0) + _ROWS_AT_ONCE
        rows = self._rows(f"FROM ({sql.strip().rstrip(';')}\n) LIMIT {most}")
        return answer({}, "rows", rows, offset)

    def diff(self, offset: int = 0) -> str:
        """Say what changed between the latest audit and the one before it, to check a fix."""
        self._latest()
        *earlier, (target, new) = self._audits
        if not earlier:
            raise OptionError("there has been only one audit: call `audit` again after the change")
        old = dict(earlier).get(target, earlier[-1][1])
        if is_html_file(str(old)) or is_html_file(str(new)):
            raise OptionError("a saved page cannot be compared: audit its folder")
        config: Any = self._project and self._project.file
        with meta_crawler.diff(old, None if old == new else new, config=config) as changes:
            lists = {"new": changes.new_findings, "fixed": changes.fixed_findings}
            facts = {name: Counter(it["rule"] for it in found) for name, found in lists.items()}
            news = (cause for cause in changes.causes if not cause["id"].startswith("fixed-"))
            items = [{"change": "cause", **cause} for cause in news]
        items += [{"change": name, **it} for name, found in lists.items() for it in _brief(found)]
        return answer(facts, "changes", items, offset)

    def preview(self, url: str) -> str:
        """Read one link, and give its title, summary, image and other metadata."""
        record = meta_crawler.preview(url, public_only=False)
        names = ("url", "status", "error", "content_type", "result", "origin")
        facts = {name: value for name, value in record.items() if name in names}
        return answer(facts, "notes", record["notes"], 0)

    def _latest(self) -> AuditResult:
        if not self._result:
            raise OptionError("call `audit` with a target first")
        return self._result

    def _rows(self, select: str, *parameters: str) -> list[dict[str, Any]]:
        rows = self._latest().sql(f"SELECT to_json(found) FROM ({select}) found", parameters)
        return [orjson.loads(row) for (row,) in rows]


def _brief(findings: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{key: it[key] for key in it if key not in ("id", "fix", "message")} for it in findings]
