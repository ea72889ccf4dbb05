"""A whole audit of a real WordPress and a real MediaWiki, beside linkinator checking their links.

`CMS_LAB` names a folder with a module `sites`. Its `wordpress()` and `wiki()` are context managers
that serve a site on loopback, and give its `url`, and `requests()` for the paths asked for since.
"""

import os
import re
import shutil
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.measure import ROOT, Cost, cost_of, show

LAB = Path(os.environ.get("CMS_LAB", ROOT.parent / "shared/lab"))
_DEBIAN_FOLDERS = {"wordpress": Path("/usr/share/wordpress"), "wiki": Path("/usr/share/mediawiki")}
# A wiki's links do not end.
_PATIENCE_SECONDS = 150
_PEER = f"""
import subprocess, sys
try:
    sys.exit(subprocess.run(sys.argv[1:], timeout={_PATIENCE_SECONDS}).returncode not in (0, 1))
except subprocess.TimeoutExpired:
    pass
"""


def cms_sites(_: list[bytes], __: Path) -> None:
    for name, installed in _DEBIAN_FOLDERS.items():
        print(f"\nAn audit against linkinator, the lab's {name}")
        if not (installed.is_dir() and (LAB / "sites.py").is_file()):
            print("  not installed: see docs/performance.md")
            continue
        sys.path.insert(0, str(LAB))
        with getattr(import_module("sites"), name)() as site:
            audit = ("-m", "meta_crawler", "audit", site.url)
            # The first visit fills the site's caches.
            cost_of(*audit)
            site.requests()
            show("", "CPU s", "wall s", "requests", "wall ratio")
            ours = cost_of(*audit)
            show("audit URL", *_figures(ours, site.requests()))
            if not shutil.which("linkinator"):
                print("  linkinator is not on PATH")
                continue
            flags = ["--recurse", "--check-fragments", "--concurrency", 8]
            elsewhere = f"^(?!{re.escape(site.url)})"
            theirs = cost_of("-c", _PEER, "linkinator", site.url, *flags, "--skip", elsewhere)
            label = "linkinator" + ", stopped unfinished" * (theirs.wall >= _PATIENCE_SECONDS)
            show(label, *_figures(theirs, site.requests()), f"{theirs.wall / ours.wall:.2f}x")


def _figures(cost: Cost, requests: list[str]) -> list[str]:
    return [f"{cost.cpu:.2f}", f"{cost.wall:.2f}", f"{len(requests):,}"]
