"""The headline, authors and dates, from what the page shows."""

import pytest

from tests.extract.pages import PROSE, SITE, article, json_ld, meta, node, read, result

HEADLINE = "How peat forms"
TITLE = f"<title>{HEADLINE} | Bog Almanac</title>"
H1 = f"<h1>{HEADLINE}</h1>"
SIGNED = '<span class="author">Ivo Ek</span> <time datetime="2019-09-09">9 Sep 2019</time>'


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (TITLE, ""),
        (TITLE, f"<h1>Bog Almanac</h1>{H1}"),
        (TITLE, f'<h1><a href="/">Notes from the moss</a></h1><h2>{HEADLINE}</h2>'),
        (TITLE, f'<h1><span class="kicker">Soil</span> {HEADLINE}</h1>'),
        (TITLE, f"<h1><small>Soil</small><br>{HEADLINE}</h1>"),
        (TITLE, f'<h1>{HEADLINE}<a class="headerlink" href="#top">¶</a></h1>'),
        (TITLE, "<h1>How peat<br>forms</h1>"),
        (f"<title>{HEADLINE}</title>", f"<div>{f'<h2>Name</h2><p>{PROSE}</p>' * 3}</div>"),
        (TITLE, f"<div class=title>{HEADLINE}</div><h1>1</h1><h1>2. {HEADLINE} now</h1><h1>3</h1>"),
        (TITLE, "<h1><span>How peat</span><span>forms</span></h1>"),
        ("", f'<h1><b class="section-title">{HEADLINE}</b><a class="anchor">#</a></h1>'),
        (f"<title>Almanac » {HEADLINE}</title>", ""),
        (f"<title>{HEADLINE} - Fen Post</title>" + meta("og:site_name", "Fen Post"), ""),
        ("<title>Peat formation explained in 5 steps</title>", f"<main>{H1}</main>"),
        (f"<title>{HEADLINE}</title>" + meta("og:title", "Almanac"), ""),
        ("<title>Almanac</title>", f"<div><h2>{HEADLINE}</h2><p>{PROSE}</p><p>{PROSE}</p></div>"),
    ],
)
def test_headline(head, body):
    assert result(head, body)["headline"] == HEADLINE


@pytest.mark.parametrize("mark", ["|", "—", "·"])
@pytest.mark.parametrize("tag", ["h1", "h2"])
def test_a_masthead_that_is_longer_than_the_headline(mark, tag):
    name = "The Almanac of Northern Bogs"
    body = f"<h1>{name.lower()}</h1><div><{tag}>Peat<a href=#peat>#</a></{tag}><p>{PROSE}</p></div>"
    found = result(f"<title>Peat {mark} {name}</title>", body)
    assert (found["headline"], found["site_name"]) == ("Peat", name)


def test_a_dash_may_belong_to_the_headline():
    assert result("<title>Cork - Sligo by bus</title>")["headline"] == "Cork - Sligo by bus"


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("<p>By Tova Hal</p>", ["Tova Hal"]),
        ("<p>By Tova Hal and Ivo Ek | 3 May 2021</p>", ["Tova Hal", "Ivo Ek"]),
        ("<p>Von <a href=/t>Tova Hal</a> und <a href=/i>Ivo Ek</a></p>", ["Tova Hal", "Ivo Ek"]),
        ('<p class="byline">Posted on 3 May 2021 by <a href=/t>tova</a></p>', ["tova"]),
        ('<p class="author vcard"><a class="url fn" href=/t>Tova Hal</a></p>', ["Tova Hal"]),
        ('<p class="vcard"><span class="fn">Tova Hal</span></p>', ["Tova Hal"]),
        ('<a class="p-author h-card" href=/t>Tova Hal</a>', ["Tova Hal"]),
        ("<a rel=author href=/t>Tova Hal</a>, <a rel=author>Ivo Ek</a>", ["Tova Hal", "Ivo Ek"]),
        ('<div class="author"><b>Tova</b> <b>Hal</b><p>Science editor</p></div>', ["Tova Hal"]),
        ('<a href="/author/tova">Tova van Hal</a>', ["Tova van Hal"]),
        (f"{f'<p>{PROSE}</p>' * 40}<p>Text: Tova Hal</p>", ["Tova Hal"]),
        ("<p>By design, drains are blocked.</p>", []),
        ('<figure><figcaption class="author">Ivo Ek</figcaption></figure>', []),
        ('<p class="photo-credit">By Ivo Ek</p>', []),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_byline(byline, authors):
    assert result(TITLE, article(byline))["authors"] == authors


