"""Sites change at random under the documented cron line, on good nights and bad.

META_TESTS_SEEDS=1,2,3 tries other sites.
"""

import hashlib
import os
import random
import re
import signal
import subprocess
import sys
from collections import Counter

import pytest

from tests.support import commands
from tests.support.commands import ROOT
from tests.support.site import Reply, page, text

SEEDS = os.environ.get("META_TESTS_SEEDS", "3").split(",")
WORDS = "peat moss sundew curlew heather sedge adder birch reed snipe alder fen".split()  # noqa: SIM905
FILES = ["map.pdf", "trail.pdf", "birds.pdf"]
ELSEWHERE = ["club", "county", "dead"]
OF_A_SITE = ["kill", "outage", "robots", "down"]
# The command, with hundredths of a second where it would wait seconds for a busy or failed site.
IMPATIENT_COMMAND = f"""#!{sys.executable}
import sys
from meta_crawler.cli.main import main
from meta_crawler.crawling import host_pace
from meta_crawler.crawling.middlewares import outages
host_pace._FIRST_BACKOFF /= 100
host_pace._LONGEST_GAP /= 100
outages._SIGN_OF_LIFE_SECONDS /= 10
outages._PROBE_WAITS = [wait / 100 for wait in outages._PROBE_WAITS]
sys.exit(main())
"""


def cron_command(urls, folder):
    (program := folder / "meta-crawler").write_text(IMPATIENT_COMMAND)
    program.chmod(0o755)
    docs = (ROOT / "docs/watch.md").read_text()
    (line,) = re.findall(r"^\d+ \d+ \* \* \* (.*)", docs, re.M)
    assert "%" not in line, "cron reads % as a line break"
    line = line.replace("/srv/meta_crawler/.venv/bin", str(folder))
    return line.replace("https://example.com", " ".join(urls))


class ChangingSite:
    """Each URL changes at most once, so every change lasts. Two links are always dead."""

    def __init__(self, serve, host, chance):
        self._chance = chance
        self.pages = {word: {"title": f"All about the {word} of the bog"} for word in WORDS}
        self.pages |= {name: {} for name in (*FILES, *ELSEWHERE[:2])}
        self.changed = []
        self.mishap = self.kill = None
        # The statuses that some URLs give tonight: all night, or only for their first requests.
        self.all_night, self.at_first = {}, {}
        self._answered, self._busy = 0, []
        self.server = serve({"/robots.txt": self.robots, "*": self.answer}, host=host)
        self.other = serve(
            {"/robots.txt": None, "*": self.show}, host=host.replace(".0.0.", ".0.1.")
        )

    def url_of(self, name):
        return (self.other if name in ELSEWHERE else self.server).url + name

    def change(self):
        """A file that was busy changes first."""
        unchanged = [name for name in self.pages if name not in (*self.changed, WORDS[0])]
        name = next(
            (name for name in unchanged if name in self._busy), self._chance.choice(unchanged)
        )
        self.changed.append(name)
        ways = ["title", "noindex", "header", "gone"] if name in WORDS else ["header", "gone"]
        match "gone" if name in ELSEWHERE else self._chance.choice(ways):
            case "title":
                self.pages[name]["title"] += ", revised"
            case "noindex":
                self.pages[name]["head"] = "<meta name=robots content=noindex>"
            case "header":
                self.pages[name]["headers"] = {"X-Robots-Tag": "noindex"}
            case "gone":
                del self.pages[name]

    def begin_night(self, mishap, *, is_calm):
        self.mishap, self._answered = mishap, 0
        self.server.log.clear()
        pick = self._chance.choice
        self.all_night, self.at_first = {}, {}
        if not is_calm:
            self.all_night = {pick(ELSEWHERE): 503}
            # A crawl itself tries three times after a 500.
            self.at_first = {pick([*WORDS[1:], *FILES]): pick([[500] * 3, [404], [403]])}
        if mishap == "busy":
            self._busy = [pick(FILES)]
            self.all_night |= {self._busy[0]: 429, WORDS[0]: 500}

    def robots(self, asked):
        return Reply(status=500) if self.mishap == "robots" else text("User-agent: *\nAllow: /")

    def answer(self, asked):
        self._answered += 1
        if self.mishap == "kill" and self._answered == 11:
            self.kill()
        if self.mishap == "down" or (self.mishap == "outage" and self._answered > 6):
            return Reply(status=502)
        if asked.path == "/":
            links = map(self.url_of, (*WORDS, *FILES, *ELSEWHERE))
            return page(*links, title="The front page of the bog almanac")
        return self.show(asked)

    def show(self, asked):
        name = asked.path[1:]
        if name in self.all_night:
            status = self.all_night[name]
            return Reply(status=status, headers={"Retry-After": 0} if status == 429 else {})
        if self.at_first.get(name):
            return Reply(status=self.at_first[name].pop())
        if (shown := self.pages.get(name)) is None:
            return None
        if name not in WORDS:
            return Reply(b"%PDF-1.7", type="application/pdf", headers=shown.get("headers", {}))
        dead_link = ["/lost"] if name == WORDS[0] else []
        html = page(
            *dead_link, title=shown["title"], head=shown.get("head", ""), body=f"Of the {name}."
        )
        headers = {"ETag": hashlib.sha1(html.encode()).hexdigest(), **shown.get("headers", {})}
        if asked.headers["If-None-Match"] == headers["ETag"]:
            return Reply(status=304, headers=headers)
        return Reply(html, headers=headers)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("site_count", [1, 2])
