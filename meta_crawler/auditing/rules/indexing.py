"""Whether search engines can find a page, and may list it."""

from collections.abc import Iterator

from meta_crawler.auditing.rules.registry import Fault, page_rule, site_rule
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.records.indexing import HIDING_DIRECTIVES, noindex_in
from meta_crawler.records.types import Record

# Not all, since a build often has a stray file that no template made.
_SHARE_OF_A_HIDDEN_SITE = 0.9


@site_rule(
    "site-hidden",
    "error",
    "The whole site is hidden from search engines",
    "Remove the noindex or the Disallow. For a staging site, pass --disable site-hidden.",
    needs="site file",
)
def site_hidden(thresholds: Thresholds) -> str:
    # A list of pages that are hidden on purpose is no site, unless the home page is among them.
    return f"""
        SELECT url, key, cause AS value FROM (
            SELECT page.url, page.key, site, found_by, page.depth,
                coalesce(robots_rule, if(noindex, 'noindex', NULL)) AS cause
            FROM read_pages page JOIN urls USING (id)
        )
        WINDOW whole AS (PARTITION BY site)
        QUALIFY cause IS NOT NULL
            AND count(cause) OVER whole >= {_SHARE_OF_A_HIDDEN_SITE} * count(*) OVER whole
            AND bool_or(depth = 0 AND cause IS NOT NULL) OVER whole
            AND bool_or(found_by <> 'start' OR regexp_matches(key, '^[^/]*/?$')) OVER whole
    """


@page_rule(
    "noindex",
    "info",
    "Page is hidden from search engines",
    "Remove noindex from the robots tag or header if the page should be found.",
    urgent=True,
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
)
def robots_blocked(thresholds: Thresholds) -> str:
    return """
        SELECT url, key, robots_rule AS value FROM urls
        WHERE internal AND disallowed AND (inlinks > 0 OR in_sitemap OR depth = 0)
    """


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
)
def page_deep(thresholds: Thresholds) -> str:
    return f"""
        SELECT url, key, depth || ' clicks' AS value FROM read_pages
        WHERE indexable AND depth > {thresholds.depth_max}
    """
