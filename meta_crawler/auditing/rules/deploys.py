"""URLs that were written or built for another place than the one where the site is served."""

import re
from collections.abc import Iterator
from dataclasses import replace

from meta_crawler.auditing.rules.links import of_links
from meta_crawler.auditing.rules.registry import RULES, Fault, site_rule
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.patterns import pattern
from meta_crawler.records.images import social_images
from meta_crawler.records.types import Record

_LOCAL = r"^https?://(127\.[\d.]+|0\.0\.0\.0|\[::1]|([^/]*\.)?localhost)[:/]"
_LOCAL_URL = pattern(_LOCAL)
# A site on a private network, or on a name that is kept for tests, may well link to localhost.
_PRIVATE = (
    r"^https?://((10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+|[^./]+"
    r"|[^/]+\.(test|local|internal))[:/]"
)


def _named_anywhere(condition: str, severity: str = "NULL", detail: str = "NULL") -> str:
    """Findings for the links, canonicals, versions, redirects and sitemaps that name a `target`."""
    return f"""
        {of_links(condition, detail, severity, with_files=True)}
        UNION ALL BY NAME
        SELECT DISTINCT source.url, coalesce(source.key, source.url) AS key, target.url AS value,
            target.url AS subject, concat_ws('; ', place, {detail}) AS detail
        FROM (FROM urls target WHERE {condition}) target JOIN (
            SELECT url, key, url_id, place FROM (
                SELECT page_id, url_id, 'its canonical' AS place FROM canonicals
                UNION ALL SELECT page_id, url_id, 'an hreflang' FROM alternates
                UNION ALL SELECT id, target_id, 'a redirect' FROM urls WHERE internal
            ) JOIN urls ON id = page_id
            UNION ALL
            SELECT sitemap, NULL, arg_min(url_id, url), 'in a sitemap'
            FROM sitemap_entries JOIN (FROM urls target WHERE {condition}) ON id = url_id
            GROUP BY sitemap
        ) source ON url_id = target.id
    """


@site_rule(
    "link-local",
    "error",
    "A public site names localhost",
    "Build the site with its public address as the base URL.",
    when_milder=(
        "Link to localhost",
        "Link to the public address, unless readers are meant to run it themselves.",
    ),
    needs="site file",
    of_link=True,
    any_page=True,
    cost="breaks",
    explains=("sitemap-broken",),
)
def link_local(thresholds: Thresholds) -> str:
    return _named_anywhere(
        f"""NOT target.internal AND regexp_matches(target.url, '{_LOCAL}')
            AND NOT regexp_matches(target.start_url, '{_LOCAL}|{_PRIVATE}')""",
        "if(role = 'anchor', 'warning', NULL)",
    )


def _local_social_images(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    local = list(filter(_LOCAL_URL.match, social_images(record)))
    if local and not re.match(f"{_LOCAL}|{_PRIVATE}|(?!http)", record["url"] or ""):
        yield from (Fault(None, url, "a social image", url) for url in local)


RULES["link-local"] = replace(RULES["link-local"], check=_local_social_images)


@site_rule(
    "link-outside-base",
    "error",
    "URL has lost the site's base path",
    "Build the site with its base path, or make the link relative.",
    needs="site file",
    of_link=True,
    cost="breaks",
)
def link_outside_base(thresholds: Thresholds) -> str:
    return _named_anywhere("target.error_code = 'outside_base'", detail="target.error")


@site_rule(
    "link-malformed",
    "warning",
    "Link is mistyped or empty",
    "Correct the URL, or remove the link.",
    needs="site file",
    of_link=True,
)
def link_malformed(thresholds: Thresholds) -> str:
    # Templates write an empty href for the current page, as in breadcrumbs.
    return f"""
        {of_links("target.error_code = 'mistyped'", "target.error")}
        UNION ALL BY NAME
        SELECT url, key, '(empty href)' AS value, '(empty href)' AS subject,
            'it leads to the page itself' AS detail, min(text) AS text, min(href) AS href
        FROM content_links JOIN (FROM link_forms WHERE trim(href) = '') form ON form.id = form_id
        JOIN read_pages page ON page.id = source_id GROUP BY url, key
    """
