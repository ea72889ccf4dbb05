"""Which nights of a history are audited and compared."""

from tests.auditing.crawls import SITE, failed, meta, news, page

TITLE = "<title>One title that two pages have in common</title>"
NOINDEX = meta("robots", "noindex")


def night(number, *records, **keys):
    return [
        record | {"crawled_at": f"2027-01-0{number}T02:00:00.000Z"} | keys for record in records
    ]


def listed(path, **changes):
    return page(path, start=path, **changes)


def test_an_unfinished_crawl_is_neither_the_site_nor_a_side(run):
    first, second = night(1, page(), page("/a")), night(2, page(extra=NOINDEX), unfinished=True)
    outcome = run("audit", first + second, "--json")
    assert (outcome.json["pages"], outcome.json["findings"]) == (2, [])
    assert (outcome.err.count("\n"), "2027-01-02" in outcome.err) == (1, True)
    outcome = run("diff", first + second + night(3, page(extra=NOINDEX), page("/a")), "--json")
    assert news(outcome.json) == {"new_findings": ["/ noindex"], "changed": ["/ html_meta.robots"]}
    assert outcome.err == ""
    status, _, err = run("audit", second)
    assert (status, "no finished crawl" in err) == (2, True)


def test_a_failure_is_told_once_and_hides_no_change(run):
    """The site at /shop/ fails for two nights, and so does a page of the other."""
    shop = [listed("/shop/"), page("/shop/a", start="/shop/")]
    shop_down = failed("/shop/", 502, start_url=f"{SITE}/shop/", found_by="start")
    twins = [page(title=TITLE), page("/a", title=TITLE, icon="")]
    history = night(1, *twins, *shop) + night(2, twins[0], failed("/a", 503), shop_down)
    assert news(run("diff", history, "--json").json) == {
        "new_findings": ["/a broken-page", "/shop/ broken-page"],
        "changed": ["/a status", "/shop/ status"],
    }
    audited = run("audit", history, "--json").json
    assert (audited["pages"], audited["totals"]["error"]) == (4, 2)

    history += night(3, twins[0], failed("/a", 503), shop_down)
    assert run("diff", history) == (0, "", "")

    back = page("/a", title=TITLE, icon="", h1=""), page("/shop/a", start="/shop/", extra=NOINDEX)
    assert news(run("diff", history + night(4, twins[0], shop[0], *back), "--json").json) == {
        "new_findings": ["/a h1-missing", "/shop/a noindex"],
        "changed": ["/a status", "/a html_meta.h1", "/shop/ status", "/shop/a html_meta.robots"],
        "fixed_findings": ["/a broken-page", "/shop/ broken-page"],
    }


def test_a_url_taken_off_a_list_is_told_once(run):
    history = night(1, listed("/a"), listed("/b", h1="")) + night(2, listed("/a"))
    assert news(run("diff", history, "--json").json) == {"not_reached": ["/b "]}
    assert run("diff", history + night(3, listed("/a"))) == (0, "", "")
    assert run("audit", history, "--json").json["findings"] == []


def test_a_night_that_read_no_page_of_a_list_is_no_baseline(run):
    gone = [failed(path, start_url=SITE + path, found_by="start") for path in ("/a", "/b")]
    history = night(1, listed("/a"), listed("/b")) + night(2, *gone)
    assert news(run("diff", history, "--json").json)["gone"] == ["/a ", "/b "]
    assert run("diff", history + night(3, *gone)) == (0, "", "")
    told = news(run("diff", history + night(3, listed("/a"), gone[1]), "--json").json)
    assert told == {"gone": ["/b "], "new_findings": ["/b broken-page"]}


def test_a_listed_url_that_redirects_elsewhere_is_news(run):
    def moved(start, path, *hops):
        route = {"redirects": [SITE + start, *hops], "found_by": "start"}
        return page(path, start=start, record=route)

    history = []
    for number, path in enumerate(("/a", "/b"), 1):
        signed_on = moved("/in", "/c", f"https://sign-on.invalid/?state={number}")
        history += night(number, listed("/a"), listed("/b"), moved("/old", path), signed_on)
    assert news(run("diff", history, "--json").json) == {"changed": ["/old redirect"]}


def test_jobs_that_share_a_file_keep_their_news_apart(run):
    history = night(1, listed("/a")) + night(2, listed("/b"))
    history += night(3, listed("/a", h1="")) + night(4, listed("/b"))
    assert run("diff", history) == (0, "", "")
    every_job = news(run("diff", history, "--every-job", "--json").json)
    assert every_job["new_findings"] == ["/a h1-missing"]
    assert run("audit", history[::-1], "--json").json["pages"] == 2
