"""Time each interface and each feature, on loopback. Compare figures within one run only."""

import argparse
import compileall
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import (
    audits,
    built_sites,
    cms_sites,
    crawls,
    discovery,
    lists,
    nights,
    own_content,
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
        built_sites.built_sites,
        site_files.site_file,
        site_files.link_checkers,
        cms_sites.cms_sites,
        own_content.own_content,
        crawls.scale,
        crawls.latency,
        discovery.discovery,
        lists.lists,
        crawls.rendering,
        nights.nights,
        reports.reports,
        audits.audits,
        audits.huge_audit,
        report_size.report_size,
        structured_data.structured_data,
    )
}
# To make its file takes longer than all the rest.
USUAL_PARTS = [name for name in PARTS if name != "huge_audit"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--pages", type=Path, help="a folder of saved .html or .html.gz pages")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=USUAL_PARTS)
    arguments = parser.parse_args()
    # As pip does on install, and has done for the peers.
    compileall.compile_dir(Path(__file__).parents[1] / "meta_crawler", quiet=1)
    bodies = pages.load(arguments.pages)
    print(
        f"{len(bodies)} pages of {sum(map(len, bodies)) / len(bodies) / 1000:.0f} KB on average; "
        f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}"
    )
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](bodies, Path(folder))
