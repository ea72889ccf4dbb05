"""The picture, summary, keywords and language of a page that declares none."""

import pytest

from tests.extract.pages import PROSE, SITE, article, meta, metas, read, result

FILLER = "This long sentence belongs to something that surrounds the text of the page itself."
DERIVED = ("image", "summary", "keywords", "language")


def test_derived_values_say_so_and_are_made_only_when_needed():
    body = article("<img src=/bog.jpg>")
    assert [read(body=body)["origin"][field] for field in DERIVED] == ["content"] * 4
    head = metas(("og:image", f"{SITE}/a.jpg"), ("description", "Bogs."), ("keywords", "peat"))
    content = read(head, body, "lang=en")["source"]["content"]
    assert [content[field] for field in DERIVED] == [None, None, [], None]


def test_the_numbers_of_a_table_of_contents_are_no_summary():
    entries = "".join(f"<p>4.{n}. Cores from the northern margin of the bog</p>" for n in range(9))
    assert result(body=f"<h1>Contents</h1>{entries}")["summary"] is None


def test_a_page_with_no_text_gets_nothing_invented():
    found = result("<title>Sign in</title>", "<form><label>Name</label><input></form>")
    assert [found[field] for field in DERIVED] == [None, None, [], None]


@pytest.mark.parametrize(
    "decoy",
    [
        "<img src=/p.png width=1 height=1>",
        '<img src=/p.png style="width:16px">',
        '<img src=/p.png style="display: none">',
        "<noscript><img src=/p.png></noscript>",
        "<img src=/count.gif?id=7>",
        "<img src=/icons/mail.png>",
        "<img src=/site-logo.png width=400>",
        "<img src=/tova.jpg class=avatar>",
        "<img src=/shape.svg>",
        '<img src="data:image/png;base64,AAAA">',
        '<div class="ad"><img src=/boots.jpg></div>',
    ],
)
def test_picture_skips_what_is_no_picture(decoy):
    assert result(body=article(decoy))["image"] is None
    assert result(body=article(f"{decoy}<img src=bog.jpg>"))["image"] == f"{SITE}/notes/bog.jpg"


@pytest.mark.parametrize(
    "body",
    [
        article("<img src=/blank.gif data-src=/bog.jpg class=lazy>"),
        article('<img srcset="/bog.jpg 800w, /big.jpg 1600w">'),
        article("<figure><img src=/bog.jpg><figcaption>A bog</figcaption></figure>"),
        article('<div class="wp-caption"><img src=/bog.jpg></div>'),
        article("<noscript><img src=/bog.jpg width=800 height=600></noscript>"),
        "<header><img src=/masthead.jpg></header>" + article("<img src=/bog.jpg>"),
    ],
)
def test_picture(body):
    assert result(body=body)["image"] == f"{SITE}/bog.jpg"


@pytest.mark.parametrize(
    "decoy",
    [
        f'<div id="cookie-notice"><p>{FILLER}</p></div>',
        "<div><p>We use cookies to give you the best visit that this site can offer.</p></div>",
        f"<noscript><p>{FILLER}</p></noscript>",
        f"<nav><p>{FILLER}</p></nav>",
        f"<aside><p>{FILLER}</p></aside>",
        f"<div hidden><p>{FILLER}</p></div>",
        f'<div style="display:none"><p>{FILLER}</p></div>',
        f"<figure><figcaption><p>{FILLER}</p></figcaption></figure>",
        f"<p><a href=/other>{FILLER}</a></p>",
        '<p class="byline">Written by Tova Hal for the Almanac on the third of May, 2021.</p>',
    ],
)
def test_summary_comes_from_the_main_text(decoy):
    assert result(body=decoy + article(decoy))["summary"] == PROSE
    assert result(body=f"{decoy}<p>{PROSE}</p>")["summary"] == PROSE
    assert result(body=decoy)["summary"] is None


