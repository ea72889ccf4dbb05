"""The diff command: news is reported, regressions first, and nothing else is."""

import copy

import pytest

from tests.auditing.crawls import (
    SITE,
    failed,
    hreflang,
    meta,
    news,
    of_case,
    on_hosts_of_their_own,
    page,
    with_image,
)
from tests.support.in_process import run_alone

TITLE = "<title>One title that two pages have in common</title>"
TWINS = [page(title=TITLE), page("/a", title=TITLE)]
NOINDEX = meta("robots", "noindex")
VERSIONS = hreflang(("en", "/"), ("de", "/de"))
BARE = {"description": "", "og_description": ""}
QUIET = (0, "", "")


def product(price, words="Soft and green."):
    offer = f', "offers": {{"@type": "Offer", "price": "{price}"}}' if price else ""
    block = f'"@type": "Product", "name": "Moss", "text": "{words}"{offer}'
    return (
        f'<script type="application/ld+json">{{"@context": "https://schema.org", {block}}}</script>'
    )


def as_released(record, **html_meta):
    old = copy.deepcopy(record) | {"schema": 1}
    old["source"]["html_meta"] |= html_meta
    return old


# Each has the old crawl, the new one, and the news.
CASES = {
    "order, route and content": (
        [
            page(extra=meta("robots", "follow, index") + product(5)),
            page("/a", **BARE, body=f"<p>{'Peat grows slowly in the wet ground. ' * 9}</p>"),
            failed("/b", None, "timed out"),
        ],
        [
            failed("/b", None, "connection reset", referrer=f"{SITE}/a"),
            page(
                "/a",
                **BARE,
                body=f"<p>{'Curlews call after dark. ' * 9}</p>",
                record={"depth": 7, "redirects": [f"{SITE}/x", f"{SITE}/y"]},
            ),
            page(extra=meta("robots", "index, follow") + product(5, "Damp.")),
        ],
        {},
    ),
    "another spelling of a URL": (
        [page("/a")],
        [page("/a", record={"url": "http://www.almanac.invalid/a?utm_source=x"})],
        {},
    ),
    "pages added, gone and not reached": (
        [page(), page("/404"), page("/410"), page("/far", h1="")],
        [page(), failed("/404"), failed("/410", 410), page("/new")],
        {
            "gone": ["/404 ", "/410 "],
            "new_findings": ["/404 broken-page", "/410 broken-page"],
            "added": ["/new "],
            "not_reached": ["/far "],
        },
    ),
    "a change deep in structured data": (
        [page(extra=product(5))],
        [page(extra=product(6))],
        {"changed": ["/ schema_org.json_ld.offers.price"]},
    ),
    **{
        f"{path} goes down": (
            [page(path, h1="")],
            [failed(path, 503)],
            {"new_findings": [f"{path} broken-page"], "changed": [f"{path} status"]},
        )
        for path in ("/", "/a")
    },
    **{
        f"{path} comes back": (
            [failed(path, 503)],
            [page(path, h1="", extra=NOINDEX)],
            {
                "new_findings": ["/ site-hidden"] * (path == "/") + [f"{path} noindex"],
                "changed": [f"{path} status"],
                "fixed_findings": [f"{path} broken-page"],
            },
        )
        for path in ("/", "/a")
    },
    "a page comes back with an error": (
        [failed("/a", 503)],
        [page("/a", title="")],
        {
            "new_findings": ["/a title-missing"],
            "changed": ["/a status"],
            "fixed_findings": ["/a broken-page"],
        },
    ),
    "a site comes back": (
        [failed("/", 502)],
        [page(), page("/a", h1="")],
        {"changed": ["/ status"], "not_compared": ["/a "], "fixed_findings": ["/ broken-page"]},
    ),
    "a page loses its last link": (
        [page("/a")],
        [page("/a", record={"found_by": "sitemap"})],
        {"new_findings": ["/a sitemap-only"]},
    ),
    "a crawl cut short fixes nothing": (TWINS, TWINS[:1], {"not_reached": ["/a "]}),
    "a twin that is gone does": (
        TWINS,
        [TWINS[0], failed("/a")],
        {
            "gone": ["/a "],
            "new_findings": ["/a broken-page"],
            "fixed_findings": ["/ title-duplicate"],
        },
    ),
    "a reworded fault": (
        [page(description=meta("description", "Moss"))],
        [page(description=meta("description", "Peat"))],
        {"changed": ["/ html_meta.summary", "/ html_meta.descriptions", "/ meta.description"]},
    ),
    "a second fault of one kind": (
        [page(extra=hreflang(("jp", "/")))],
        [page(extra=hreflang(("jp", "/"), ("en-UK", "/")))],
        {"new_findings": ["/ hreflang-invalid"], "changed": ["/ html_meta.hreflang"]},
    ),
    "what an upgrade reads anew": (
        [as_released(page(extra=VERSIONS), robots=[])],
        [
            page(extra=VERSIONS + meta("googlebot", "noindex")),
            page("/de", h1=""),
            page("/de/mehr", record={"referrer": f"{SITE}/de"}),
        ],
        {},
    ),
    "a noindex on the night of an upgrade": (
        [as_released(page())],
        [page(extra=NOINDEX), page("/new")],
        {"new_findings": ["/ noindex"], "changed": ["/ html_meta.robots"], "added": ["/new "]},
    ),
}


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("diff") / "crawl.jsonl" for _ in range(2)]
    for side, path in enumerate(paths):
        path.write_bytes(on_hosts_of_their_own(case[side] for case in CASES.values()))
    return run_alone("diff", *paths, "--json").json


