"""The share of an audit's CPU that goes to pages' own content and their score."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.measure import ROOT, show


def own_content(_: list[bytes], folder: Path) -> None:
    from benchmarks.site_files import BUILT_SITES, copy_of, served

    print("\nCPU seconds of `audit URL` that go to own content and the score")
    show("", "blocks", "hashes", "site-wide", "the audit", "share")
    for number, built in enumerate(filter(Path.is_dir, BUILT_SITES)):
        with served(copy_of(built, folder / str(number))) as url:
            command = [sys.executable, "-m", __name__, "audit", url, "--quiet"]
            ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
        *parts, whole = map(float, ran.stdout.splitlines()[-1].split())
        show(str(built), *(f"{cpu:.2f}" for cpu in (*parts, whole)), f"{sum(parts) / whole:.0%}")


def _time_an_audit() -> None:
    from meta_crawler.cli.main import main
    from meta_crawler.extract import blocks
    from meta_crawler.records.site_file import page_rows, verdicts

    parts = (blocks, "take_blocks"), (page_rows, "content_row"), (verdicts, "add_measures")
    seconds = dict.fromkeys((name for _, name in parts), 0.0)

    def timed(name: str, work: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any, **keywords: Any) -> Any:
            began = time.process_time()
            given = work(*arguments, **keywords)
            seconds[name] += time.process_time() - began
            return given

        return run

    for module, name in parts:
        setattr(module, name, timed(name, getattr(module, name)))
    main()
    print(*seconds.values(), time.process_time())


if __name__ == "__main__":
    _time_an_audit()
