"""Faults that most pages of a site, a folder or a family share: one fix in a template."""

FEWEST_PAGES = 5

# The parts that a page lies in, as a host and a pattern: its site, the folders one and two steps
# down, and its family.
PARTS = """unnest(list_distinct([
    nullif(regexp_extract(key, '^[^/?]*/'), '') || '*',
    nullif(regexp_extract(key, '^([^/?]*/){1,2}'), '') || '*',
    nullif(regexp_extract(key, '^([^/?]*/){1,3}'), '') || '*',
    split_part(key, '/', 1) || family
]))"""

# What makes the findings of two pages the same fault.
FAULT = "hash(rule, field, subject)"


def shared_faults(faults: str, pages: str, *, fewest: int = FEWEST_PAGES) -> str:
    """A query for each `fault` and `part` where over half of the indexable pages have it.

    `faults` has the columns `fault` and `key`, and `pages` has `key`, `indexable` and `family`.
    """
    return f"""
        WITH page AS MATERIALIZED (
            SELECT hash(key) AS page, part, hash(part) AS part_id
            FROM (SELECT key, {PARTS} AS part FROM {pages} WHERE indexable)
        ), size AS (
            SELECT part, part_id, count(*) AS out_of FROM page
            GROUP BY ALL HAVING out_of >= {fewest} AND part IS NOT NULL
        )
        SELECT fault, part, pages, out_of FROM size JOIN (
            SELECT fault, part_id, count(*) AS pages
            FROM (SELECT DISTINCT fault, hash(key) AS page FROM {faults}) JOIN page USING (page)
            GROUP BY ALL
        ) USING (part_id)
        WHERE pages >= {fewest} AND pages * 2 > out_of
    """


def templates_of(faults: str, pages: str) -> str:
    """A query for the `part` whose template gives each `fault` on each `page`, a key's hash.

    Of several parts, it is the one that the fault fits best: in most pages and the fewest others.
    A folder is easier to name than a family, and wins if it fits nearly as well.
    """
    return f"""
        WITH shared AS MATERIALIZED (
            SELECT fault, part, hash(part) AS part_id, out_of, row_number() OVER (ORDER BY
                pages * pages / out_of * if(regexp_matches(part, '^[^*]*/[*]$'), 1, 0.9) DESC,
                length(part), part
            ) AS fit
            FROM ({shared_faults(faults, pages)})
        ), best AS MATERIALIZED (
            SELECT fault, page, min(fit) AS fit
            FROM (SELECT fault, hash(key) AS page FROM {faults})
            JOIN (
                SELECT hash(key) AS page, hash(part) AS part_id
                FROM (SELECT key, {PARTS} AS part FROM {pages})
            ) USING (page)
            JOIN shared USING (fault, part_id) GROUP BY ALL
        )
        SELECT best.fault, page, part, out_of, part_pages FROM best JOIN shared USING (fit) JOIN (
            SELECT fit, count(*) AS part_pages FROM best
            GROUP BY fit HAVING part_pages >= {FEWEST_PAGES}
        ) USING (fit)
    """


def described(part: str, pages: int, out_of: int) -> str:
    """Such as "all 12 pages under /blog/" or "9 of the 12 pages like /tag/*/"."""
    share = "all" if pages >= out_of else f"{pages:,} of the"
    return f"{share} {out_of:,} pages {_where(pattern_of(part))}".rstrip()


def pattern_of(part: str) -> str:
    return "/" + part.partition("/")[2]


def _where(pattern: str) -> str:
    if pattern.endswith("/*") and pattern.count("*") == 1:
        return f"under {pattern[:-1]}" if pattern != "/*" else ""
    return f"like {pattern}"
