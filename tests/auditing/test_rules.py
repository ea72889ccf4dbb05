"""Each rule finds its fault and nothing else, and sound pages raise no alarm."""

import pytest

from meta_crawler.auditing.rules import RULES
from tests.auditing.crawls import (
    SITE,
    canonical,
    failed,
    hreflang,
    meta,
    of_case,
    on_hosts_of_their_own,
    page,
    with_image,
)
from tests.support.in_process import run_alone
from tests.support.notes import NOTE_CODES

NOINDEX = meta("robots", "noindex, follow")
TITLE = "<title>One title that two pages have in common</title>"
TEXT = "One description, long enough to please the audit, that two pages have in common."
DESCRIPTION = meta("description", TEXT)
BOTH = hreflang(("en", "/"), ("de", "/de"))
CHANGED = {"changed": [{"tag": "robots", "sent": "noindex", "rendered": None}]}
CHANGED |= {"engine": "playwright", "added": []}
SMALL_CARD = {"card": meta("twitter:card", "summary")}


def json_ld(text):
    return f'<script type="application/ld+json">{text}</script>'


def noted(code, source=None):
    return {"notes": [{"code": code, "source": source, "field": None, "value": "seen"}]}


def rendered(*added):
    return {"rendered": {"engine": "playwright", "added": list(added), "changed": []}}


