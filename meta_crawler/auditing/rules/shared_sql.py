"""Parts of queries that several topics use. The tables are in records/site_file/selection.py."""

# Made once for all the rules: the pages that were read, with what is known of their URLs.
READ_PAGES = """
    CREATE TABLE read_pages AS
    SELECT id, pages.url, pages.key, pages.status, found_by, title, description, h1, words,
        content_hash, if(found_by = 'sitemap', referrer, NULL) AS referrer,
        regexp_extract(pages.start_url, '//(www[.])?([^/]*)', 2) AS site,
        canonical_id, indexable, inlinks, depth, in_sitemap
    FROM pages JOIN urls USING (id) WHERE pages.error IS NULL
"""

# Where a page's URL came from, in a query on `pages`.
LED_FROM = "if(found_by = 'sitemap', 'listed in ', 'linked from ') || referrer"

# Why a URL is broken, where `last` is the one on which its redirects end, if they do.
ENDLESS = "'redirects without end'"
LAST_ERROR = f"if(last.id IS NULL, {ENDLESS}, last.error)"

# In a query with a `status`: others may well get an answer that the crawler did not.
TURNED_AWAY = "coalesce(status IN (401, 403, 407, 429), false)"


def counted(number: str, noun: str) -> str:
    return f"format('{{:,}} {noun}{{}}', {number}, if({number} = 1, '', 's'))"