@pytest.mark.parametrize("tag", ["div", "section", "table><tr><td"])
def test_summary_of_a_page_without_paragraphs(tag):
    assert result(body=f"<h1>Peat</h1><{tag}>{PROSE}<br><br>{FILLER}")["summary"] == PROSE


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        (
            "Long after the last of the commercial cutters had gone from the great raised bog, it "
            "was surveyed again in 3.5 days by Dr. T. Hal of the U.S. Soil Office.",
            f" {FILLER}",
        ),
        (
            "泥炭は湿地で枯れた植物が分解されずに積み重なってできた土で、" * 2 + "燃料になる。",
            "次の文。",
        ),
        ("Peat forms slowly in cold and waterlogged ground.", " An unfinished thought about"),
    ],
)
def test_summary_is_whole_sentences(first, rest):
    assert result(body=f"<h1>Peat</h1><p>{first}{rest}</p>")["summary"] == first


TEXTS = {
    "en": (
        "The raised bog at Clara Moor is the last of its kind. A raised bog grows from moss, and "
        "the moss holds the water. Visitors to Clara Moor are asked to keep to the boardwalk.",
        {"raised bog", "Clara Moor", "moss"},
    ),
    "de": (
        "Das Hochmoor wächst nur langsam, weil der Torf im Wasser nicht verrottet. Wer das "
        "Hochmoor besucht, sieht den Torf an den alten Gräben und hört den Brachvogel.",
        {"Hochmoor", "Torf"},
    ),
    "fr": (
        "La tourbière se forme lorsque l'eau empêche la mousse de pourrir. Dans une tourbière, la "
        "mousse pousse chaque année et les promeneurs doivent rester sur le sentier de bois.",
        {"tourbière", "mousse"},
    ),
    "hi": (
        "दलदल में काई बहुत धीरे बढ़ती है और पानी को रोक कर रखती है। इस दलदल की काई से किसानों को "
        "ईंधन मिलता है और वे इसे सर्दियों के लिए सुखाते हैं।",
        {"दलदल", "काई"},
    ),
    "ja": (
        "湿原ではミズゴケが長い時間をかけて泥炭になります。この湿原の泥炭はとても深く、ミズゴケの層が続いています。",
        {"湿原", "泥炭", "ミズゴケ"},
    ),
    "zh": (
        "泥炭沼泽是一种重要的湿地。科学家发现，泥炭沼泽储存了大量的碳，保护湿地可以减缓气候变化，而气候变化也威胁它们。",
        {"泥炭沼泽", "湿地", "气候变化"},
    ),
    "th": (
        "ป่าพรุเป็นพื้นที่ชุ่มน้ำที่สำคัญของภาคใต้ ชาวบ้านช่วยกันดูแลป่าพรุมานานหลายปี เพราะชาวบ้านหาปลาในป่าพรุทุกวัน",
        {"ป่าพรุ", "ชาวบ้าน"},
    ),
}


@pytest.mark.parametrize("language", TEXTS)
def test_keywords_and_language(language):
    text, keywords = TEXTS[language]
    found = result(body=f"<p>{text}</p>")
    assert found["language"] == language
    assert keywords <= set(found["keywords"])
    assert len(found["keywords"]) <= 10
    assert {"the", "das", "la", "और", "この", "的", "ที่"}.isdisjoint(
        map(str.lower, found["keywords"])
    )


def test_stop_words_are_those_of_the_text_whatever_the_page_declares():
    keywords = result(body=f"<p>{TEXTS['de'][0]}</p>", root="lang=en")["keywords"]
    assert set(keywords[:2]) == {"Hochmoor", "Torf"}


def test_the_pages_own_tags_come_first_and_its_site_is_no_keyword():
    text = f"<p>{PROSE} Fenpost says so, and Fenpost knows.</p><a rel=tag href=/t>wetlands</a>"
    keywords = result(meta("og:site_name", "Fenpost"), article(text=text))["keywords"]
    assert keywords[:2] == ["wetlands", "peat"]
    assert "Fenpost" not in keywords