@pytest.mark.parametrize("name", CASES)
def test_the_news(output, name):
    number = list(CASES).index(name)
    lists = {key: of_case(number, output[key]) for key in news(output)}
    assert news(lists) == CASES[name][2]


def test_regressions_come_first_and_say_what_happened(run):
    images = meta("twitter:image", f"{SITE}/card.png"), meta("og:image", f"{SITE}/second.png")
    long = "Peat " * 200
    pairs = [
        (page("/a", h1=""), page("/a")),
        (page("/b"), failed("/b")),
        (page("/c", extra=images[0]), page("/c", extra=images[0], og_image="")),
        (page("/d", extra=images[1]), page("/d")),
        (page("/e"), page("/e", og_type=meta("og:type", "{{ type }}"))),
        (page("/f", h1=f"<h1>{long}wet</h1>"), page("/f", h1=f"<h1>{long}dry</h1>")),
        (page("/g", extra=product(5)), page("/g", extra=product(None))),
        (
            page("/moved"),
            page("/moved", record={"url": f"{SITE}/to", "redirects": [f"{SITE}/moved"]}),
        ),
        (page("/z"), page("/z", extra=NOINDEX)),
    ]
    old, new = map(list, zip(*pairs, strict=True))
    status, out, _ = run(
        "diff",
        [*old, page("/far")],
        [*new, page("/new")],
        "--all",
        "--disable",
        "og-*,rich-*,placeholder",
    )
    *sections, summary = out.replace(SITE, "").split("\n\n")
    said = {section.partition(" (")[0]: section for section in sections}
    assert list(said) == [
        "new: Page is hidden from search engines",
        "gone: Pages that are gone",
        "lost: No longer eligible for a rich result",
        "removed: Tags that vanished",
        "changed: Changed values",
        "added: New pages",
        "moved: Pages that moved",
        "not reached: Pages that this crawl did not reach",
        "fixed: No main heading",
    ]
    assert (status, summary) == (
        1,
        "1 page gone, 7 pages changed, 1 page added, 1 page moved, 1 page not reached, "
        "2 new findings, 1 fixed finding\n",
    )
    assert "(was HTTP 200: The page at /b | The Bog Almanac)" in said["gone: Pages that are gone"]
    assert "(now redirects to /to)" in said["moved: Pages that moved"]
    vanished, changed = said["removed: Tags that vanished"], said["changed: Changed values"]
    assert "/c\n    og:image:\n      - /card.png\n      + (nothing)" in vanished
    assert ("\n  /d\n" in vanished, "\n  /e\n" in vanished) == (False, False)
    assert "og:image: (1 of 2 removed)\n      - /second.png" in changed
    assert "og:type: (a placeholder)\n      - website\n      + {{ type }}" in changed
    assert "Peat wet\n      + …" in changed


def described(*texts):
    return [page(f"/{n}", description=meta("description", text)) for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("was", "now", "told"),
    [
        ("{}", "{}, and more", "added “, and more”"),
        ("{}: a guide", "{}", "removed “: a guide”"),
        ("{}.", "{} in winter.", "added “ in winter”"),
        ("{} for 1.50", "{} for 1.75", "“1.50” → “1.75”"),
    ],
)
def test_an_edit_that_pages_share_is_named_whatever_word_it_follows(run, was, now, told):
    texts = [f"All that a walker on the bog may want to know of {each}" for each in "ABC"]
    _, out, _ = run("diff", described(*map(was.format, texts)), described(*map(now.format, texts)))
    assert f"description changed: {told} (3 pages" in out


@pytest.mark.parametrize(
    ("was", "now", "told"),
    [
        ("{0} peat moss {0}", "{0} peat and moss {0}", "“…peat moss…” → “…peat and moss…”"),
        ("{0} {0} peat", "{0} {0} peat moss", "“…peat” → “…peat moss”"),
        ("Peat {0} {0}", "Moss {0} {0}", "“Peat all…” → “Moss all…”"),
    ],
)
def test_an_edit_of_a_long_value_is_shown_with_the_words_around_it(run, was, now, told):
    words = "all that a walker may want to know of the bog"
    _, out, _ = run("diff", described(was.format(words)), described(now.format(words)))
    assert told in out


def test_images_are_compared_only_when_both_crawls_checked_them(run):
    broken = [with_image(status=404)]
    assert run("diff", [page()], broken) == QUIET
    assert news(run("diff", [with_image()], broken, "--json").json) == {
        "new_findings": ["/ image-broken"]
    }


def test_a_field_can_be_ignored_by_its_tag_its_path_its_name_or_a_pattern(run):
    tags = ("og:site_name", "twitter:site", "twitter:title", "og:determiner")
    new = [page(extra="".join(meta(tag, "the") for tag in tags), h1="<h1>Another</h1>")]
    ignored = "og:site_name,twitter_card.site,title,og:det*"
    outcome = run("diff", [page()], new, "--ignore", ignored, "--json")
    assert news(outcome.json) == {"changed": ["/ html_meta.h1"]}


def test_trouble_exits_with_2_and_shows_no_password(run, tmp_path):
    for arguments, message in (
        ([[page()]], "holds only one crawl"),
        ([[page()], tmp_path / "none"], "does not exist"),
        ([[page()], []], "holds no records"),
        (["bob:secret@127.0.0.1"], "a file is wanted"),
        (["http://bob:se/cret@127.0.0.1/"], "a file is wanted"),
    ):
        status, _, err = run("diff", *arguments)
        assert (status, message in err, "cret" in err) == (2, True, False)


def test_a_report_is_no_reason_to_print(run, tmp_path):
    assert run("diff", [page()], [page()], "--html", tmp_path / "changes.html") == QUIET
    assert (tmp_path / "changes.html").exists()
