"""Names and dates that are the page's own, and those that only stand on it."""

import pytest

from tests.extract.pages import PROSE, json_ld, meta, node, read, result

TEXT = f"<p>{PROSE}</p>" * 4
DAY = "2021-05-03"


def page(header="", end=""):
    return f"<h1>How peat forms</h1>{header}{TEXT}{end}"


def lines(text):
    return pytest.mark.parametrize("line", text.strip().splitlines())


@lines("""
<div class=author-info>Tova Hal</div><div class=author-info><a href=#c>Comment Now</a></div>
<div class=author>Tova Hal</div><div class=author><button>Jetzt Spenden</button></div>
<div class=author>Tova Hal</div><div class=author><a href=/t>Tous Ses Articles</a></div>
<p><span class=author>Tova Hal</span> Photo: <span class=author>Ivo Ek</span></p>
<p>Foto: <span class=author>Ivo Ek</span></p><p>Von Tova Hal</p>
<p>Illustration by <a rel=author href=/i>Ivo Ek</a></p><p>By Tova Hal</p>
<p class=byline>Words by Tova Hal, photographs by Ivo Ek</p>
<p class=byline>By Tova Hal | Translated by Ivo Ek</p>
<p class=byline>By Tova Hal, BBC Wales</p>
<p><span class=author-label>Written by</span> <a href=/t>Tova Hal</a></p>
<p><span class=author>Über den Autor</span></p><p class=author>Tova Hal</p>
<a class=author-link href=/author/t>All articles by Tova Hal</a><p>By Tova Hal</p>
<p><a href=/autoren/tova-hal>Tova Hal</a></p>
<dl><dt>Auteur</dt><dd>Tova Hal</dd></dl>
<table><tr><td>Autor:</td><td>Tova Hal</td></tr></table>
<p>3. Mai 2021, 10:15 Uhr von Tova Hal</p>
<p>Автор: Tova Hal</p>
<p>3 May 2021 / by Tova Hal</p>
<div data-testid=author-name>Tova Hal</div>
<div id=author>Tova Hal</div>
<p>Ein Gastbeitrag von Tova Hal</p>
<p>Text und Fotos: Tova Hal</p>
<p>Posted in Bogs by Tova Hal</p>
<p>Door Tova Hal op 3 mei 2021</p>
<div class=author>Tova Hal</div><div class=author><a href=/x>Artikel Vorlesen</a></div>
""")
def test_the_author_by_the_heading(line):
    assert result(body=page(line))["authors"] == ["Tova Hal"]


@pytest.mark.parametrize(
    "body",
    [
        page(end="<p>Von Anna Hal</p>"),
        page(end=TEXT * 30 + "<p>Autor/-in: Anna Hal</p>"),
    ],
    ids=range(2),
)
def test_a_name_at_the_end(body):
    assert result(body=body)["authors"] == ["Anna Hal"]


@pytest.mark.parametrize(
    "body", [page(f"<p>Oslo (AFP) - {PROSE}</p>"), page(end=f"<p>{PROSE} (AFP)</p>")], ids=range(2)
)
def test_an_agency_signs_what_no_one_else_does(body):
    assert result(body=body)["authors"] == ["AFP"]
    assert result(body=body + "<p>Text: Tova Hal</p>")["authors"] == ["Tova Hal"]


@lines("""
<p>Foto: <span>dpa</span></p>
<table class="infobox vcard"><tr><th class=fn>Ivo Ek</table>
<div class=vcard><b class=fn>Ivo Ek</b><span class=tel>555 0100</span></div>
<div class=h-card><b class="p-name fn">Ivo Ek</b><p class=p-job-title>Cutter</p></div>
<blockquote><p>Moss is slow.</p><span class=author>Ivo Ek</span></blockquote>
<div class=quote><span class=quote-author>Ivo Ek</span></div>
<div class=book><span class=book-author>Ivo Ek</span></div>
<p>Photo by <a href=/author/ivo>Ivo Ek</a></p>
<p class=author>Foto: Ivo Ek</p>
<p class=byline>Photograph by Ivo Ek</p>
<p class=byline>Photograph: Ivo Ek/Fen Pictures</p>
<p class=author>© Ivo Ek</p>
<p><span>Bild</span> <span>von</span> <span>Ivo Ek</span></p>
<figure><img src=/p.jpg><span class=author>Ivo Ek</span></figure>
<div><img src=/p.jpg><span class=credit>By Ivo Ek</span></div>
<a class=author-link href=/author/ivo>View All Posts</a>
<a class=author-link href=/autor/ivo>Alle Artikel von</a>
<a class=author href=/a>Más Artículos</a>
<span class=author>Autor:</span>
<span class=author>Zuletzt geändert</span>
<button class=author-follow>Follow</button>
<a href=/authors/join>Become An Author</a>
<p>We walked the bog one morning with <a href=/author/ivo>Ivo Ek</a> and his dog.</p>
<p>Raised Bogs | 3 May 2021</p>
<p>Author of</p>
<div class=photo><img src=/p.jpg><span class=author>Ivo Ek</span></div>
<p class=author>Ivo Ek / Getty Images</p>
<h3>Contact</h3><p>Anna Hal</p>
<ol class=references><li><span class=author>Ivo Ek</span>, Fens</li></ol>
<div class=biblioentry><span class=authorgroup>Ivo Ek</span>, Fens</div>
<svg><text>BY</text><text>depth</text></svg>
<p>By default, <code>auger</code> takes one core</p>
""")
@pytest.mark.parametrize("place", ["header", "end"])
def test_a_name_that_is_not_the_authors(line, place):
    assert result(body=page(**{place: line}))["authors"] == []


