"""What the option `text` keeps of a page, and what it leaves out."""

import json

import pytest

from meta_crawler import from_string
from meta_crawler.errors import OptionError
from tests.extract.pages import PROSE, article, codes, html, read

DECOY = "This long sentence belongs to something that surrounds the text of the page itself."
MORE = "Cutters drained the moss by hand, and stacked the turves in the wind until the autumn."
WHOLE = f"How peat forms\n\n{PROSE}\n\n{MORE}"
PARAGRAPHS = f"<p>{PROSE}</p><p>{MORE}</p>"
LINKS = "<li><a href=/a>Another story of the moors</a>" * 4
GERMAN = (
    "Das Hochmoor wächst nur langsam, weil der Torf im Wasser nicht verrottet. Wer das "
    "Hochmoor besucht, sieht den Torf an den alten Gräben und hört den Brachvogel."
)


def text_of(body, **more):
    return read(body=body, text="plain", **more)["text"]


def test_it_is_off_by_default_and_changes_nothing_else():
    body = article("<p class=byline>By Tova Hal</p><img src=/bog.jpg>", PARAGRAPHS)
    without, with_text = read(body=body), read(body=body, text="markdown")
    assert without["text"] is None
    assert (without["result"], without["source"]) == (with_text["result"], with_text["source"])


def test_an_unknown_format_is_refused():
    with pytest.raises(OptionError, match="text must be plain or markdown"):
        from_string("", text="html")


@pytest.mark.parametrize(
    "decoy",
    [
        f"<nav><p>{DECOY}</p></nav>",
        f"<aside><p>{DECOY}</p></aside>",
        f"<footer><p>{DECOY}</p></footer>",
        f"<div hidden>{DECOY}</div>",
        f"<noscript>{DECOY}</noscript>",
        f"<div id=cookie-notice><p>{DECOY}</p></div>",
        "<p>We use cookies to give you the best visit that this site can offer.</p>",
        f"<section id=comments><h2>Comments</h2>{f'<p>{DECOY}</p>' * 50}</section>",
        f"<div class=share-buttons>{DECOY}</div>",
        f"<form><p>{DECOY}</p><input><button>Send</button></form>",
        f"<figure><img src=/a.jpg><figcaption>{DECOY}</figcaption></figure>",
        f"<div><h3><a href=/other>Another story</a></h3><p>{DECOY}</p></div>",
        f"<div><h2>Elsewhere</h2><ul>{LINKS}</ul></div>",
        "<p>Read more: how the fens of the east were drained</p>",
    ],
)
def test_what_surrounds_the_text_stays_out(decoy):
    assert text_of(f"{decoy}{article(text=PARAGRAPHS)}{decoy}") == WHOLE
    assert text_of(article(text=f"<p>{PROSE}</p>{decoy}<p>{MORE}</p>")) == WHOLE
    assert text_of(f"<h1>How peat forms</h1>{PARAGRAPHS}{decoy}") == WHOLE
    assert text_of(f"<h1>Contact</h1><p>Ring the bell.</p>{decoy}") == "Contact\n\nRing the bell."


@pytest.mark.parametrize(
    "rest",
    [
        f"<p>{MORE}</p><h2>Elsewhere</h2><ul>{LINKS}</ul>",
        f"<div class=teaser>{MORE}</div>",
        f"<aside role=note>{MORE}</aside>",
        f"<div role=tabpanel hidden>{MORE}</div>",
        f"<dl><dt id=comment>{MORE}</dl>",
        f"<p><code class=comment>{MORE}</code></p>",
        f"<div><img src=/step.jpg><p>{MORE}</p></div>",
    ],
)
def test_what_only_looks_like_surroundings_stays_in(rest):
    assert text_of(article(text=f"<p>{PROSE}</p>{rest}")) == WHOLE


@pytest.mark.parametrize(
    ("markup", "kept"),
    [
        ("<div><pre>tags: [moss]</pre></div>", "tags: [moss]"),
        ("<h2>Related work</h2><p>Little.</p>", "Related work\n\nLittle."),
        (
            "<p>See <a href=/guide>the guide to cutting turf</a></p>",
            "See the guide to cutting turf",
        ),
        (f"<p>{MORE} So says <span class=author>Tova</span>.</p>", f"{MORE} So says Tova."),
        (
            "<table><tr><th>Day<th>Bog<tr><td class=date>3 May<td><p><a href=/c>Clara</a>"
            "<button>Copy</button></table>",
            "Day\tBog\n3 May\tClara",
        ),
    ],
)
def test_code_tables_and_sentences_stay_whole(markup, kept):
    assert text_of(article(text=PARAGRAPHS + markup)) == f"{WHOLE}\n\n{kept}"


def test_links_that_a_sentence_introduces_stay_in():
    guides = f"<p>Four guides tell the rest:</p><ul>{LINKS}</ul>"
    assert text_of(article(text=PARAGRAPHS + guides)).count("- Another story") == 4


def test_a_section_of_a_manual_may_be_about_comments():
    section = f"<section id=comments><h2>Comments<a href=#comments>¶</a></h2><p>{MORE}</section>"
    assert text_of(article(text=f"<p>{PROSE}</p>{section}")).endswith(f"Comments\n\n{MORE}")


