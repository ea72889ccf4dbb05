"""The robots besides Googlebot that robots.txt shuts out."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.auditing.tables import Schema
from meta_crawler.net.robots import RobotsFile


class Bot(NamedTuple):
    """`source` is its operator's page on it. `stand_in` is whose group it obeys if it has none."""

    name: str
    purpose: Literal["search", "training"]
    serves: str
    source: str
    stand_in: str | None = None


_BING = "https://www.bing.com/webmasters/help/which-crawlers-does-bing-use-8c184ec0"
_OPENAI = "https://developers.openai.com/api/docs/bots"
_ANTHROPIC = "https://support.claude.com/en/articles/8896518"
_PERPLEXITY = "https://docs.perplexity.ai/docs/resources/perplexity-crawlers"
_APPLE = "https://support.apple.com/en-us/119829"
_META = "https://developers.facebook.com/docs/sharing/webmasters/web-crawlers"
_GOOGLE = "https://developers.google.com/crawling/docs/crawlers-fetchers/google-common-crawlers"
BOTS = (
    Bot("Bingbot", "search", "Bing and Copilot", _BING),
    Bot("Applebot", "search", "Siri and Spotlight", _APPLE, stand_in="Googlebot"),
    Bot("OAI-SearchBot", "search", "ChatGPT's search", _OPENAI),
    Bot("Claude-SearchBot", "search", "Claude's search", _ANTHROPIC),
    Bot("PerplexityBot", "search", "Perplexity", _PERPLEXITY),
    Bot("meta-webindexer", "search", "Meta AI's search", _META),
    Bot("GPTBot", "training", "OpenAI's models", _OPENAI),
    Bot("ClaudeBot", "training", "Anthropic's models", _ANTHROPIC),
    Bot("Google-Extended", "training", "Google's Gemini models", _GOOGLE),
    Bot("Applebot-Extended", "training", "Apple's models", _APPLE),
    Bot("meta-externalagent", "training", "Meta's models", _META),
    Bot("Amazonbot", "training", "Amazon's models", "https://developer.amazon.com/amazonbot"),
    Bot("CCBot", "training", "models built on Common Crawl", "https://commoncrawl.org/ccbot"),
)

_MOST_PAGES_TRIED = 200
_COLUMNS = dict.fromkeys(("url", "value", "detail", "severity"), "VARCHAR")
# The start pages, and others from across each site, of those that Googlebot may index.
_SITES = f"""
    SELECT origin, any_value(text), list(url ORDER BY url), list(url) FILTER (is_start) FROM (
        SELECT regexp_extract(url, '^https?://[^/]+') AS origin, url, found_by = 'start' AS is_start
        FROM read_pages JOIN (SELECT id FROM urls WHERE indexable) USING (id)
        QUALIFY row_number() OVER (PARTITION BY origin ORDER BY is_start DESC, id)
            <= {_MOST_PAGES_TRIED}
    ) JOIN robots USING (origin) WHERE text <> '' GROUP BY origin
"""


def _shut_out(origin: str, text: str, pages: list[str], starts: list[str] | None) -> Iterator[Any]:
    """Each robot that may not read a start page, or most of the pages."""
    file = RobotsFile(text.encode())
    for bot in BOTS:
        rules = file.rules_for(bot.name if file.addresses(bot.name) else bot.stand_in or bot.name)
        against = {url: rule for url in pages if (rule := rules.rule_against(url))}
        if 2 * len(against) > len(pages) or not against.keys().isdisjoint(starts or ()):
            is_search = bot.purpose == "search"
            loss = "is kept out of" if is_search else "does not train"
            extent = "the site" if len(against) == len(pages) else "much of the site"
            yield {
                "url": f"{origin}/robots.txt",
                "value": bot.name,
                "detail": f"by {next(iter(against.values()))}, {extent} {loss} {bot.serves}",
                "severity": None if is_search else "info",
            }


def _list_blocked_bots(schema: Schema) -> None:
    rows = (row for site in schema.rows(_SITES) for row in _shut_out(*site))
    schema.fill("blocked_bots", _COLUMNS, rows)


@site_rule(
    "robots-blocks-bot",
    "warning",
    "robots.txt shuts out a search robot",
    "Allow it if the site should be found there. AI training has robots of its own to refuse.",
    when_milder=("robots.txt shuts out an AI training robot", "Nothing, if that is meant."),
    needs="site file",
    cost="hides",
    prepare=_list_blocked_bots,
)
def robots_blocks_bot(thresholds: Thresholds) -> str:
    return "SELECT *, url AS key, value AS subject FROM blocked_bots"
