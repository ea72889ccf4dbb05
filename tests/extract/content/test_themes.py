"""Credits as common themes and papers write them, and what only looks like them."""

import pytest

from tests.extract.content.test_credits import DAY, lines, page
from tests.extract.pages import meta, result


@lines("""
<p>By&nbsp;Tova&nbsp;Hal</p>
<p>By      Tova Hal</p>
<p>By Tova Hal May 3, 2021</p>
<p>By Tova Hal Staff Writer</p>
<p>By Tova Hal, Fen Post Staff Writer</p>
<p>Published May 3, 2021 at 9:12am EDT by Tova Hal</p>
<p>Guest post by Tova Hal</p>
<p>Author(s): Tova Hal</p>
<p>Von unserer Redakteurin Tova Hal</p>
<p>Von Tova Hal, ARD-Studio Stockholm</p>
<p>von Tova Hal (Text) und Ivo Ek (Fotos)</p>
<p>Par Tova Hal le lundi 3 mai 2021, 09:12</p>
<p>Pubblicato il 3 maggio 2021 da Tova Hal</p>
<a href="/?author=4">Tova Hal</a>
""")
def test_a_byline(line):
    assert result(body=page(line))["authors"] == ["Tova Hal"]


@lines("""
<p>Das Interview führte Tova Hal.</p>
<p>This article was written by Tova Hal.</p>
<p>(Autor: Tova Hal)</p>
""")
def test_a_closing_credit(line):
    assert result(body=page(end=line))["authors"] == ["Tova Hal"]


@lines("""
<ul class=authors><li>Tova Hal</li><li>Ivo Ek</li></ul>
<p><a href=/author/t>Tova Hal</a> and <a href=/author/i>Ivo Ek</a></p>
""")
def test_several_writers(line):
    assert result(body=page(line))["authors"] == ["Tova Hal", "Ivo Ek"]


@pytest.mark.parametrize(
    ("declared", "name"),
    [("Anna Hal for the Fen Post", "Anna Hal"), ("World Wide Fund for Nature",) * 2],
)
def test_only_a_person_has_an_employer(declared, name):
    assert result(meta("author", declared))["authors"] == [name]


@lines("""
<p>May 3<sup>rd</sup>, 2021</p>
<p>03-May-21</p>
<p>٣ مايو ٢٠٢١</p>
<p>Mon, 05/03/2021 - 09:12</p>
<p>Mon, 03/05/2021</p>
<p>Received: 2 January 2021 / Accepted: 4 April 2021 / Published: 3 May 2021</p>
<p>Pressemitteilung der Stadt Moorbach vom 3. Mai 2021</p>
<p>OSLO, May 3, 2021 (FEN WIRE) -- The bog grows slowly through the years, as people know.</p>
<p>03.05.2021 Das Moor wächst langsam, und die Leute wissen das, denn sie stechen es seit jeher.</p>
<link rel=canonical href=/2021/05/03/peat>
<script>data = {"post": {"publishedAt": "2021-05-03T09:12:00Z"}}</script>
""")
def test_a_date(line):
    assert result(body=page(line))["published"][:10] == DAY


@pytest.mark.parametrize(("host", "day"), [("fen.co.uk", DAY), ("fen.com", None)])
def test_a_countrys_domain_orders_day_and_month(host, day):
    assert result(body=page("<p>03/05/2021</p>"), url=f"https://{host}/peat")["published"] == day


def test_a_date_that_is_shown_beats_one_in_a_script():
    script = '<script>data = {"publishDate": "2022-06-07"}</script>'
    assert result(script, page("<p>3 May 2021</p>"))["published"] == DAY


@lines("""
<p>Titel: Das Moor<br>Autor: Ivo Ek<br>Verlag: Moos<br>Erschienen: 03.05.2021</p>
<table><tr><th>Author<td>Ivo Ek<tr><th>Published<td>3 May 2021<tr><th>ISBN<td>978</table>
<p>Date: 3 May 2021</p><p>Venue: Town Hall</p>
<p>Applications close 3 May 2021</p>
<p>Tue, 05/03/2021</p>
<div class=bookmark-card><a href=/x>Fens <span class=author>Ivo Ek</span></a></div>
<div class=teaser><a href=/x>Fens</a><span>3 May 2021</span></div>
<p>Starring <a href=/profile/ivo>Ivo Ek</a></p>
<p class=firma>Moos Torfwerk GmbH</p>
<p class=author>Senior Science Correspondent</p>
<h2>By The Numbers</h2>
<script>data = [{"publishedAt": "2021-05-03"}, {"publishedAt": "2020-01-01"}]</script>
<script>data = {"relatedPosts": [{"publishedAt": "2021-05-03"}]}</script>
<script>data = {"unpublishDate": "2021-05-03"}</script>
""")
@pytest.mark.parametrize("place", ["header", "end"])
def test_what_is_no_credit(line, place):
    found = result(body=page(**{place: line}))
    assert (found["authors"], found["published"]) == ([], None)


@lines("""
<h2>Works cited</h2><p><span class=author>Ivo Ek</span>. Fens.</p>
<div><a href=/x>Fens drain</a><span class=author>Ivo Ek</span></div>
""")
def test_the_writer_of_another_work(line):
    assert result(body=page(end=line))["authors"] == []


def test_the_masthead_shows_today():
    masthead = "<header><a href=/>Fen Post</a><span class=date>3 May 2021</span></header>"
    assert result(body=f"{masthead}<article>{page()}</article>")["published"] is None
