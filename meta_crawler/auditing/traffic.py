"""Match a table of traffic to the URLs of what is audited."""

from collections import Counter
from collections.abc import Iterator, Sequence

from meta_crawler.auditing.audit import Audit
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import origin_of, page_key, resolve, without_fragment
from meta_crawler.spreadsheets.traffic import TrafficTable
from meta_crawler.terminal.messages import counted


class Traffic:
    """The table's URLs that have clicks, on the sites of these URLs. Paths are on the first.

    A table that is all about another host is read as of this one, as for an audit of staging.
    """

    def __init__(self, table: TrafficTable, sites: Sequence[str]) -> None:
        self.unit = table.unit
        self.counts = Counter[str]()
        self._origin = origin_of(resolve(sites[0]) or "") if sites else ""
        self._left_out = 0
        self._read_as_own: str | None = None
        own = {_host(site): origin_of(resolve(site) or "") for site in reversed(sites)}
        urls = Counter[str]()
        for written, count in table.counts.items():
            if count and (url := self._url(written)):
                urls[url] += count
        hosts = Counter(map(_host, urls))
        if hosts and own and own.keys().isdisjoint(hosts):
            self._read_as_own = hosts.most_common(1)[0][0]
            own[self._read_as_own] = self._origin
        for url, count in urls.items():
            if origin := own.get(_host(url)):
                self.counts[origin + url.removeprefix(origin_of(url))] += count
            else:
                self._left_out += 1

    def _url(self, written: str) -> str | None:
        if not has_web_scheme(written):
            written = self._origin + written if written[0] == "/" else f"https://{written}"
        url = resolve(written)
        return url and without_fragment(url)

    def urls(self) -> list[str]:
        """Those with the most clicks first."""
        return [url for url, _ in self.counts.most_common()]

    def add_to(self, audit: Audit) -> None:
        """Before the check."""
        rows = ({"url": url, "key": page_key(url), "clicks": n} for url, n in self.counts.items())
        audit.fill("traffic_rows", {"url": "VARCHAR", "key": "VARCHAR", "clicks": "BIGINT"}, rows)
        audit.run(_TRAFFIC, [self.unit])
        audit.traffic_unit = self.unit

    def remarks(self) -> Iterator[str]:
        if self._read_as_own:
            yield f"The traffic of {self._read_as_own} is taken for that of {self._origin}."
        if self._left_out:
            yield f"Left out of the traffic: {counted(self._left_out, 'URL')} of other sites."


def _host(url: str) -> str:
    return page_key(resolve(url) or url).partition("/")[0]


# A row for each URL that clicks end on, or at which they fail. `id` is null for one that the crawl
# never met. Some tools drop a path's last slash.
_TRAFFIC = """
    CREATE TABLE traffic AS
    WITH met AS MATERIALIZED (
        SELECT key, arg_min(if(broken, id, final_id), (kind = 'unchecked', url)) AS id
        FROM urls WHERE internal GROUP BY key
    ), matched AS (
        SELECT row.*, coalesce(met.id, slashed.id) AS id FROM traffic_rows row
        LEFT JOIN met USING (key) LEFT JOIN met slashed ON slashed.key = row.key || '/'
    )
    SELECT id, coalesce(urls.key, matched.key) AS key, min(coalesce(urls.url, matched.url)) AS url,
        sum(clicks)::BIGINT AS clicks,
        format('{:,} {}{}', sum(clicks)::BIGINT, ?, if(sum(clicks) = 1, '', 's')) AS in_words
    FROM matched LEFT JOIN urls USING (id) GROUP BY id, coalesce(urls.key, matched.key)
"""
