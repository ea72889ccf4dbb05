"""Time one page through `from_string`, `from_url` and the command, beside trafilatura."""

import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import requests
import trafilatura

from benchmarks.measure import cost_of, show
from benchmarks.pages import made_page
from benchmarks.site import Site
from meta_crawler import from_string, from_url

_URL = "https://sample.invalid/section/page.html"
_COLD_STARTS = 9


def _cpu_ms(read: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    read(inputs[0])
    began = time.process_time()
    for each in inputs:
        read(each)
    return 1000 * (time.process_time() - began) / len(inputs)


def _peer(html: bytes) -> object:
    return trafilatura.extract_metadata(html, default_url=_URL)


def _row(label: str, ours: float, peer: float) -> None:
    show(label, f"{ours:.2f}", f"{peer:.2f}", f"{peer / ours:.1f}x")


def single_pages(bodies: list[bytes], _: Path) -> None:
    print("\nOne page, against trafilatura's extract_metadata")
    show("", "ours ms", "peer ms", "speed")
    samples = {
        f"{len(bodies)} pages": bodies,
        "a tiny page": [b"<title>Tiny</title><h1>Tiny</h1><p>Only a few words.</p>"] * 200,
        "pages of 2 MB": [made_page(seed, paragraphs=6000) for seed in range(5)],
    }
    for name, sample in samples.items():
        ours = _cpu_ms(lambda html: from_string(html, _URL), sample)
        _row(f"from_string, {name} (CPU)", ours, _cpu_ms(_peer, sample))
    with Site(bodies, len(bodies)).served() as url:
        urls = [url.replace("0.html", f"{number}.html") for number in range(len(bodies))]
        fetching = _cpu_ms(lambda each: _peer(requests.get(each, timeout=30).content), urls)
        ours = _cpu_ms(lambda each: from_url(each, public_only=False), urls)
        _row("from_url, the peer fed by requests (CPU)", ours, fetching)
        commands = (("-m", "meta_crawler", url), ("-c", "import trafilatura"))
        runs = [[cost_of(*command).wall for command in commands] for _ in range(_COLD_STARTS)]
    ours, peer = (1000 * statistics.median(times) for times in zip(*runs, strict=True))
    _row("meta-crawler URL, against its import (wall)", ours, peer)
