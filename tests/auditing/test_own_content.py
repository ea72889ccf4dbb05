"""A page's own content, and the rules that rest on it, on sites with and without landmarks."""

import random

import pytest

from meta_crawler import audit
from meta_crawler.records.site_file.history import open_history
from meta_crawler.records.site_file.text_changes import text_changes

SITE = "https://example.com"
_LETTERS = "eeeettaaooiinnsshrdlucmfwypb"


def prose(seed, words=60):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(_LETTERS, k=chance.randint(2, 8))) for _ in range(words))


def paragraphs(seed, count=4):
    return "".join(f"<p>{prose(f'{seed} {number}')}</p>" for number in range(count))


def with_landmarks(title, body):
    return f"""<nav><a href=/>Home</a> <a href=/post-0>Popular</a></nav>
        <main><h1>{title}</h1>{body}<footer>Filed by us</footer></main>
        <aside><p>{prose("about")}</p></aside>"""


def with_divs(title, body):
    return f"""<div><a href=/><img src=/logo.png></a></div><div><a href=/post-0>Popular</a></div>
        <div><h1>{title}</h1>{body}<div>Filed by us</div></div><div>{prose("about", 150)}</div>"""


def build(folder, bodies, theme=with_landmarks, heads=()):
    """Each page is its body, or its heading and body. The start page lists those not `-hidden`."""
    links = "".join(
        f"<li><a href=/{name}>To {name}</a>" for name in bodies if "-hidden" not in name
    )
    folder.mkdir(exist_ok=True)
    for name, page in ({"index": f"<p>{prose('home')}</p><ul>{links}</ul>"} | bodies).items():
        title, body = page if isinstance(page, tuple) else (name, page)
        head = dict(heads).get(name, "")
        html = f"<!doctype html><html {head}><title>{name}</title><body>{theme(title, body)}"
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
    return folder


def found(result, rule):
    return {f["url"].removeprefix(f"{SITE}/"): f for f in result.findings if f["rule"] == rule}


def teaser(number):
    return (
        f"<article><h2><a href=/post-{number}>Post {number}</a></h2>{paragraphs(number)}</article>"
    )


def town(name):
    text = "".join(f"<p>{prose(f'town {n}', 70)} {name * (n % 2)}</p>" for n in range(5))
    return f"Classes in {name}", text


@pytest.fixture(scope="module", params=[with_landmarks, with_divs])
def blog(request, tmp_path_factory):
    bodies = {f"post-{number}": paragraphs(number) for number in range(12)}
    bodies["post-1"] += f"<p>{prose('x')} <a href=/post-0>the first post</a></p>"
    bodies["post-2"] += "<p><a rel='ugc nofollow' href=/prices-hidden>prices</a> at a glance</p>"
    bodies["post-3"] += """<figure><a href=/post-4><img src=/a.png></a></figure>
        <p><a href=/post-5><img src=/a.png></a> <a href=/post-5>five</a> <a href=#top></a>
        <a href=/post-6 title=Six></a> <a href=/post-7><svg><title>Seven</title></svg></a></p>"""
    bodies |= {f"tag-{number}": teaser(1) + teaser(number + 2) for number in range(9)}
    bodies |= {name: town(name) for name in ("Leeds", "York", "Hull")}
    bodies["Hull"] = bodies["Hull"][0], bodies["Hull"][1] + "".join(map(teaser, range(7, 11)))
    bodies |= {
        "stew": ("Stew", f"<p>3 May 2026</p>{paragraphs('stew')}"),
        "stew-2": ("Stew", f"<p>4 June 2026</p>{paragraphs('stew')}"),
        "half-stew": paragraphs("stew", 2) + paragraphs("other", 2),
        "english": ("Soup", paragraphs("soup")),
        "american": ("Soup", paragraphs("soup")),
        "empty": "",
        "note": "<p>Coming soon.</p>",
        "gallery": "".join(f"<img src=/{number}.png alt=Bog>" for number in range(4)),
        "film": "<video src=/film.mp4></video>",
        "write": "<form><input name=from><textarea name=message></textarea></form>",
        "call": "<p>Ring +44 113 496 0000.</p>",
        "one-post": teaser(3),
        "prices-hidden": paragraphs("prices"),
    }
    heads = {"english": "lang=en-GB", "american": "lang=en-US"}
    folder = build(tmp_path_factory.mktemp("blog"), bodies, request.param, heads)
    with audit(folder, url=SITE) as result:
        yield result


def test_own_words_leave_out_the_template_and_the_teasers(blog):
    words = dict(blog.sql("SELECT url[21:], own_words FROM pages"))
    assert [words[name] for name in ("post-0", "post-5", "empty", "note", "tag-0")] == [
        *(241, 241, 1, 3, 1)
    ]
    assert words["post-1"] > 300, "though ten lists have its whole text"


