"""Time each interface and each feature, on loopback. Compare figures within one run only."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import (
    audits,
    crawls,
    discovery,
    lists,
    pages,
    previews,
    report_size,
    reports,
    single_pages,
    site_files,
    structured_data,
    text,
)

PARTS = {
    part.__name__: part
    for part in (
        single_pages.single_pages,
        previews.previews,
        text.text,
        crawls.interfaces,
        crawls.features,
        site_files.site_file,
        site_files.link_checkers,
        crawls.scale,
        crawls.latency,
        discovery.discovery,
        lists.lists,
        crawls.rendering,
        reports.reports,
        audits.audits,
        audits.huge_audit,
        report_size.report_size,
        structured_data.structured_data,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--pages", type=Path, help="a folder of saved .html or .html.gz pages")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    bodies = pages.load(arguments.pages)
    print(
        f"{len(bodies)} pages of {sum(map(len, bodies)) / len(bodies) / 1000:.0f} KB on average; "
        f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}"
    )
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](bodies, Path(folder))
