"""Groups of pages whose text is nearly the same, found with work that grows with the pages.

Each page's sample of shingles gives it a place in several bands, by MinHash. It is compared only
with its neighbour in each.
"""

from meta_crawler.records.site_file.database import Connection

LEAST_LIKENESS = 0.8
FEWEST_WORDS = 20
_BANDS, _HASHES_A_BAND = 8, 2
_FEWEST_SHINGLES = 6


def likeness_of(one: str, other: str) -> str:
    """SQL for the share of their text that two rows with a `sample` and its `bound` both have."""
    bound = f"least({one}.bound, {other}.bound)"
    sizes = (f"len(list_filter({each}.sample, lambda n: n < {bound}))" for each in (one, other))
    return (
        f"2 * len(list_intersect({one}.sample, {other}.sample)) / greatest({' + '.join(sizes)}, 1)"
    )


def own_sample(template_ids: str) -> str:
    """SQL for a row of `contents`: its sample, without the shingles of these blocks."""
    return f"""if({template_ids} IS NULL, sample_hashes, list_filter(
        sample_hashes, lambda n, place: NOT list_contains({template_ids}, sample_blocks[place])
    ))"""


def derive_likeness(db: Connection, *, is_small: bool) -> None:
    """Make the table `alike`, after `own_content`. A group is named by one of its `own_hash`es."""
    db.execute(_SAMPLES)
    leaders: dict[int, int] = {}
    nearest: dict[int, float] = {}

    def leader_of(page: int) -> int:
        while (above := leaders.setdefault(page, page)) != page:
            leaders[page] = leaders[above]
            page = above
        return page

    bands = list(range(_BANDS))
    for some in [bands] if is_small else ([band] for band in bands):
        db.execute(_NEIGHBOURS.format(bands=some))
    db.execute(_PAIRS)
    while pairs := db.fetchmany(10_000):
        for one, other, likeness in pairs:
            first, second = sorted((leader_of(one), leader_of(other)))
            leaders[second] = first
            for page in (one, other):
                nearest[page] = max(likeness, nearest.get(page, 0))
    rows = (f"{page} {leader_of(page)} {likeness}" for page, likeness in nearest.items())
    db.execute(_ALIKE, [",".join(rows)])


_SAMPLES = f"""
    CREATE TABLE samples AS
    SELECT own_hash, page.site, language, own_words + copied_words AS words, sample_bound AS bound,
        {own_sample("template_ids")} AS sample
    FROM page_contents JOIN (
        FROM content_pages JOIN own_content USING (id)
        WHERE counts AND content_kind <> 'list' AND own_words + copied_words >= {FEWEST_WORDS}
        QUALIFY 1 = row_number() OVER (PARTITION BY own_hash ORDER BY id)
    ) page ON id = page_id
    WHERE len(sample) >= {_FEWEST_SHINGLES};

    CREATE TABLE neighbours (one BIGINT, other BIGINT);
"""

_NEIGHBOURS = f"""
    INSERT INTO neighbours
    WITH page AS (
        SELECT own_hash, hash(site, language, band) AS kin,
            list_filter(sample, lambda n: n % {_BANDS} = band) AS hashes
        FROM samples, unnest({{bands}}::UINTEGER[]) bands(band)
    )
    SELECT least(own_hash, before), greatest(own_hash, before) FROM (
        SELECT own_hash, lag(own_hash) OVER (
            PARTITION BY hash(kin, hashes[:{_HASHES_A_BAND}])
            ORDER BY hashes[3], hashes[4], hashes[5], hashes[6], own_hash
        ) AS before
        FROM page WHERE len(hashes) > 0
    ) WHERE before IS NOT NULL
"""

_PAIRS = f"""
    SELECT one, other, {likeness_of("a", "b")} AS likeness
    FROM (SELECT DISTINCT * FROM neighbours)
    JOIN samples a ON a.own_hash = one JOIN samples b ON b.own_hash = other
    WHERE likeness >= {LEAST_LIKENESS}
"""

# As one text, since DuckDB takes a long list from Python very slowly.
_ALIKE = """
    CREATE TABLE alike AS
    SELECT row[1]::BIGINT AS own_hash, row[2]::BIGINT AS alike_group, row[3]::FLOAT AS likeness
    FROM (SELECT string_split(unnest(string_split(nullif(?, ''), ',')), ' ') AS row)
"""
