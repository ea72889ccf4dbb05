"""URLs that answer with an error, or with an error page."""

from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.shared_sql import LED_FROM, TURNED_AWAY
from meta_crawler.auditing.rules.thresholds import Thresholds

# The page may be fine: it is too large, or the crawler was turned away.
_MAY_BE_FINE = f"(coalesce(status BETWEEN 200 AND 299, false) OR {TURNED_AWAY})"
_FAILED = f"""(
    SELECT page.url, page.key, page.status, page.error AS value, {LED_FROM} AS detail
    FROM pages page JOIN urls USING (id)
    WHERE page.error IS NOT NULL AND kind = 'failed'
        AND page.error_code IS DISTINCT FROM 'rendering'
    UNION ALL
    SELECT url, key, status, error, 'nothing else is known from this crawl of it' FROM failures
)"""

_NOT_FOUND = (
    r"((sorry|oops)\W+)?((the|this|that) )?((page|file|product|item|article|content|post) )?"
    r"(was )?(not found|(could ?n.t|could not|cannot|can.t) be found|does( not|n.t) exist)"
    r"|nothing (was )?found|(seite )?nicht gefunden|page (introuvable|non trouvée)"
    r"|página (no|não) encontrada|pagina (non trovata|niet gevonden)|nie znaleziono strony"
    r"|страница не найдена|ページが見つかりません(でした)?|页面不存在|页面未找到|找不到页面"
)
# The whole of a heading, or of a title's first or last part: not a text about such errors.
_ERROR_HEADING = (
    rf"(?i)(^|[|·–—:] |- )((error )?404( error)?\W*({_NOT_FOUND})?|({_NOT_FOUND})(\W*404\)?)?)"
    r"[.!]*($| [|·–—-] )"
)
_MOST_WORDS_OF_AN_ERROR_PAGE = 100
# A static host answers 200 for it by name. To redirect missing pages there is still a fault.
_IS_THE_HOSTS_ERROR_PAGE = (
    "ends_with(url, '/404.html') AND id NOT IN (SELECT target_id FROM redirects)"
)


@site_rule(
    "broken-page",
    "error",
    "Broken page",
    "Restore the page, redirect it, or correct the link that leads to it.",
    of_answer=True,
    cost="breaks",
    explains=("sitemap-not-indexable",),
    gives_way_to="link-broken",
)
def broken_page(thresholds: Thresholds) -> str:
    return f"SELECT * EXCLUDE (status) FROM {_FAILED} WHERE NOT {_MAY_BE_FINE}"


@site_rule(
    "unreadable-page",
    "warning",
    "Page is protected or could not be read",
    "If the page is meant for everyone, let crawlers read it.",
    of_answer=True,
    cost="breaks",
)
def unreadable_page(thresholds: Thresholds) -> str:
    return f"SELECT * EXCLUDE (status) FROM {_FAILED} WHERE {_MAY_BE_FINE}"


@site_rule(
    "render-failed",
    "warning",
    "Page could not be rendered",
    "Open it in a browser and look for a script that fails or hangs: Google may see nothing there.",
    of_answer=True,
    cost="hides",
)
def render_failed(thresholds: Thresholds) -> str:
    return "SELECT url, key, error AS value FROM pages WHERE error_code = 'rendering'"


@site_rule(
    "soft-404",
    "error",
    "Error page that answers as if all were well",
    "Answer 404 or 410 where there is no page, and remove the links to it.",
    needs="site file",
    cost="breaks",
    explains=("*-duplicate", "content-*", "title-*", "sitemap-omits"),
)
def soft_404(thresholds: Thresholds) -> str:
    return rf"""
        SELECT url, key, if(regexp_matches(title, '{_ERROR_HEADING}'), title, h1) AS value,
            'HTTP ' || status AS detail
        FROM read_pages
        WHERE indexable AND words <= {_MOST_WORDS_OF_AN_ERROR_PAGE}
            AND NOT ({_IS_THE_HOSTS_ERROR_PAGE})
            AND (regexp_matches(title, '{_ERROR_HEADING}') OR regexp_matches(h1, '{_ERROR_HEADING}'))
    """  # noqa: E501
