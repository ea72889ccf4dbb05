"""Files of release 0.2 open whole and gain a night, and the upgrade alone is no change."""

import gzip
import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest

from tests.records.released_shop import START, answer
from tests.support import commands
from tests.support.in_process import run_alone
from tests.support.site import Site

RELEASED = Path(__file__).parent / "release-0.2/shop"
PAGES = 43
WITHOUT_DNS = [
    sys.executable,
    "-c",
    "import sys; from meta_crawler.net import addresses; addresses.look_up = lambda host: [];"
    "from meta_crawler.cli.main import main; sys.exit(main())",
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The released files as they were, in `old`, and after a night of this release, in `new`."""
    old, new = tmp_path_factory.mktemp("old"), tmp_path_factory.mktemp("upgrade") / "new"
    (old / "state").mkdir()
    for packed in RELEASED.rglob("*.gz"):
        (old / packed.relative_to(RELEASED).with_suffix("")).write_bytes(
            gzip.decompress(packed.read_bytes())
        )
    shutil.copytree(old, new)
    proxy = Site({"*": answer})

    def watch(folder):
        files = "-o", folder / "site.duckdb", "-o", folder / "feed.jsonl"
        flags = *files, "--state", folder / "state"
        return commands.run(*WITHOUT_DNS, "watch", START, *flags, env={"http_proxy": proxy.origin})

    first_night = watch(new)
    yield SimpleNamespace(old=old, new=new, proxy=proxy, watch=watch, first_night=first_night)
    proxy.close()


@pytest.mark.parametrize("name", ["site.duckdb", "feed.jsonl"])
def test_a_file_opens_whole(shop, name):
    assert run_alone("audit", shop.old / name, "--json").json["pages"] == PAGES


def test_the_files_gain_a_night_for_which_unchanged_pages_are_not_downloaded(shop):
    assert (shop.first_night.status, shop.first_night.out, shop.first_night.err) == (0, "", "")
    assert any(asked.status == 304 for asked in shop.proxy.log)
    with duckdb.connect(shop.new / "site.duckdb", read_only=True) as db:
        nights = db.sql("SELECT count(*) FROM crawl_pages GROUP BY crawled_at ORDER BY crawled_at")
        *earlier, (tonight,) = nights.fetchall()
        assert db.sql("FROM urls WHERE error_code = 'sampled'").fetchall()
    assert earlier == [(PAGES,), (PAGES,)]
    assert len(commands.records_in(shop.new / "feed.jsonl")) == PAGES + tonight


def test_the_upgrade_is_no_change(shop):
    assert run_alone("diff", shop.new / "site.duckdb") == (0, "", "")
    assert run_alone("diff", shop.old / "site.duckdb", shop.new / "site.duckdb") == (0, "", "")


def test_a_feed_cannot_tell_only_that_a_lazy_frame_was_always_there(shop):
    mail = run_alone("diff", shop.new / "feed.jsonl").out
    assert mail == f"notice: New (1 page): {START}framed [shop.test]\n"


def test_the_baseline_still_accepts_its_findings(shop):
    baseline = shop.old / "baseline.json"
    known = {finding["rule"] for finding in json.loads(baseline.read_text())["findings"]}
    audit = run_alone("audit", shop.new / "site.duckdb", "--baseline", baseline, "--json").json
    told = {rule for cause in audit["causes"] for rule in cause["rules"]}
    assert {"link-broken", "description-missing"} <= known
    # The second is new in this release, which shows that there was something to pass over.
    assert ("link-broken" in told, "link-malformed" in told) == (False, True)


def test_watch_goes_on_quietly_and_tells_a_change(shop, tmp_path):
    folder = shutil.copytree(shop.new, tmp_path / "next")
    shop.proxy.pages[f"{START}goods/flask"] = None
    mail = shop.watch(folder).out.splitlines()
    assert mail[:2] == [
        "error: Gone: HTTP 404 (1 page) [shop.test]",
        f"  {START}goods/flask  linked from 1 page",
    ]