# The rule, the crawl, and what the finding on the crawl's first page must show.
FAULTS = [
    ("broken-page", [failed("/a")], f"HTTP 404 linked from {SITE}/"),
    ("broken-page", [failed("/a", None, "timed out after 30 s")], "timed out"),
    ("broken-page", [failed("/a", 500, found_by="sitemap")], "listed in"),
    ("unreadable-page", [failed("/a", 403)], "HTTP 403"),
    ("unreadable-page", [failed("/a", 200, "larger than 20 MB")], "larger"),
    ("redirect-chain", [page(record={"redirects": [f"{SITE}/a", f"{SITE}/b"]})], f"/a → {SITE}/b"),
    ("noindex", [page(title=TITLE, extra=NOINDEX), page("/a", title=TITLE)], "noindex, follow"),
    ("noindex", [page("/a", extra=meta("ROBOTS", "NONE"))], "none"),
    *(
        ("noindex", [page("/a", extra=meta("robots", f"unavailable_after: {day}"))], "has passed")
        for day in ("2020-09-21", "25 Jun 2010 15:00:00 PST", "Friday, 25-Jun-10 15:00:00 GMT")
    ),
    ("canonical-fragment", [page(canonical=canonical("/#top"))], "#top"),
    ("hreflang-several", [page(extra=hreflang(("en", "/"), ("EN", "/a")))], "/a"),
    ("hidden-from-bing", [page(extra=meta("bingbot", "noindex"))], "noindex"),
    ("scripts-change-indexing", [page(record={"rendered": CHANGED})], "noindex scripts make it"),
    ("render-failed", [failed("/a", 200, "rendering failed", error_code="rendering")], "failed"),
    ("canonical-shared", [page(f"/{n}", canonical=canonical("/")) for n in range(5)], "/"),
    ("sitemap-only", [page("/a", record={"found_by": "sitemap"})], "listed in"),
    ("title-missing", [page(title="")], ""),
    ("title-missing", [page(title=meta("dc.title", "Dublin Core's title is no <title>"))], ""),
    ("title-repeated", [page(extra="<title>Second</title>")], "“Second”"),
    ("title-duplicate", [page(title=TITLE), page("/a", title=TITLE)], "on 2 pages"),
    ("title-duplicate", [page(f"/?id={n}&page=2", title=TITLE) for n in (1, 2)], "on 2 pages"),
    ("page-orphan", [page(record={"found_by": "folder"})], ""),
    ("description-duplicate", [page(p, description=DESCRIPTION) for p in ("/", "/a")], TEXT),
    ("title-short", [page(title=f"<title>{'x' * 29}</title>")], "29 characters"),
    ("title-long", [page(title=f"<title>{'x' * 61}</title>")], "61 characters"),
    ("title-long", [page(title=f"<title>{'苔' * 31}</title>")], "as wide as 62"),
    ("description-missing", [page(description="")], ""),
    ("description-repeated", [page(extra=DESCRIPTION)], TEXT),
    ("description-short", [page(description=meta("description", "x" * 69))], "69 characters"),
    ("description-long", [page(description=meta("description", "x" * 156))], "156 characters"),
    ("h1-missing", [page(h1="")], ""),
    ("language-missing", [page(html="<html>", extra=meta("og:locale", "en_GB"))], ""),
    ("favicon-missing", [page(icon="")], ""),
    ("og-title-missing", [page(og_title="")], ""),
    ("og-type-missing", [page(og_type="")], ""),
    ("og-image-missing", [page(og_image=meta("twitter:image", f"{SITE}/card.png"))], ""),
    ("og-url-missing", [page(og_url="")], ""),
    ("og-locale-malformed", [page(extra=meta("og:locale", "en-GB"))], "en-GB"),
    ("og-locale-malformed", [page(extra=meta("og:locale", "not a locale"))], "not a locale"),
    ("twitter-card-missing", [page(card="", og_description="")], ""),
    ("twitter-card-unknown", [page(card=meta("twitter:card", "photo"))], "photo"),
    ("social-tags-need-scripts", [page(record=rendered("title", "og:image"))], "og:image"),
    ("image-relative", [page(og_image=meta("og:image", "/card.png"))], "/card.png"),
    ("image-relative", [page(extra=meta("twitter:image", "card.png"))], "card.png"),
    ("image-broken", [with_image(status=404, width=None, type="text/html")], "HTTP 404"),
    ("image-broken", [with_image(status=None, width=None, error="timed out")], "timed out"),
    ("image-not-image", [with_image(type="text/html", width=None, height=None)], "text/html"),
    ("image-not-image", [with_image(width=None, height=None)], "only labelled image/png"),
    ("image-small", [with_image(width=380, height=199)], "380×199"),
    ("image-heavy", [with_image(bytes=6 << 20)], "6.0 MB"),
    ("image-large", [with_image(width=4200, height=2200)], "4200×2200"),
    ("image-svg", [with_image(type="image/svg+xml", width=24, height=24)], "svg"),
    ("image-ratio", [with_image(width=800, height=800)], "1.00:1"),
    ("canonical-several", [page(extra=canonical("/a"))], f"{SITE}/, {SITE}/a"),
    ("canonical-relative", [page(canonical='<link rel="canonical" href="/">')], "/"),
    ("hreflang-invalid", [page(extra=hreflang(("en-UK", "/")))], "en-UK"),
    ("hreflang-invalid", [page(extra=hreflang(("en_GB", "/")))], "en_GB"),
    ("hreflang-invalid", [page(extra=hreflang(("jp", "/")))], "jp"),
    ("hreflang-invalid", [page(extra=hreflang(("en-EU", "/")))], "en-EU"),
    ("hreflang-invalid", [page(extra=hreflang(("es-419", "/")))], "es-419"),
    ("hreflang-invalid", [page(extra=hreflang(("fil", "/")))], "fil"),
    ("hreflang-no-self", [page(extra=hreflang(("de", "/de")))], ""),
    ("hreflang-no-return", [page(extra=BOTH), page("/de")], f"{SITE}/de"),
    ("placeholder", [page(extra=meta("twitter:title", "{{ title }}"))], "{{ title }}"),
    ("blank", [page(extra=meta("twitter:title", " "))], ""),
    ("double-escaped", [page(og_title=meta("og:title", "Peat &amp;amp; moss"))], "&amp;"),
    ("markup", [page(extra=meta("twitter:description", "<p>Peat and moss</p>"))], "<p>"),
    ("relative-url", [page(og_url=meta("og:url", "/"))], "/"),
    ("unresolvable-url", [page(record=noted("unresolvable_url"))], "seen"),
    ("invalid-url", [page(extra=meta("twitter:image", "javascript:alert(1)"))], "javascript:"),
    ("invalid-language", [page(record=noted("invalid_language"))], "seen"),
    ("invalid-date", [page(extra=meta("article:published_time", "some day"))], "some day"),
    ("invalid-number", [page(extra=meta("og:image:width", "wide"))], "wide"),
    ("invalid-json-ld", [page(extra=json_ld("<?php echo $schema"))], ""),
    (
        "repaired-json-ld",
        [page(extra=json_ld('{"@context": "https://schema.org", "@type": "Thing",}'))],
        "",
    ),
    ("extractor-failed", [page(og_type="", record=noted("extractor_failed", "open_graph"))], ""),
    ("other-note", [page(record=noted("from_the_future"))], "from_the_future"),
    (
        "canonical-redirects",
        [page(canonical=canonical("/old")), page("/new", record={"redirects": [f"{SITE}/old"]})],
        f"redirects to {SITE}/new",
    ),
    (
        "canonical-redirects",
        [
            page(
                canonical=canonical("/").replace("https", "http"),
                record={"redirects": ["http://almanac.invalid/"]},
            )
        ],
        f"redirects to {SITE}/",
    ),
]
# The second page of each has a finding of its own.
FAULTS_IN_PAIRS = [
    ("hreflang-not-indexable", [page(extra=BOTH), page("/de", extra=BOTH + NOINDEX)], "noindex"),
    ("canonical-broken", [page(canonical=canonical("/a")), failed("/a")], "HTTP 404"),
    ("canonical-noindex", [page(canonical=canonical("/a")), page("/a", extra=NOINDEX)], "/a"),
    (
        "canonical-chain",
        [page(canonical=canonical("/a")), page("/a", canonical=canonical("/b"))],
        f"which names {SITE}/b",
    ),
    ("hreflang-broken", [page(extra=BOTH), failed("/de", 410)], "HTTP 410"),
]
SOUND = {
    "a well-made site": [page(), page("/a"), with_image("/b")],
    "no one language": [
        page(f"/{tag}", html=f'<html lang="{tag}">')
        for tag in ("zxx", "und", "MUL", "mis", "und-Latn", "x-klingon", "qaa", "art-x-elvish")
    ],
    "a last day to come": [page(extra=meta("robots", "unavailable_after: 2999-01-01"))],
    "lengths at the bounds": [
        page(f"/{n}", title=f"<title>{'x' * n}</title>", description=meta("description", "y" * m))
        for n, m in ((30, 70), (60, 155))
    ],
    "a Japanese title": [page(title="<title>湿原の一年と泥炭の記録｜湿原年鑑</title>")],
    "a logo as the heading": [page(h1='<h1><img src="/logo.png" alt="The Bog Almanac"></h1>')],
    "an inline icon": [page(icon='<link rel="icon" href="data:image/svg+xml,%3Csvg/%3E">')],
    "a boolean property": [page(extra=meta("article:opinion", "false"))],
    "a title in an SVG": [page(body="<svg><title>An icon</title></svg>")],
    "a canonical copy": [
        page(title=TITLE, description=DESCRIPTION, extra=hreflang(("en", "/"))),
        page(
            "/?print=1",
            title=TITLE,
            description=DESCRIPTION,
            canonical=canonical("/"),
            extra=hreflang(("en", "/")),
        ),
    ],
    "one canonical said twice": [page(extra=canonical("/"))],
    "a canonical without the tracking": [page("/a?utm_source=x", canonical=canonical("/a"))],
    "a canonical that was not reached": [page(canonical=canonical("/far"))],
    "a translation that was not reached": [page(extra=BOTH)],
    "translations that share a title": [page(p, title=TITLE, extra=BOTH) for p in ("/", "/de")],
    "pages of one list": [
        page(path, title=TITLE, description=DESCRIPTION)
        for path in ("/moss/", "/moss/?page=2", "/moss/page/3/")
    ],
    "pages of a sorted list": [page(p, title=TITLE) for p in ("/?sort=a", "/?page=2&sort=a")],
    "rarer hreflang codes": [
        page(extra=hreflang(*[(c, "/") for c in ("x-default", "zh-Hant-TW", "zh-Hans", "sq-XK")]))
    ],
    "a file in a list": [failed("/a.pdf", 200, "not HTML (application/pdf)")],
    "a forbidden URL in a list": [failed("/a", None, "forbidden by robots.txt")],
    "a card left to Open Graph": [page(card="")],
    "one redirect": [page(record={"redirects": ["http://almanac.invalid/"]})],
    "a square image on a small card": [with_image(width=200, height=200, tags=SMALL_CARD)],
    "a 16:9 image": [with_image(width=1600, height=900)],
    "a square second image": [with_image(url=f"{SITE}/second.png", width=800, height=800)],
    "an image that was not fetched": [with_image(checked=False, status=None, width=None)],
    "an image with no stated size": [with_image(type="image/avif", width=None, height=None)],
    "an image host that asks for a pause": [with_image(status=429, width=None)],
    "scripts that add no social tag": [page(record=rendered("canonical"))],
}


