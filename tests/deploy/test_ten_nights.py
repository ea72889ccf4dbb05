"""A site changes at random under each documented cron line, on good nights and bad.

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
from pathlib import Path

import pytest

from tests.support.commands import ROOT
from tests.support.site import Reply, page, text

NIGHTS = 10
SEEDS = os.environ.get("META_TESTS_SEEDS", "1").split(",")
WORDS = [
    "peat",
    "moss",
    "sundew",
    "curlew",
    "heather",
    "sedge",
    "adder",
    "birch",
    "reed",
    "snipe",
    "alder",
    "fen",
]


def cron_command(marker, urls):
    docs = "".join(path.read_text() for path in ROOT.glob("docs/*.md"))
    (line,) = {line for line in re.findall(r"^\d+ \d+ \* \* \* (.*)", docs, re.M) if marker in line}
    return line.replace("https://example.com", " ".join(urls))


class ChangingSite:
    """Each page changes at most once, so every change lasts."""

    def __init__(self, serve, host, chance):
        self._chance = chance
        self.pages = {word: {"title": f"All about the {word} of the bog"} for word in WORDS}
        self.changed = []
        self.mishap = self.kill = None
        self._answered = 0
        self.server = serve({"/robots.txt": self.robots, "*": self.answer}, host=host)

    def change(self):
        name = self._chance.choice([word for word in WORDS if word not in self.changed])
        self.changed.append(name)
        match self._chance.choice(["title", "noindex", "header", "gone"]):
            case "title":
                self.pages[name]["title"] += ", revised"
            case "noindex":
                self.pages[name]["head"] = "<meta name=robots content=noindex>"
            case "header":
                self.pages[name]["headers"] = {"X-Robots-Tag": "noindex"}
            case "gone":
                del self.pages[name]

    def begin_night(self, mishap):
        self.mishap, self._answered = mishap, 0
        self.server.log.clear()

    def robots(self, asked):
        return Reply(status=500) if self.mishap == "robots" else text("User-agent: *\nAllow: /")

    def answer(self, asked):
        self._answered += 1
        if self.mishap == "kill" and self._answered == 11:
            self.kill()
        if self.mishap == "down" or (self.mishap == "outage" and self._answered > 6):
            return Reply(status=502)
        if asked.path == "/":
            return page(*(f"/{word}" for word in WORDS), title="The front page of the bog almanac")
        if not (shown := self.pages.get(asked.path[1:])):
            return None
        html = page(title=shown["title"], head=shown.get("head", ""), body=shown["title"])
        headers = {"ETag": hashlib.sha1(html.encode()).hexdigest(), **shown.get("headers", {})}
        if asked.headers["If-None-Match"] == headers["ETag"]:
            return Reply(status=304, headers=headers)
        return Reply(html, headers=headers)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("marker", "site_count"), [("last.json", 1), ("history.jsonl", 2)])
def test_each_lasting_change_is_reported_once(serve, tmp_path, marker, site_count, seed):
    chance = random.Random(f"{seed}{marker}")
    sites = [ChangingSite(serve, f"127.0.0.{n + 1}", chance) for n in range(site_count)]
    command = cron_command(marker, [site.server.url for site in sites])
    (tmp_path / "crawls").mkdir()
    mishaps = ["kill", "outage", "robots", "down", None, None, None]
    chance.shuffle(mishaps)
    # It ends on two good nights, as the first may only finish a crawl that was cut short.
    plan = [None, *mishaps, None, None]
    assert len(plan) == NIGHTS
    reported, mails = Counter(), []
    for night, mishap in enumerate(plan):
        unlucky = chance.choice(sites)
        for site in sites:
            site.begin_night(mishap if site is unlucky else None)
            if 0 < night < NIGHTS - 1 and chance.random() < 0.8:
                site.change()
        job = subprocess.Popen(
            ["/bin/sh", "-c", command],
            cwd=tmp_path,
            env={"HOME": tmp_path, "PATH": Path(sys.executable).parent.as_posix() + ":/bin"}
            | {"PYTHONPATH": ROOT},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        unlucky.kill = lambda job=job: os.killpg(job.pid, signal.SIGKILL)
        news, errors = job.communicate(timeout=150)
        mails.append(f"night {night} ({mishap})\n{news}{errors}")
        reported.update(set(re.findall(r"http://[\d.:]+/[a-z]+", news)))
        if any((asked.status or 0) >= 500 for asked in unlucky.server.log):
            assert unlucky.server.origin in errors, mails[-1]
    changed = Counter(site.server.url + name for site in sites for name in site.changed)
    assert reported == changed, "\n".join(mails)