@pytest.mark.parametrize(
    "layout",
    [
        "<div><h1>How peat forms</h1><p>{lead}</p></div><div>{rest}</div><div>{decoy}</div>",
        "<table><tr><td>{decoy}<td><h1>How peat forms</h1>{lead}{rest}</table>",
        "<h1>How peat forms</h1><div class=part>{lead}</div><div class=part>{rest}</div>",
        "<form><h1>How peat forms</h1><p>{lead}</p>{rest}</form>",
        "<h1>How peat forms</h1><p>{lead}</p><noscript>{rest}</noscript>",
        "<article><h1>How peat forms</h1><p>{lead}</p>{rest}</article><article>{next}</article>",
    ],
)
def test_layouts(layout):
    parts = {"lead": PROSE, "rest": f"<p>{MORE}</p>" * 20, "next": f"<p>{DECOY}</p>" * 30}
    assert text_of(layout.format(decoy=DECOY, **parts)) == WHOLE + f"\n\n{MORE}" * 19


@pytest.mark.parametrize("page", ["", "<frameset></frameset>", f"<nav><ul>{LINKS}</ul></nav>"])
def test_a_page_without_text_has_none(page):
    record = from_string(page, text="markdown")
    assert (record["text"], record["notes"]) == (None, [])


def test_the_language_is_detected_whatever_the_page_declares():
    record = read(body=f"<p>{GERMAN}</p>", root="lang=en", text="plain")
    assert (record["result"]["language"], record["source"]["content"]["language"]) == ("en", "de")
    short = read(body="<p>Hotel Bar Menu</p>", root="lang=en", text="plain")
    assert short["source"]["content"]["language"] is None


def test_the_command_takes_it(run, tmp_path):
    page = tmp_path / "page.html"
    page.write_text(html(body=article(text=PARAGRAPHS)))
    assert json.loads(run(page, "--text", "markdown").out)["text"] == f"# {WHOLE}"


@pytest.mark.parametrize(
    "layout",
    [
        "<div><template shadowrootmode=open><style>p {{}}</style>{more}</template></div>",
        "<div><template shadowrootmode=open><p><template shadowrootmode=closed>{more}</template>",
        "<!--$?--><template id=B:1></template><p>Loading the story<!--$--><!--/$--></p><!--/$-->"
        "</article><div hidden id=S:1><template id=P:2></template></div>"
        "<div hidden id=S:2><p>{more}</p></div>",
    ],
)
def test_shadow_roots_and_streamed_parts_are_read_in_their_place(layout):
    assert text_of(article(text=f"<p>{PROSE}</p>{layout.format(more=MORE)}")) == WHOLE


@pytest.mark.parametrize("name", ["cookies", "pagination", "login", "authors", "related-work"])
@pytest.mark.parametrize("attribute", ["id", "class"])
def test_a_name_does_not_outweigh_a_heading_with_running_text(attribute, name):
    section = f"<section {attribute}={name}><h2>Turf</h2><p>{MORE}</p></section>"
    assert text_of(article(text=f"<p>{PROSE}</p>{section}")).endswith(f"Turf\n\n{MORE}")


@pytest.mark.parametrize("name", ["content-nav-section", "sidebar-content"])
def test_the_text_under_the_heading_stays_whatever_holds_it(name):
    body = f"<h1>How peat forms</h1><div class={name}>{f'<p>{PROSE}</p>' * 3}</div>"
    text = text_of(f"<div>{body}</div><div>{f'<p>{DECOY}</p>' * 2}</div>")
    assert text == "How peat forms" + f"\n\n{PROSE}" * 3


def test_short_sections_after_a_long_one_stay_in():
    title = "<h2><a class=toc-backref href=#toc>Depth</a></h2>"
    last = (
        "<div id=two><h2>Compatibility</h2><p>There is no <code>CUT</code> in the standard.</div>"
    )
    text = text_of(f"<div><h1>Turf</h1><div id=one>{title}{PARAGRAPHS * 9}</div>{last}</div>")
    assert text.startswith("Turf\n\nDepth")
    assert text.endswith("Compatibility\n\nThere is no CUT in the standard.")


def test_labels_left_over_at_the_end_are_dropped():
    end = (
        f"<div><div>More topics</div></div><h2>Elsewhere</h2><div><div><ul>{LINKS}</ul></div></div>"
    )
    assert text_of(article(text=PARAGRAPHS * 5 + end)).endswith(MORE)
    assert text_of(article(text=f"{PARAGRAPHS}<div>Moss Lane</div>")).endswith("Moss Lane")


def test_text_from_names_the_elements_that_hold_the_text():
    body = (
        f"{article()}<aside class=own><div class=own><a href=/a>Wet</a><p hidden>No</div></aside>"
    )
    assert text_of(f"{body}<footer><p class=own>Cold", text_from=".own") == "Wet\n\nCold"
    assert read(body=body, text_from="aside")["text"] == "Wet"
    missed = read(body=article(), text_from="#none")
    assert (missed["text"], codes(missed)) == (f"How peat forms\n\n{PROSE}", ["selector_missed"])
    with pytest.raises(OptionError, match="text_from must be a CSS selector"):
        from_string("", text_from="p::text")
