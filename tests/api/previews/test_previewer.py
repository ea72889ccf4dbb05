import asyncio
import json
import sys
import threading
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest

from meta_crawler import Previewer, errors, preview
from meta_crawler.api.previews.sharing import SharedResource
from meta_crawler.net.session import Policy, Session
from meta_crawler.net.start_urls import StartUrl
from tests.support.commands import ROOT, start
from tests.support.site import Reply, page, redirect


def with_previewer(work, **details):
    async def run():
        async with Previewer(public_only=False, **details) as previewer:
            return await work(previewer)

    return asyncio.run(run())


def titled(asked):
    return Reply(page(title=f"Page {asked.path}"), headers={"Set-Cookie": "a=1"}, delay=0.01)


def test_records_come_in_order_and_nothing_is_fetched_twice(serve):
    site = serve({"*": titled, "/favicon.ico": None})
    paths = ["/a", "/b", "/a", "/c"]

    async def work(previewer):
        records = await previewer.preview_all(site.origin + path for path in paths)
        await previewer.preview(f"{site.url}a")
        return records

    records = with_previewer(work)
    assert [record["result"]["title"] for record in records] == [f"Page {path}" for path in paths]
    assert records[0] == records[2]
    assert records[0]["result"] is not records[2]["result"]
    assert sorted(site.asked) == ["/a", "/a", "/b", "/c", "/favicon.ico"]
    assert site.log[-1].headers["Cookie"] is None


@pytest.mark.parametrize("limit", ["per_host", "concurrency"])
def test_the_limits_hold_for_where_links_lead(serve, limit):
    site = serve({"*": titled})
    hosts = [serve({"/": redirect(f"{site.url}{number}")}).url for number in range(6)]
    records = with_previewer(lambda previewer: previewer.preview_all(hosts), **{limit: 2})
    assert site.most_at_once <= 2
    assert not any(record["error"] for record in records)


def test_a_slow_host_holds_up_no_other_and_one_who_cancels_spoils_nothing(serve):
    released = threading.Event()
    slow, quick = serve({"*": lambda _: released.wait() and page()}), serve({"*": page()})

    async def work(previewer):
        urls = [f"{slow.url}{number}" for number in (0, 1, 2, 3, 0)]
        waiting = [asyncio.create_task(previewer.preview(url)) for url in urls]
        await asyncio.sleep(0)
        first = await previewer.preview(quick.url)
        assert not any(task.done() for task in waiting)
        waiting[0].cancel()
        waiting[1].cancel()
        released.set()
        return [first, *await asyncio.gather(*waiting[2:])]

    assert [each["status"] for each in with_previewer(work, concurrency=2, per_host=1)] == [200] * 4
    assert "/1" not in slow.asked


def test_waiting_for_a_turn_is_not_held_against_a_link(serve):
    site = serve({"/stall": Reply(headers={"Content-Length": 9}), "*": page()})
    urls = [f"{site.url}stall", site.url]
    stalled, served = with_previewer(lambda each: each.preview_all(urls), per_host=1, timeout=1)
    assert (stalled["error"], served["error"]) == ("timed out after 1 s", None)


def test_one_who_joins_a_shared_request_keeps_to_their_own_deadline():
    async def work():
        def session(timeout):
            return Session(None, Policy(timeout, True, 1), StartUrl("https://almanac.invalid/"))

        resource = SharedResource(lambda session, url: asyncio.Event().wait())
        first = asyncio.create_task(resource.get(session(60), "/favicon.ico"))
        await asyncio.sleep(0)
        with pytest.raises(errors.TimedOutError):
            await resource.get(session(0.01), "/favicon.ico")
        assert not first.done()

    asyncio.run(work())


def test_preview_works_inside_a_running_loop(serve):
    async def inside():
        return preview(serve({"/": page()}).url, public_only=False, text="plain")

    assert asyncio.run(inside())["status"] == 200


@pytest.mark.parametrize("given", [{"per_host": 0}, {"timeout": "1"}, {"txet": "plain"}])
def test_a_bad_option_is_raised(given):
    with pytest.raises(errors.OptionError):
        Previewer(**given)


def test_the_command_prints_a_line_for_each_link(serve, run, tmp_path):
    site = serve({"/": page(title="Tørv \x9b2J"), "/b": page()})
    (tmp_path / "links.txt").write_text(f"{site.url}b\nnor this\n{site.url}gone\n")
    listed = ("--url-file", tmp_path / "links.txt")
    ended = run("preview", site.url, *listed, "no link", "-s", "USER_AGENT=Mine")
    records = [json.loads(line) for line in ended.out.splitlines()]
    statuses = {each["start_url"].removeprefix(site.origin): each["status"] for each in records}
    assert statuses == {"/": 200, "/b": 200, "/gone": 404, "no link": None, "nor this": None}
    assert (ended.status, ended.err, "\x9b" in ended.out) == (0, "", False)
    assert {asked.headers["User-Agent"] for asked in site.log} == {"Mine"}
    assert "private" in run("preview", site.url, "--public-only").json["error"]


def test_the_example_service(serve):
    public = serve({"/": page(title="Peat")}, host="127.0.0.2")
    private = serve({"/": page()})
    program = (
        "import runpy, meta_crawler.net.addresses as a; a.is_public = '127.0.0.2'.__eq__;"
        f"runpy.run_path({str(ROOT / 'examples/preview_service.py')!r}, run_name='__main__')"
    )
    with start([sys.executable, "-c", program, "0"]) as service:
        try:
            address = service.stdout.readline().split()[-1].partition("?")[0]
            answers = [
                json.load(urlopen(f"{address}?{urlencode({'url': site.url})}"))
                for site in (public, private)
            ]
            with pytest.raises(HTTPError, match="400"):
                urlopen(address)
        finally:
            service.terminate()
    assert (answers[0]["title"], answers[0]["error"]) == ("Peat", None)
    assert ("private" in answers[1]["error"], private.log) == (True, [])
