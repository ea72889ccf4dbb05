"""The icon, the video and the sound."""

import pytest

from tests.extract.pages import SITE, article, json_ld, meta, metas, node, read, result


def link(rel, href, more=""):
    return f'<link rel="{rel}" href="{href}" {more}>'


@pytest.mark.parametrize(
    "links",
    [
        link("icon", "/a.png", "sizes=16x16") + link("icon", "/best", "sizes='16x16 48X48'"),
        link("icon", "/favicon.ico", "sizes=any") + link("apple-touch-icon", "/best"),
        link("apple-touch-icon", "/a.png") + link("icon", "/best", "sizes=192x192"),
        link("icon", "/a.png", "sizes=512x512") + link("icon", "/best", "type=image/svg+xml"),
        link("icon", "/a-32x32.png") + link("shortcut icon", "/best-96x96.png"),
        link("mask-icon", "/a.svg") + link("icon", "data:,") + link("icon", "/best"),
        link("icon", "/best") + link("icon", "/a.png"),
    ],
)
def test_the_icon_is_the_sharpest(links):
    assert result(links)["icon"].startswith(f"{SITE}/best")


def clip(kind="VideoObject", url="/v.mp4", **more):
    return node(kind, contentUrl=url, **more)


PLAYER = metas(("og:video", f"{SITE}/show/1"), ("og:video:type", "text/html"))


@pytest.mark.parametrize(
    ("page", "field", "origin"),
    [
        (PLAYER + meta("og:video", "/v.mp4") + "<video src=/a.mp4>", "video", "open_graph"),
        (meta("og:audio", "/v"), "audio", "open_graph"),
        (meta("og:video", "/v.mp3"), "audio", "open_graph"),
        (PLAYER + meta("twitter:player:stream", "/v"), "video", "twitter_card"),
        (
            metas(
                ("twitter:player:stream", "/v"),
                ("twitter:player:stream:content_type", "audio/mpeg"),
            ),
            "audio",
            "twitter_card",
        ),
        (link("enclosure", "/v", "type=audio/ogg"), "audio", "html_meta"),
        (link("video_src", "/v.m3u8"), "video", "html_meta"),
        (json_ld(clip()), "video", "schema_org"),
        (json_ld(node(video=clip())), "video", "schema_org"),
        (json_ld([node(), clip()]) + article(), "video", "schema_org"),
        (
            json_ld(node("PodcastEpisode", associatedMedia=clip("MediaObject", "/v.mp3"))),
            "audio",
            "schema_org",
        ),
        (article("<video src=blob:x><source src=/v.webm></video>"), "video", "content"),
        (article("<figure><audio controls src=/v.ogg></audio></figure>"), "audio", "content"),
    ],
)
def test_a_recording_comes_from_any_source(page, field, origin):
    record = read(body=page)
    assert record["result"][field].startswith(f"{SITE}/v")
    assert record["origin"][field] == origin
    assert record["result"]["audio" if field == "video" else "video"] is None


@pytest.mark.parametrize(
    "page",
    [
        PLAYER,
        meta("og:video", f"{SITE}/embed/1"),
        meta("twitter:player", f"{SITE}/show/1"),
        json_ld(node("VideoObject", embedUrl=f"{SITE}/show/1")),
        json_ld([clip(name="One"), clip(name="Two")]),
        "<video autoplay muted loop src=/v.mp4></video>",
        "<div class=related><video controls src=/v.mp4></video></div>",
        "<video src=/static/blank.mp4></video>",
        "<a href=/other><video src=/v.mp4></video></a>",
        "<video src='javascript:play()'></video>",
    ],
)
def test_a_frame_a_backdrop_or_a_teaser_is_no_video(page):
    assert result(body=article() + page)["video"] is None


@pytest.mark.parametrize(
    "page",
    [
        metas(("og:image", "/v.mp4"), ("og:image", "/p.jpg")),
        meta("twitter:image", "/v.webm?w=1") + link("image_src", "/v.mov") + "<img src=/p.jpg>",
        json_ld(node(image="/v.mp4", thumbnailUrl="/p.jpg")),
        "<img src=/v.mp4><video src=/v.mp4 poster=/p.jpg></video>",
    ],
)
def test_a_video_is_no_picture(page):
    assert result(body=article(page))["image"] == f"{SITE}/p.jpg"


def test_an_amp_page_has_players_of_its_own():
    assert result(body="<amp-video src=/v.mp4></amp-video>", root="amp")["video"] == f"{SITE}/v.mp4"
