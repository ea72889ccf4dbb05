"""What release 0.1 wrote opens whole, can be added to, and shows no change in an unchanged site."""

import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.records.released_site import START, answer
from tests.support import commands


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).with_name("release-0.1"), tmp_path / "crawls")


def test_the_first_night_after_the_upgrade(serve, folder, run):
    # As if they were fetched yesterday, and so are still trusted.
    with closing(sqlite3.connect(folder / "state/state.sqlite")) as db, db:
        db.execute("UPDATE answers SET crawled_at = datetime('now', '-1 day')")
    proxy = serve({"*": answer})
    added = [word for kind in ("json", "jsonl", "csv") for word in ("-o", folder / f"crawl.{kind}")]
    arguments = commands.spider_arguments(url=START, state=folder / "state")
    ended = commands.run(
        *commands.SCRAPY_CRAWL_WITHOUT_DNS, *arguments, *added, env={"http_proxy": proxy.origin}
    )

    assert ended.err.count("Added 4 records to the 4 already in") == 3
    assert {asked.path for asked in proxy.log if asked.status == 304} == {
        f"{START}peat",
        f"{START}moss",
    }
    for name in ("crawl.json", "crawl.jsonl"):
        assert [r["schema"] for r in commands.records_in(folder / name)] == [1] * 4 + [3] * 4
        assert run("diff", folder / name) == (0, "", "")
    with (folder / "crawl.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["url"] == f"{START}moss"]
    assert [(row["title"], row["content_type"]) for row in rows] == [
        ("'=Moss", ""),
        ("'=Moss", "text/html"),
    ]


@pytest.mark.parametrize("name", ["crawl.json", "crawl.jsonl"])
def test_a_released_crawl_is_audited(folder, run, name):
    audit = run("audit", folder / name, "--json").json
    assert audit["pages"] == 4
    assert [f["url"] for f in audit["findings"] if f["rule"] == "broken-page"] == [f"{START}gone"]