NOTED = {code: [page(record=noted(code))] for code in NOTE_CODES if code != "no_language"}
UNTYPED = [page(card="", og_type="")]
CASES = [records for _, records, _ in FAULTS + FAULTS_IN_PAIRS]
CASES += [*SOUND.values(), *NOTED.values(), UNTYPED]


@pytest.fixture(scope="module")
def findings_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "cases.jsonl"
    path.write_bytes(on_hosts_of_their_own(CASES))
    findings = run_alone("audit", path, "--json").json["findings"]
    return lambda records: of_case([case is records for case in CASES].index(True), findings)


@pytest.mark.parametrize(("rule", "records", "shown"), FAULTS + FAULTS_IN_PAIRS)
def test_a_fault_is_found_by_its_rule_alone(findings_of, rule, records, shown):
    [finding] = [found for found in findings_of(records) if found["url"] == records[0]["url"]]
    assert finding["rule"] == rule
    assert shown in f"{finding['value']} {finding['detail']}"
    assert "{" not in finding["fix"]


def test_every_rule_that_a_feed_can_run_has_a_case_or_comes_from_a_note():
    from_notes = {code.replace("_", "-") for code in NOTE_CODES}
    untested = set(RULES) - {rule for rule, *_ in FAULTS + FAULTS_IN_PAIRS} - from_notes
    # Those are in test_site_rules.py and with the structured data.
    untested -= {"site-hidden", "family-indexable"}
    ours = [rule for rule in untested if not rule.startswith(("schema-", "rich-result-"))]
    assert [rule for rule in ours if RULES[rule].needs in (None, "check_images")] == []


def test_x_falls_back_on_open_graph_only_with_its_type(findings_of):
    rules = {finding["rule"] for finding in findings_of(UNTYPED)}
    assert rules == {"og-type-missing", "twitter-card-missing"}


@pytest.mark.parametrize("code", NOTED)
def test_every_note_is_a_finding(findings_of, code):
    [finding] = findings_of(NOTED[code])
    assert (finding["rule"], finding["value"]) == (code.replace("_", "-"), "seen")


@pytest.mark.parametrize("records", SOUND.values(), ids=SOUND)
def test_no_false_alarm(findings_of, records):
    assert findings_of(records) == []
