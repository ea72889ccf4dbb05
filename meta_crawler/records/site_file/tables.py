"""What a site file stores, and the views that are its interface."""

FORMAT_VERSION = 2
FORMAT_TABLE = "meta_crawler_format"

Columns = dict[str, str]


def _columns(declarations: str) -> Columns:
    """One `name TYPE` a line, spelled as DuckDB reports it. A comment may follow `--`."""
    lines = (line.partition("--")[0].strip() for line in declarations.splitlines())
    return dict(line.split(" ", 1) for line in lines if line)


# A table or column may be added with no more ado: older files have it as null (migration.py).
# Times are in UTC. A row's `start_url` is the one that led the crawl to it.
TABLES = {
    # A row for each time that a crawl, or a worker's part of one, was written.
    "crawls": _columns("""
        crawled_at TIMESTAMP
        start_urls VARCHAR[]
        finished BOOLEAN
        has_links BOOLEAN       -- false for what is read from a JSON feed
        cut_by VARCHAR[]        -- limit, depth, phrases, trap
        check_external BOOLEAN
        sitemaps_read BOOLEAN   -- whether the crawl got to the end of them
        format INTEGER          -- that in which the crawl was written, and null for the first
        warnings VARCHAR[]      -- what the crawl said that it is missing
        remarks VARCHAR[]       -- its summary's other lines, such as what it left on purpose
    """),
    "crawl_urls": _columns("""
        crawled_at TIMESTAMP
        start_url VARCHAR
        id BIGINT
        url VARCHAR
        key VARCHAR             -- the same for each spelling of a page
        internal BOOLEAN
        kind VARCHAR
        status INTEGER
        error VARCHAR           -- or why it is blocked or unchecked
        error_code VARCHAR
        content_type VARCHAR
        bytes BIGINT
        target_id BIGINT        -- a redirect's next hop
        refresh BOOLEAN         -- whether that hop is a meta refresh
        sets_fragment BOOLEAN   -- whether its Location has a fragment, which replaces a link's
        noindex BOOLEAN
        canonical_id BIGINT     -- the one that Google would trust
        final_id BIGINT         -- this and the rest are derived from the whole crawl
        hops INTEGER
        broken BOOLEAN
        disallowed BOOLEAN
        robots_rule VARCHAR
        indexable BOOLEAN
        reason VARCHAR
        inlinks INTEGER
        depth INTEGER
        in_sitemap BOOLEAN
        family VARCHAR
        followed_inlinks INTEGER
        score DOUBLE
        content_inlinks INTEGER
        own_words INTEGER
        copied_words INTEGER    -- in text that many pages have, and that is no template
        own_hash BIGINT         -- of the own and the copied text, within one crawl
        content_kind VARCHAR    -- text, list, or media for a page of pictures, a player or a form
        alike_group BIGINT
        likeness FLOAT          -- to the nearest page of that group
    """),
    "crawl_pages": _columns("""
        crawled_at TIMESTAMP
        start_url VARCHAR
        id BIGINT
        url VARCHAR
        key VARCHAR
        schema INTEGER
        status INTEGER
        error VARCHAR
        error_code VARCHAR
        site_failure BOOLEAN    -- whether the error stands for the start URL's whole site
        found_by VARCHAR
        referrer VARCHAR
        found_at_depth INTEGER
        title VARCHAR
        description VARCHAR
        h1 VARCHAR
        words INTEGER
        content_hash BIGINT
        outline_id BIGINT
        content_id BIGINT
        language VARCHAR
        nofollow BOOLEAN
        upgrades_requests BOOLEAN   -- by its Content-Security-Policy
        hreflang_in_body VARCHAR[]  -- URLs that are not among `alternates` for that reason
        canonicals STRUCT(url_id BIGINT, url VARCHAR, href VARCHAR, place VARCHAR, ignored VARCHAR)[]
        alternates STRUCT(hreflang VARCHAR, url_id BIGINT, url VARCHAR)[]
        images_checked BOOLEAN
        record VARCHAR          -- null for a long one
        record_id BIGINT        -- which is then in record_parts
    """),  # noqa: E501
    "record_parts": _columns("""
        crawled_at TIMESTAMP
        record_id BIGINT
        part INTEGER
        parts INTEGER
        text VARCHAR
    """),
    "crawl_robots": _columns("""
        crawled_at TIMESTAMP
        start_url VARCHAR
        origin VARCHAR
        status INTEGER
        text VARCHAR
        error VARCHAR
    """),
    # The rules of a folder's host that cannot be applied, or lead nowhere.
    "crawl_host_rules": _columns("""
        crawled_at TIMESTAMP
        start_url VARCHAR
        url VARCHAR
        key VARCHAR
        path VARCHAR            -- of its file
        line INTEGER
        rule VARCHAR
        problem VARCHAR
        ends_in VARCHAR
    """),
    "crawl_sitemaps": _columns("""
        crawled_at TIMESTAMP
        start_url VARCHAR
        url VARCHAR
        named_by VARCHAR        -- null for the guess, /sitemap.xml
        status INTEGER
        error VARCHAR
        error_code VARCHAR
        slips VARCHAR[]         -- what a search engine would refuse it for
        url_ids BIGINT[]
    """),
    # The hreflang links of a sitemap's entry.
    "crawl_sitemap_versions": _columns("""
        crawled_at TIMESTAMP
        start_url VARCHAR
        page_id BIGINT
        languages VARCHAR[]
        url_ids BIGINT[]
    """),
    # The blocks that a site has on many pages.
    "crawl_repeated_blocks": _columns("""
        crawled_at TIMESTAMP
        site VARCHAR
        block_id UINTEGER
        is_copied BOOLEAN       -- copied text rather than the template's
    """),
    # A page's blocks (block_rows.py). Crawls share these rows, like the outlines.
    "contents": _columns("""
        id BIGINT
        block_ids UINTEGER[]
        block_kinds TINYINT[]
        block_words INTEGER[]
        link_ids BIGINT[]       -- forms
        link_blocks UINTEGER[]
        sample_hashes UINTEGER[]
        sample_blocks UINTEGER[]
        sample_bound BIGINT
    """),
    # The links of a style sheet, a manifest or a folder's error page, with `link_forms`' columns.
    "crawl_file_links": _columns("""
        crawled_at TIMESTAMP
        start_url VARCHAR
        source_id BIGINT
        target_id BIGINT
        href VARCHAR
        text VARCHAR
        rel VARCHAR
        element VARCHAR
        role VARCHAR
    """),
    # The temporary redirects that led elsewhere when they were asked again.
    "random_redirects": _columns("""
        crawled_at TIMESTAMP
        id BIGINT
    """),
    # The crawls up to which `watch` has told all changes, and the warnings that it told with them.
    "told": _columns("""
        crawled_at TIMESTAMP
        warnings VARCHAR[]
    """),
    # Crawls that `watch --keep` took out of `crawls`. They still have the rows that are the last
    # known state of something.
    "dropped_crawls": _columns("""
        crawled_at TIMESTAMP
    """),
    # A page's links and the ids of its elements. Crawls share these rows and the next table's,
    # and a row may be there more than once.
    "outlines": _columns("""
        id BIGINT
        form_ids BIGINT[]
        element_ids VARCHAR[]
    """),
    # A link without its page, so that a menu's entry is stored once.
    "link_forms": _columns("""
        id BIGINT
        target_id BIGINT        -- null for the page itself
        fragment VARCHAR
        href VARCHAR
        text VARCHAR            -- for an image its alt, and null if it has none
        rel VARCHAR
        element VARCHAR
        role VARCHAR            -- anchor, asset or hint
    """),
}
SHARED_TABLES = ("contents", "outlines", "link_forms")