def test_only_pages_with_nothing_to_show_are_thin(blog):
    thin = found(blog, "content-thin")
    assert {name: finding["value"] for name, finding in thin.items()} == {
        "empty": "1 word of its own",
        "note": "3 words of its own",
    }


def test_copies_and_near_copies_are_told_apart(blog):
    assert set(found(blog, "content-duplicate")) == {"stew", "stew-2"}
    similar = found(blog, "content-similar")
    assert set(similar) == {"Leeds", "York", "Hull"}
    assert all(90 <= int(finding["detail"][:2]) <= 99 for finding in similar.values())


def test_links_in_the_template_are_not_in_the_content(blog):
    links = "SELECT text, in_content FROM links WHERE source LIKE '%/post-1' AND target LIKE '%-0'"
    assert dict(blog.sql(links)) == {"Popular": False, "the first post": True}
    counts = "SELECT inlinks, content_inlinks FROM urls WHERE url = ?"
    assert blog.sql(counts, [f"{SITE}/post-0"]) == [(blog.pages - 1, 2)]


def test_a_link_needs_a_text_and_a_page_a_followed_link(blog):
    bare = [(f["url"], f["value"]) for f in blog.findings if f["rule"] == "link-text-missing"]
    assert bare == [(f"{SITE}/post-3", f"{SITE}/post-4")]
    assert set(found(blog, "page-only-nofollow")) == {"prices-hidden"}


@pytest.mark.parametrize("theme", [with_landmarks, with_divs])
def test_a_site_of_four_pages_has_a_template_too(tmp_path, theme):
    same = "Stew", paragraphs("stew")
    with audit(build(tmp_path, {"a": same, "b": same, "c": ""}, theme), url=SITE) as result:
        assert set(found(result, "content-duplicate")) == {"a", "b"}
        assert set(found(result, "content-thin")) == {"c"}


def test_text_that_most_pages_copy_is_no_template(tmp_path):
    bodies = {f"town{number}": town(prose(number, 1)) for number in range(30)}
    with audit(build(tmp_path, bodies | {"about": paragraphs(1)}, with_divs), url=SITE) as result:
        assert set(found(result, "content-similar")) == set(bodies)
        assert not found(result, "content-thin")


def test_a_text_without_spaces_is_compared_too(tmp_path):
    def text(seed):
        return "".join(chr(0x4E00 + n) for n in random.Random(seed).choices(range(900), k=400))

    bodies = {"a": text(1), "b": text(1)[:200] + "北京" + text(1)[200:], "c": text(2)}
    with audit(build(tmp_path, bodies), url=SITE) as result:
        assert set(found(result, "content-similar")) == {"a", "b"}


def test_related_posts_do_not_make_an_empty_post_a_list(tmp_path):
    def related(number):
        others = (f"<li><a href=/post-{(number + n) % 12}>On {number + n}</a>" for n in (1, 2, 3))
        return f"<ul>{''.join(others)}</ul>"

    bodies = {f"post-{n}": paragraphs(n) * bool(n) + related(n) for n in range(12)}
    with audit(build(tmp_path, bodies), url=SITE) as result:
        assert set(found(result, "content-thin")) == {"post-0"}


def test_only_a_change_in_a_pages_own_text_is_one(tmp_path):
    def night(number):
        bodies = {
            f"post-{n}": f"""{paragraphs(n)}
                <ul><li><a href=/post-{number}>{prose(n + 99 * number, 4)}</a></ul>
                <p>Generated 10:0{number}</p><div>{prose(f"banner {number}")}</div>"""
            for n in range(10)
        }
        bodies["latest"] = teaser(number) + teaser(number + 1)
        counter = f"<p>{prose('introduction')}</p><p>{7 + number} results</p>"
        bodies["category"] = counter + teaser(number + 2) + teaser(number + 3)
        bodies["replaced"] = paragraphs(f"night {number}") + teaser(number + 4) + teaser(9)
        bodies["edited"] = f"<p>{prose('a', 150)} {'not ' * number} {prose('b', 150)}</p>"
        path = tmp_path / f"{number}.duckdb"
        audit(build(tmp_path / "site", bodies), url=SITE, overwrite_output=path).close()
        return path

    with open_history([night(0), night(1)], apart=True) as history:
        for name, run in zip(("old", "new"), history.runs, strict=True):
            history.load(name, [run])
        changes = text_changes("old", "new", "SELECT id AS old_id, id AS new_id FROM new.pages")
        rows = history.db.execute(
            f"""SELECT url[21:], words_before, words_after, likeness
                FROM ({changes}) JOIN new.pages ON id = new_id ORDER BY 1"""
        ).fetchall()
    assert rows == [
        ("edited", 301, 302, pytest.approx(1, abs=0.03)),
        ("replaced", 241, 241, pytest.approx(0, abs=0.1)),
    ]