@pytest.mark.parametrize(
    ("line", "author"),
    [
        ("<span class=tweet-author-name>Ivo Ek</span>", "Tova Hal"),
        ("<span class=featured-author>Ivo Ek</span>", "Tova Hal"),
        ("<p class=vcard><span class=fn>Ivo Ek</span></p>", "Tova Hal"),
        ("<a href=/author/ivo>Ivo Ek</a>", "Tova Hal"),
        ("<p>By Ivo Ek</p>", "Ivo Ek"),
    ],
)
def test_a_sites_owner_yields_only_to_a_plain_byline(line, author):
    found = result(meta("author", "Tova Hal"), page(line), url="https://tovahal.invalid/peat")
    assert found["authors"] == [author]


def test_the_end_of_a_sentence_is_no_byline():
    line = f"<p>{PROSE} It was measured in <a href=/s>a survey</a> by Ivo Ek on 3 May 2021.</p>"
    found = result(body=page(line))
    assert (found["authors"], found["published"]) == ([], None)


def test_a_surname_may_be_the_word_of_a_label():
    assert result(body=page("<p>By Anna Link</p>"))["authors"] == ["Anna Link"]


def test_a_sites_owner_stays_among_its_authors():
    head = json_ld(node(author=["Tova Hal", "Ivo Ek"]))
    assert result(head, url="https://tovahal.invalid/peat")["authors"] == ["Tova Hal", "Ivo Ek"]


@lines("""
<p>3 May 2021</p>
<p>Monday, May 3rd, 2021 at 9:12 am</p>
<p>Berlin, den 3. Mai 2021</p>
<p>(03.05.2021)</p>
<p>Stand: 03.05.2021</p>
<p>Pressemitteilung vom 03.05.2021</p>
<p>Publié le 3 mai 2021 par Tova Hal</p>
<p>Opublikowano: 3 maja 2021</p>
<p>发布时间：2021年5月3日</p>
<p><b>Date:</b> 3 May 2021</p>
<dl><dt>Veröffentlicht</dt><dd>3. Mai 2021</dd></dl>
<table><tr><th>Fecha</th><td>3 de mayo de 2021</td></tr></table>
<p>By <a href=/t>Tova Hal</a> on 3 May 2021</p>
<p>Written by Tova Hal and Ivo Ek for the almanac on May 3, 2021.</p>
<div>Gespeichert von <span>hal</span> am 3. Mai 2021 - 09:12</div>
<p>This entry was posted on Monday, May 3rd, 2021 at 9:12 am and is filed under Bogs and Fens. You can follow any responses.</p>
<p>Dieser Beitrag wurde am 3. Mai 2021 von Tova Hal in Moore veröffentlicht.</p>
<p>Posted in <a href=/b>Bogs</a> on <a href=/peat>3 May 2021</a></p>
<p>Tova Hal, 3 May 2021</p>
<p>3.<a href=/m>Mai 2021</a> um 09:43</p>
<div><b>May</b><b>3</b><b>2021</b></div>
<p>Updated 7 June 2022 | Published 3 May 2021</p>
<p>Mittwoch, 3. Mai, 2021 um 09:43</p>
""")  # noqa: E501
@pytest.mark.parametrize("place", ["header", "end"])
def test_the_date_by_the_heading_or_at_the_end(line, place):
    body = f"<div><div><div><div>{page(**{place: line})}</div></div></div></div>"
    assert result(body=body)["published"][:10] == DAY