@pytest.mark.parametrize(
    ("dateline", "published", "modified"),
    [
        (
            '<time datetime="2021-05-03T09:00+01:00">Monday</time>',
            "2021-05-03T09:00:00+01:00",
            None,
        ),
        ('<abbr class="published" title="2021-05-03">Monday</abbr>', "2021-05-03", None),
        ('<time class="dt-published">3 May 2021</time>', "2021-05-03", None),
        ('<time class="updated">3 May 2021</time>', "2021-05-03", "2021-05-03"),
        ("<p>Veröffentlicht am 03.05.2021</p>", "2021-05-03", None),
        ("<p>Updated <time>7 June 2022</time></p>", None, "2022-06-07"),
        (
            "<p>Updated <time>7 June 2022</time></p><p>Published <time>May 3, 2021</time></p>",
            "2021-05-03",
            "2022-06-07",
        ),
        ("<p>The cutters first came to this bog on 3 May 1921 with two horses.</p>", None, None),
        ('<p class="event-date">3 May 2021</p>', None, None),
        ("<p>© 2021 Bog Almanac</p>", None, None),
    ],
)
def test_dateline(dateline, published, modified):
    found = result(TITLE, article(dateline))
    assert (found["published"], found["modified"]) == (published, modified)


def test_a_date_in_the_url():
    assert result(TITLE, article(), url=f"{SITE}/2021/05/03/peat")["published"] == "2021-05-03"


@pytest.mark.parametrize(
    "beside",
    [
        f'<section id="comments">{SIGNED}</section>',
        f'<div itemscope itemtype="https://schema.org/Comment">{SIGNED}</div>',
        f"<aside><h2>Also</h2>{SIGNED}</aside>",
        f'<div class="related-posts">{SIGNED}</div>',
        f"<article><h2><a href=/fen>Fens</a></h2>{SIGNED}</article>",
        f"<footer>{SIGNED}</footer>",
    ],
)
def test_what_stands_beside_the_article_does_not_sign_it(beside):
    found = result(TITLE, article() + beside)
    assert (found["authors"], found["published"]) == ([], None)


def entries(tag):
    return "".join(
        f"<{tag}><h2><a href=/{day}>Note</a></h2><time>{day} May 2021</time>"
        f"<p class=author>Ivo Ek</p></{tag}>"
        for day in (3, 4, 5)
    )


@pytest.mark.parametrize(
    ("head", "body", "path"),
    [
        ("", f"<h1>Welcome</h1>{SIGNED}", "/"),
        ("", f"<h1>Archive</h1>{entries('article')}", "/archive"),
        ("", f"<h1>Archive</h1><ul>{entries('li')}</ul>", "/archive"),
        ("", f"<h1>Archive</h1>{entries('div')}", "/archive"),
        (meta("og:type", "product"), f"<h1>Boots</h1>{SIGNED}", "/boots"),
        (json_ld(node("MusicEvent", name="Bog songs")), f"<h1>Bog songs</h1>{SIGNED}", "/songs"),
    ],
    ids=["home", "articles", "list", "divisions", "product", "event"],
)
def test_home_pages_listings_and_products_are_unsigned(head, body, path):
    found = result(head, f"{body}<footer>© 2021</footer>", url=SITE + path)
    assert (found["authors"], found["published"]) == ([], None)


@pytest.mark.parametrize("declared", ["Bog Almanac", "almanac.invalid", "thal", "Staff Writer"])
def test_a_person_comes_before_the_site_or_a_user_name(declared):
    head = meta("og:site_name", "Bog Almanac") + json_ld(node(author=declared))
    record = read(head, article("<p>By Tova Hal</p>"))
    assert (record["result"]["authors"], record["origin"]["authors"]) == (["Tova Hal"], "content")
    assert record["result"]["author"] == declared


@pytest.mark.parametrize(
    ("shown", "published"),
    [
        ('<time datetime="2021-05-03T21:12:00-05:00"></time>', "2021-05-03T21:12:00-05:00"),
        ("<p>May 3, 2021 9:12 pm</p>", "2021-05-03T21:12:00-05:00"),
        ("<p>May 3, 2021</p>", "2021-05-03"),
        ("<p>May 9, 2021</p>", "2021-05-04T02:12:00+00:00"),
    ],
)
def test_a_time_in_utc_is_given_as_the_publisher_shows_it(shown, published):
    head = meta("article:published_time", "2021-05-04T02:12:00Z")
    assert result(head, article(shown))["published"] == published


@pytest.mark.parametrize(("above", "below"), [(20, 6000), (6000, 20), (6000, 0)])
def test_labelled_credits_by_either_end_of_a_long_page(above, below):
    entry = "<p><code>dig()</code> Cuts a sod.</p>"
    credits = "<p>Author: Ivo Ek</p><p>Published on 9 September 2019</p>"
    found = result(TITLE, f"{H1}{entry * above}{credits}{entry * below}")
    assert (found["authors"], found["published"]) == (["Ivo Ek"], "2019-09-09")