_LATEST = "crawled_at = (SELECT max(crawled_at) FROM crawls)"

VIEWS = {
    "urls": f"""
        SELECT url, kind, status, indexable, reason, inlinks, depth, in_sitemap,
               internal, broken, error, content_type, bytes, error_code, family, score,
               content_inlinks
        FROM crawl_urls WHERE {_LATEST}
    """,
    "links": f"""
        WITH page AS (
            SELECT DISTINCT id, url, split_part(key, '/', 1) AS site, outline_id, content_id
            FROM crawl_pages WHERE {_LATEST}
        ), link AS (
            SELECT page.id, page.url, content_id, unnest(form_ids) AS form_id
            FROM page JOIN outlines ON outlines.id = outline_id
        ), own AS (
            SELECT id, form_id FROM (
                SELECT page.id, site, unnest(link_ids) AS form_id, unnest(link_blocks) AS block_id
                FROM page JOIN contents ON contents.id = content_id
            ) ANTI JOIN (FROM crawl_repeated_blocks WHERE {_LATEST} AND NOT is_copied)
                USING (site, block_id)
        )
        SELECT link.url AS source, linked.url AS target, fragment, text, rel, element, href,
            bool_or(own.id IS NOT NULL) FILTER (element = 'a' AND content_id IS NOT NULL)
                AS in_content
        FROM link JOIN link_forms ON link_forms.id = link.form_id
        LEFT JOIN own ON own.id = link.id AND own.form_id = link.form_id
        JOIN (SELECT id, url FROM crawl_urls WHERE {_LATEST}) linked
            ON linked.id = coalesce(link_forms.target_id, link.id)
        GROUP BY ALL
    """,
    "redirects": f"""
        WITH latest AS (FROM crawl_urls WHERE {_LATEST})
        SELECT hop.url, hop.status, next.url AS target, hop.refresh
        FROM latest hop JOIN latest next ON next.id = hop.target_id
    """,
    "pages": f"""
        SELECT url, status, title, description, h1, words, coalesce(record, joined)::JSON AS record,
            own_words
        FROM crawl_pages LEFT JOIN (
            SELECT record_id, string_agg(text, '' ORDER BY part) AS joined
            FROM record_parts WHERE {_LATEST} GROUP BY record_id
        ) USING (record_id)
        LEFT JOIN (SELECT id, own_words FROM crawl_urls WHERE {_LATEST}) USING (id)
        WHERE {_LATEST}
    """,
}
