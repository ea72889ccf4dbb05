"""Whether search engines can find a page, and may list it."""

from collections.abc import Iterator

from meta_crawler.auditing.rules.registry import Fault, page_rule, site_rule
from meta_crawler.auditing.rules.shared_sql import PRIVATE_PATH
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.records.indexing import HIDING_DIRECTIVES, noindex_in
from meta_crawler.records.types import Record


@site_rule(
    "site-hidden",
    "error",
    "The whole site is hidden from search engines",
    "Remove the noindex or the Disallow. For a staging site, pass --disable site-hidden.",
    cost="hides",
    explains=("noindex",),
)
def site_hidden(thresholds: Thresholds) -> str:
    return "SELECT url, key, hidden_by AS value FROM read_pages WHERE hidden_by IS NOT NULL"


@page_rule(
    "noindex",
    "info",
    "Page is hidden from search engines",
    "Remove noindex from the robots tag or header if the page should be found.",
    urgent=True,
    cost="hides",
    # A copy with a query is hidden on purpose, and a sampled family is named with its count.
    needless_where="""key IN (
        SELECT key FROM urls WHERE ('?' IN key AND canonical_id <> id)
            OR family IN (SELECT family FROM urls WHERE error_code = 'sampled')
    )""",
)
def noindex(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    robots = record["source"]["html_meta"]["robots"]
    if not (directive := noindex_in(record)):
        return
    if directive not in robots:
        yield Fault("html_meta.robots", directive, "a script removes it, too late for Google")
    else:
        detail = None if directive in HIDING_DIRECTIVES else "the date has passed"
        yield Fault("html_meta.robots", ", ".join(robots), detail)


@page_rule(
    "hidden-from-bing",
    "info",
    "Page is hidden from Bing, but not from Google",
    "Remove noindex from the tag or header for Bingbot if Bing should list the page.",
    urgent=True,
)
def hidden_from_bing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    robots = record["source"]["html_meta"]["robots"]
    if any(each in robots for each in HIDING_DIRECTIVES) and not noindex_in(record):
        yield Fault("html_meta.robots", ", ".join(robots))


@page_rule(
    "scripts-change-indexing",
    "warning",
    "Scripts change the canonical URL or the robots tag",
    "Send the final tag in the HTML: Google may act on either, and most robots run no scripts.",
    reads="rendered.changed",
    any_page=True,
    cost="hides",
)
def scripts_change_indexing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    for change in record["rendered"].get("changed", ()) if record["rendered"] else ():
        sent, rendered = change["sent"] or "nothing", change["rendered"] or "nothing"
        yield Fault(f"html_meta.{change['tag']}", sent, f"scripts make it {rendered}")


@site_rule(
    "robots-blocked",
    "warning",
    "robots.txt forbids the URL to Googlebot",
    "Allow it if it should be found, or pages need it. To keep it out of results, use noindex.",
    needs="site file",
    urgent=True,
    of_answer=True,
    cost="hides",
    when_milder=(
        "robots.txt forbids URLs with a query",
        "That is right for filters and sorting. Allow any that lead to pages of their own.",
    ),
)
def robots_blocked(thresholds: Thresholds) -> str:
    # To forbid a login or a cart is what robots.txt is for, and to forbid a query mostly is.
    return f"""
        SELECT url, key, robots_rule AS value,
            if(is_wanted OR '?' NOT IN key, NULL, 'info') AS severity
        FROM (
            SELECT *, in_sitemap OR depth IS NOT DISTINCT FROM 0 OR id IN (
                SELECT target_id FROM link_forms
                WHERE role = 'asset' AND element <> 'iframe' AND target_id IS NOT NULL
            ) AS is_wanted
            FROM urls WHERE internal AND disallowed
        )
        WHERE (inlinks > 0 OR in_sitemap OR depth = 0)
            AND (is_wanted OR NOT regexp_matches(key, '{PRIVATE_PATH}'))
            AND robots_rule NOT IN (SELECT hidden_by FROM read_pages WHERE hidden_by IS NOT NULL)
    """


@site_rule(
    "page-lost",
    "warning",
    "Page was indexable in the baseline, and is hidden or gone",
    "Restore the page or redirect it. If it is meant to go, write a new baseline.",
    needs="--baseline",
    of_answer=True,
    cost="hides",
    explains=("noindex", "robots-blocked"),
)
def page_lost(thresholds: Thresholds) -> str:
    # A URL that was never met is gone only if the crawl saw all that there is. A page is not lost
    # by a redirect that works, nor by being hidden together with its site.
    return r"""
        WITH now AS (
            SELECT key, min(if(this.kind = 'redirect', 'redirects, and then fails', this.reason))
                AS reason, bool_and(coalesce(
                    this.broken OR (
                        this.kind <> 'redirect' AND NOT coalesce(read.indexable OR is_alias, last.indexable)
                    ), false
                )) AS is_lost
            FROM urls this LEFT JOIN (SELECT id, indexable FROM urls) last ON last.id = this.final_id
            LEFT JOIN (SELECT id, indexable, is_alias FROM read_pages) read ON read.id = last.id
            WHERE this.kind <> 'unchecked' OR this.final_id = this.id GROUP BY key
        )
        SELECT url, key, coalesce(reason, 'no link or sitemap leads to it') AS value
        FROM once_indexable LEFT JOIN now USING (key)
        WHERE coalesce(
            is_lost,
            (SELECT bool_and(has_links AND coalesce(len(cut_by), 0) = 0) FROM crawls)
            AND regexp_replace(key, '(/index\.html?|\.html?|/)$', '') NOT IN (
                SELECT regexp_replace(key, '(/index\.html?|\.html?|/)$', '') FROM read_pages
            )
        )
    """  # noqa: E501


@site_rule(
    "page-orphan",
    "info",
    "Neither the site's links nor a sitemap lead to the page",
    "Link to the page, or leave it out of the build.",
)
def page_orphan(thresholds: Thresholds) -> str:
    return "SELECT url, key FROM read_pages WHERE indexable AND found_by = 'folder'"


@site_rule(
    "page-deep",
    "info",
    "Page is many clicks deep",
    "Link to it from a page nearer the start, so that it is within {depth_max} clicks.",
    needs="site file",
    cost="custom",
    of_reach=True,
)
def page_deep(thresholds: Thresholds) -> str:
    return f"""
        SELECT url, key, depth || ' clicks' AS value FROM read_pages
        WHERE indexable AND NOT is_later_page AND depth > {thresholds.depth_max}
    """
