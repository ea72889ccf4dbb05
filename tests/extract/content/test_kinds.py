"""Threads, listings and products each have their text in another place than articles do."""

import pytest

from tests.extract.pages import PROSE, SITE, article, json_ld, meta, node, read

NAMES = ("tova", "ivo", "runa")
SAID = [f"The bog behind my house is {depth} metres deep, and it is never dry." for depth in "246"]
POSTS = "".join(
    f"<div class=comment><div class=about><a href=/members/{name}>{name}</a> Posts: 41"
    f"<time>3 May</time></div><div class=comment-text>{said}</div><a href=/reply>Reply</a></div>"
    for name, said in zip(NAMES, SAID, strict=True)
)
THREAD = "\n\n".join(f"{name}\n\n{said}" for name, said in zip(NAMES, SAID, strict=True))
SPADES = [f"Turf spade number {number}" for number in range(6)]
CARDS = "<ul>{}</ul>".format(
    "".join(
        f"<li class=teaser><a href=/{name[-1]}><img src=/a.jpg><h3>{name}</h3></a><p>$20</p>"
        "<button>Add</button></li>"
        for name in SPADES
    )
)
MENU = "<nav>" + "<div><a href=/a><img src=/a.jpg>A part of the whole shop</a></div>" * 5 + "</nav>"


def text_of(body, **more):
    return read(body=body, text="plain", **more)["text"]


def test_a_page_of_posts_alone_is_a_thread():
    assert text_of(f"<h1>How deep?</h1><div id=comments>{POSTS}</div>") == f"How deep?\n\n{THREAD}"


@pytest.mark.parametrize(
    "sign", [{"url": f"{SITE}/threads/peat.7/"}, {"head": json_ld(node("DiscussionForumPosting"))}]
)
def test_replies_belong_to_a_thread_and_comments_not_to_an_article(sign):
    body = f"{article()}<div id=comments>{POSTS}</div>"
    assert text_of(body) == f"How peat forms\n\n{PROSE}"
    assert text_of(body, **sign) == f"How peat forms\n\n{PROSE}\n\n{THREAD}"


def test_a_listing_s_cards_are_its_text():
    text = text_of(f"{MENU}<main><h1>Spades</h1>{CARDS}</main>")
    assert text.startswith("Spades")
    assert all(name in text for name in SPADES)
    assert ("Add" in text, "shop" in text, text.count("$20")) == (False, False, 6)


def test_teasers_do_not_make_a_short_story_a_listing():
    head = json_ld(node("NewsArticle")) + meta("article:published_time", "2021-05-03")
    assert text_of(f"<main>{article()}{CARDS * 5}</main>", head=head) == (
        f"How peat forms\n\n{PROSE}"
    )


def test_a_product_s_text_has_no_reviews_and_no_other_products():
    reviews = f"<div class=review-list>{f'<p>{SAID[0]}</p>' * 9}</div>"
    body = f"<main><h1>Turf spade</h1><p>{PROSE}</p>{reviews}{CARDS * 3}</main>"
    assert (
        text_of(body, head=json_ld(node("Product", name="Turf spade"))) == f"Turf spade\n\n{PROSE}"
    )
