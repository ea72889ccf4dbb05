"""What a site must have for a site rule to find anything.

DuckDB takes longer to plan a rule than to run it on most sites, and a sound site lacks most of
these. Looking for them all in one query saves a tenth of the audit of a folder of 1,000 pages.
A rule that is not named here always runs.
"""

# The rows, as what follows FROM, and the rules that need one.
_NEEDED_BY = {
    "urls WHERE broken": "link-broken",
    "urls WHERE kind = 'redirect'": "link-redirects redirect-chain redirect-temporary",
    "urls WHERE canonical_id <> id": (
        "canonical-broken canonical-redirects canonical-noindex canonical-chain canonical-blocked"
    ),
    "urls WHERE error_code = 'outside_base'": "link-outside-base",
    "urls WHERE error_code = 'check_failed'": "link-unchecked",
    "urls WHERE NOT internal AND regexp_matches(url, 'localhost|//[01[]')": "link-local",
    "urls WHERE disallowed": "robots-blocked",
    "urls WHERE alike_group IS NOT NULL": "content-similar",
    "pages WHERE len(canonicals) > 1": "canonical-several",
    "canonicals WHERE ignored IS NOT NULL": "canonical-ignored",
    "alternates UNION ALL BY NAME FROM sitemap_alternates": """
        hreflang-invalid hreflang-no-self hreflang-no-return hreflang-not-indexable
        hreflang-broken hreflang-several
    """,
    "pages WHERE len(hreflang_in_body) > 0": "hreflang-ignored",
    "pages WHERE description IS NOT NULL": "description-duplicate",
    "sitemaps WHERE entries > 0": "sitemap-not-indexable sitemap-omits",
    "link_forms WHERE role = 'anchor' AND text = ''": "link-text-missing",
    "link_forms WHERE element = 'img' AND text IS NULL": "image-alt-missing",
    "link_forms WHERE trim(href) = '' UNION ALL BY NAME FROM urls WHERE error_code = 'mistyped'": (
        "link-malformed"
    ),
}

# Gives one list, with a flag for each of the entries above.
WHAT_IS_THERE = f"SELECT [{', '.join(f'EXISTS (FROM {rows})' for rows in _NEEDED_BY)}]"


def fruitless(what_is_there: list[bool]) -> set[str]:
    """The ids of the rules that can find nothing."""
    needs = zip(what_is_there, _NEEDED_BY.values(), strict=True)
    return {rule for is_there, rules in needs if not is_there for rule in rules.split()}
