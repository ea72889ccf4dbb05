"""The pictures that a report carries, as a site that is not public cannot serve its reader."""

from collections import Counter
from functools import partial

from meta_crawler.auditing.report import pictures
from meta_crawler.net import addresses
from meta_crawler.net.static_host import StaticHost
from tests.auditing.crawls import PICTURE, SITE, meta, page
from tests.support.site import Reply, redirect

PNG = Reply(PICTURE, type="image/png")


def test_only_a_private_sites_own_pictures_are_fetched(serve, monkeypatch):
    other = serve({"*": PNG})
    huge = Reply(bytes(700_000), type="image/png")
    site = serve({"/card": PNG, "/huge": huge, "/page": "<p>No", "/away": redirect(other.url)})
    paths = ("huge", "page", "away", "missing", "card")
    uses = Counter([other.url, f"{site.url}items/5/delete", *(site.url + path for path in paths)])
    source = partial(pictures.on_private_site, site.url)
    assert list(pictures.carried(uses, source)) == [f"{site.url}card"]
    assert other.log == []

    monkeypatch.setattr(addresses, "is_public", lambda address: True)
    assert pictures.carried(uses, source) == {}
    assert len(site.log) == len(paths)


def test_only_pictures_are_taken_from_a_folder(tmp_path):
    (tmp_path / "icon.svg").write_text("<svg/>")
    (tmp_path / "keys.txt").write_text("secret")
    source = partial(pictures.in_folder, StaticHost(tmp_path, f"{SITE}/").file_at)
    uses = Counter(f"{SITE}/{name}" for name in ("keys.txt", "missing.png", "icon.svg?v=2"))
    assert pictures.carried(uses, source) == {
        f"{SITE}/icon.svg?v=2": "data:image/svg+xml;base64,PHN2Zy8+"
    }


def test_the_report_of_a_file_makes_no_request(serve, run, tmp_path):
    site = serve({"*": PNG})
    route = {"url": site.url, "start_url": site.url}
    record = page(og_image=meta("og:image", f"{site.url}card.png"), record=route)
    assert run("audit", [record], "--html", tmp_path / "report.html").status == 0
    assert site.log == []
