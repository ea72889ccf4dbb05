"""Time the whole record with its main text, beside trafilatura's `extract`."""

import time
from functools import partial
from pathlib import Path

import trafilatura

from benchmarks.measure import show
from meta_crawler import from_string

_URL = "https://sample.invalid/section/page.html"
_PEER_FORMATS = {
    "plain": {},
    "markdown": {"output_format": "markdown", "include_links": True},
}


def text(bodies: list[bytes], _: Path) -> None:
    print("\nThe record with its text, against trafilatura's extract (CPU)")
    show("", "ours ms", "peer ms", "speed")
    for text_format, peer_options in _PEER_FORMATS.items():
        readers = (
            partial(from_string, text=text_format),
            partial(trafilatura.extract, include_comments=False, **peer_options),
        )
        for read in readers:
            read(bodies[0], _URL)
        spent = [0.0, 0.0]
        for body in bodies:
            for index, read in enumerate(readers):
                began = time.process_time()
                read(body, _URL)
                spent[index] += time.process_time() - began
        ours, peer = (1000 * seconds / len(bodies) for seconds in spent)
        show(f"text={text_format}", f"{ours:.2f}", f"{peer:.2f}", f"{peer / ours:.1f}x")
