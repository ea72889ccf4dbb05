"""Pages and assets that are too large, and assets that are loaded insecurely."""

from meta_crawler.auditing.rules.links import of_links
from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.thresholds import Thresholds

_MB = 1024 * 1024
# Uncompressed. See https://developers.google.com/search/docs/crawling-indexing/googlebot.
_MOST_GOOGLEBOT_READS = 2 * _MB
# Browsers trust their own machine over http too.
_LOOPBACK = r"^http://(127\.[\d.]+|\[::1]|([^/]*\.)?localhost)[:/]"
# Over http, they block these, and ask for the rest, which are images and media, over https instead.
_IS_BLOCKED = """(
    element IN ('script', 'iframe', 'frame', 'object', 'embed', 'track')
    OR (element = 'link' AND 'icon' NOT IN rel)
    OR regexp_matches(target.url, '[.](css|woff2?|[ot]tf)([?]|$)')
)"""


def _in_mb(size: str) -> str:
    return f"format('{{:.1f}} MB', {size} / {_MB})"


@site_rule(
    "page-too-large",
    "error",
    "Page has more HTML than Googlebot reads",
    "Keep it under 2 MB: move inline scripts, styles and images to files, or split the page.",
    cost="hides",
    needs="site file",
)
def page_too_large(thresholds: Thresholds) -> str:
    return f"""
        SELECT page.url, page.key, {_in_mb("bytes")} AS value,
            format('the last {{:.0f}}% is not indexed', ceil(100 - 100 * {_MOST_GOOGLEBOT_READS} / bytes))
                AS detail
        FROM read_pages page JOIN urls USING (id)
        WHERE page.indexable AND bytes > {_MOST_GOOGLEBOT_READS}
        UNION ALL
        SELECT url, key, error, NULL FROM pages WHERE error_code = 'too_large' AND 'MiB' IN error
    """  # noqa: E501


@site_rule(
    "asset-heavy",
    "warning",
    "Heavy image, font, script or style sheet",
    "Bring an image under {asset_max_mb} MB by resizing or compressing it; split a script.",
    needs="site file",
    of_link=True,
)
def asset_heavy(thresholds: Thresholds) -> str:
    # Text is mostly sent compressed. Media is streamed, and a framed document is large by nature.
    is_text = "regexp_matches(last.content_type, 'script|css|json|svg')"
    return of_links(
        f"""role = 'asset' AND last.kind = 'file'
            AND element NOT IN ('iframe', 'object', 'embed')
            AND NOT regexp_matches(coalesce(last.content_type, ''), '^(video|audio)/')
            AND (element NOT IN ('video', 'audio', 'source') OR last.content_type LIKE 'image/%')
            AND last.bytes > {thresholds.asset_max_mb * _MB} * if({is_text}, 2, 1)""",
        _in_mb("last.bytes"),
    )


@site_rule(
    "mixed-content",
    "error",
    "An https page loads something over http",
    "Load it over https: browsers block an http script, style sheet or frame.",
    when_milder=(
        "An https page loads an image or media over http",
        "Load it over https: browsers try that first, and show nothing if it fails.",
    ),
    cost="breaks",
    needs="site file",
    of_link=True,
)
def mixed_content(thresholds: Thresholds) -> str:
    ends_at = "if(starts_with(target.url, 'http:'), target.url, last.url)"
    links = of_links(
        f"""(role = 'asset' OR element = 'frame') AND starts_with({ends_at}, 'http:')
            AND NOT regexp_matches({ends_at}, '{_LOOPBACK}')
            AND EXISTS (FROM read_pages WHERE starts_with(url, 'https:'))""",
        f"nullif('redirects to ' || {ends_at}, 'redirects to ' || target.url)",
        f"if({_IS_BLOCKED}, NULL, 'warning')",
    )
    return f"""
        FROM ({links}) SEMI JOIN (
            SELECT url FROM pages WHERE starts_with(url, 'https:') AND upgrades_requests IS NOT TRUE
        ) USING (url)
    """
