"""Jobs, as `audit` and `watch` give them."""

import duckdb

from meta_crawler.api.child import run_job
from meta_crawler.crawling.job import Job
from meta_crawler.errors import OptionError
from tests.support.commands import path_of, records_in
from tests.support.site import page, redirect


def test_known_urls_that_nothing_leads_to_are_checked_and_give_no_record(serve, tmp_path, out):
    pages = {"/": page("/linked"), "/linked": page(), "/unlinked": page(), "/old": redirect("/")}
    site, site_file = serve(pages), tmp_path / "site.duckdb"
    known = [site.origin + path for path in ("/linked", "/unlinked", "/old", "/gone")]
    job = Job({"url": site.url}, replace=[str(site_file), str(out)], known_urls=known, quiet=True)
    assert run_job(job).error is None
    with duckdb.connect(site_file, read_only=True) as db:
        statuses = {path_of(url): n for url, n in db.sql("SELECT url, status FROM urls").fetchall()}
    assert statuses == {"/": 200, "/linked": 200, "/unlinked": 200, "/old": 302, "/gone": 404}
    assert (len(records_in(out)), site.asked.count("/linked")) == (2, 1)


def test_an_error_is_in_the_report():
    assert isinstance(run_job(Job({"limit": 1})).error, OptionError)