def test_each_lasting_change_is_told_once_and_nothing_else_is(serve, tmp_path, site_count, seed):
    chance = random.Random(f"{seed}{site_count}")
    sites = [ChangingSite(serve, f"127.0.0.{n + 1}", chance) for n in range(site_count)]
    urls = [site.server.url for site in sites]
    # The file of two sites is also kept short.
    command = (
        f"{cron_command(urls, tmp_path)} --check-external {'--keep 2' if site_count > 1 else ''}"
    )
    (tmp_path / "crawls").mkdir()
    mishaps = [*OF_A_SITE, "limit", "by hand", "busy"]
    chance.shuffle(mishaps)
    # It ends on two calm nights, as the first may only finish a crawl that was cut short.
    plan = [None, *mishaps, None, None]
    assert len(plan) == 10
    told, expected, mails = Counter(), Counter(), []
    for night, mishap in enumerate(plan):
        unlucky = chance.choice(sites)
        for site in sites:
            if 0 < night < 8:
                site.change()
            site.begin_night(mishap if site is unlucky else None, is_calm=night in (0, 8, 9))
        if mishap == "by hand":
            file = tmp_path / "crawls/site.duckdb"
            assert commands.run(tmp_path / "meta-crawler", "crawl", *urls, "-o", file).status == 0
        job = subprocess.Popen(
            ["/bin/sh", "-c", command + (" --limit 3" if mishap == "limit" else "")],
            cwd=tmp_path,
            env={"HOME": tmp_path, "PATH": "/usr/bin:/bin", "PYTHONPATH": ROOT},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        unlucky.kill = lambda job=job: os.killpg(job.pid, signal.SIGKILL)
        news, errors = job.communicate(timeout=250)
        mails.append(f"night {night} ({mishap})\n{news}{errors}")
        told.update(re.findall(r"http://[\d.:]+/[a-z][a-z.]+", news))
        if (f"/{WORDS[0]}", 500) in {(asked.path, asked.status) for asked in unlucky.server.log}:
            # That it is down, and that it works again.
            expected[unlucky.url_of(WORDS[0])] = 2
        if mishap in OF_A_SITE[1:] and any(
            asked.status in (500, 502) for asked in unlucky.server.log
        ):
            assert unlucky.server.origin in news + errors, mails[-1]
            assert (news + errors).startswith("error: "), mails[-1]
        elif mishap != "kill":
            assert (job.returncode, errors) == (int(bool(news)), ""), mails[-1]
    expected.update(site.url_of(name) for site in sites for name in site.changed)
    assert told == expected, "\n".join(mails)
    assert news == ""