@pytest.mark.parametrize(
    "body",
    [
        "<p>3 May 2021</p>" + page(),
        f"<h1>How peat forms <small>3 May 2021</small></h1>{TEXT}",
        page(TEXT * 30 + "<p>Erstellt am 3. Mai 2021</p>"),
        page(TEXT * 5 + "<p><span class=author>Tova Hal</span> · <span>3 May 2021</span></p>"),
        page("<h2>A slow story</h2><p>3 May 2021</p>"),
        page(end="<p>&nbsp;</p><p>&nbsp;3 May 2021</p>"),
    ],
    ids=["above", "inside", "far label", "far byline", "deck", "spaces"],
)
def test_the_date_elsewhere(body):
    assert result(body=body)["published"] == DAY


@pytest.mark.parametrize("path", ["2021/5/3/a", "2021/may/03/a", "2021/0503/a", "03-05-2021"])
def test_the_date_in_a_url(path):
    assert result(body=page(), url=f"https://almanac.invalid/{path}")["published"] == DAY


@lines("""
<ol class=references><li><cite>Fen Post<span class=reference-accessdate>. Retrieved May 3, 2021</span></cite></ol>
<p>Fen Post, abgerufen am <span class=date>3. Mai 2021</span></p>
<p><cite>Fen Post, <time>3 May 2021</time></cite></p>
<p>See <b>also</b> these:</p><h2>Sources</h2><ul><li>Fen Post, <span class=date>3 May 2021</span></ul>
<p>Consulté le 3 mai 2021</p>
<blockquote><p>Moss!</p>— Ivo Ek <a href=/s>May 3, 2021</a></blockquote>
<p>The cutters first came to this bog on <time datetime=2021-05-03>3 May</time> with two horses.</p>
<p><time datetime=2021-05-03>3 May 2021</time> was the day on which the cutters first came to this bog.</p>
<p>The survey of the fen was published on 3 May 2021.</p>
<table class=infobox><tr><th>Opened<td><time>3 May 2021</time></table>
<p>Born: 3 May 2021</p>
<p><b>When:</b> <time>3 May 2021</time></p>
<dl><dt>Anmeldeschluss</dt><dd>3. Mai 2021</dd></dl>
<p>Next walk 3 May 2021</p>
<p>Join us on 3 May 2021</p>
<p>1–3 May 2021</p>
<p>Vom 1. bis 3. Mai 2021</p>
<p>3 May 2021, 19:00–21:00</p>
<p class=date>3 May 2021 – 9 May 2021</p>
<div itemscope itemtype=https://schema.org/Event><time>3 May 2021</time></div>
<div class=next-episode><a href=/12>Fens</a> <time>3 May 2021</time></div>
<div><a href=/11>Episode 11: Why the fens drain <time>3 May 2021</time></a></div>
<p><a href=/11>Episode 11: Why the fens drain</a> <time>3 May 2021</time></p>
<p>A <b>long</b> series.</p><section><h2>Earlier in this series</h2><div><a href=/11>Fens</a><time>3 May 2021</time></div></section>
<div><h3><a href=/11>Why fens drain</a></h3><p>Published 3 May 2021</p></div>
<p>Published 3 May 2099</p>
<p>Source: Fen Post, 3 May 2021</p>
<p>New in edition 2.1 (3 May 2021):</p>
""")  # noqa: E501
@pytest.mark.parametrize("place", ["header", "end"])
def test_a_date_that_is_not_the_pages(line, place):
    assert result(body=page(**{place: line}))["published"] is None


@lines("""
<h2>References</h2><p>Ek, I. (3 May 2021). Fens.</p>
<ul><li><a href=/1>One</a> <i class=date>3 May 2021</i><li><a href=/2>Two</a></ul>
<table><tr><td>Flood<td class=date>3 May 2021</table>
<div><span class=date>3 May 2021</span> Town Hall</div>
<p><a href=/x>Fens drain</a> (3 May 2021)</p>
""")
def test_below_the_text_a_date_belongs_to_its_row(line):
    assert result(body=page(end=line))["published"] is None


@pytest.mark.parametrize(
    ("head", "name", "origin"),
    [
        ("<title>How peat forms - Fen Post</title>", "Fen Post", "content"),
        ("<title>Fen Post » How peat forms</title>", "Fen Post", "content"),
        ("<title>How peat forms | Soil | Fen Post</title>", "Fen Post", "content"),
        ("<title>Peat explained | Fen Post</title>", "Fen Post", "content"),
        ("<title>Almanac: Peat explained</title>", "Almanac", "content"),
        (meta("DC.publisher", "Fen Post"), "Fen Post", "html_meta"),
        (meta("publisher", "https://social.invalid/fen"), None, None),
        ("<title>How peat forms - Page 2</title>", None, None),
        ("<title>How peat forms - a slow story</title>", None, None),
        ("<title>Cork - Sligo by bus</title>", None, None),
    ],
)
def test_the_sites_name(head, name, origin):
    record = read(head, page())
    assert (record["result"]["site_name"], record["origin"]["site_name"]) == (name, origin)
