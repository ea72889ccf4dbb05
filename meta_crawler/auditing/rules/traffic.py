"""URLs that visitors come to, and that the site lets down. See auditing/traffic.py."""

from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.shared_sql import LAST_ERROR, counted
from meta_crawler.auditing.rules.thresholds import Thresholds


@site_rule(
    "traffic-broken",
    "error",
    "URL with traffic is broken",
    "Restore the page, or redirect the URL to the page that has taken its place.",
    needs="--traffic",
    of_answer=True,
    cost="hides",
    explains=("broken-page", "page-lost"),
)
def traffic_broken(thresholds: Thresholds) -> str:
    return f"""
        SELECT this.url, this.key, in_words AS value, {LAST_ERROR} AS detail
        FROM traffic JOIN urls this USING (id) LEFT JOIN urls last ON last.id = this.final_id
        WHERE this.broken
    """


@site_rule(
    "traffic-hidden",
    "warning",
    "Page with traffic is hidden from search engines",
    "Make it indexable again, unless it is meant to leave the search results.",
    needs="--traffic",
    of_answer=True,
    cost="hides",
    explains=("noindex", "robots-blocked", "page-lost"),
)
def traffic_hidden(thresholds: Thresholds) -> str:
    # A URL that differs from its canonical only in its query or a slash is that page. One that is
    # hidden together with its site is told of with the site.
    return """
        SELECT this.url, this.key, in_words AS value,
            if(this.reason = 'canonical elsewhere', 'its canonical is ' || named.url, this.reason)
                AS detail
        FROM traffic JOIN urls this USING (id) LEFT JOIN urls named ON named.id = this.canonical_id
        WHERE this.id NOT IN (SELECT id FROM read_pages WHERE indexable OR is_alias) AND (
            this.reason IN ('noindex', 'blocked by robots.txt')
            OR this.reason = 'canonical elsewhere'
            AND regexp_replace(this.key, '/?(index[.]html?)?([?].*)?$', '')
                <> regexp_replace(named.key, '/?(index[.]html?)?([?].*)?$', '')
        )
    """


@site_rule(
    "page-weakly-linked",
    "warning",
    "Page with traffic has few links to it, or none",
    "Link to it from at least {inlinks_min} related pages, so that it keeps its place.",
    needs="--traffic",
    explains=("sitemap-only", "page-orphan", "page-deep"),
)
def page_weakly_linked(thresholds: Thresholds) -> str:
    # Only a crawl that saw the whole site has counted the links. A small site has few to give.
    return f"""
        SELECT traffic.url, traffic.key, in_words AS value, CASE
            WHEN this.id IS NULL THEN 'no link or sitemap leads to it'
            WHEN this.followed_inlinks = 0 THEN 'no followed link leads to it'
            ELSE 'linked from ' || {counted("this.followed_inlinks", "page")}
        END AS detail
        FROM traffic LEFT JOIN urls this USING (id) LEFT JOIN read_pages page USING (id)
        WHERE (this.id IS NULL OR coalesce(page.indexable, this.indexable))
            AND this.depth IS DISTINCT FROM 0
            AND coalesce(this.followed_inlinks, 0) < least(
                {thresholds.inlinks_min}, (SELECT greatest(1, count(*) // 2) FROM read_pages)
            )
            AND (SELECT bool_or(has_links) AND coalesce(max(len(cut_by)), 0) = 0 FROM crawls)
    """
