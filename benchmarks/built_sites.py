"""Each feature of a crawl through each interface, on real sites that declare next to nothing."""

import shutil
from collections.abc import Callable
from pathlib import Path

from benchmarks.crawls import scrapy_crawl
from benchmarks.measure import cost_of, show
from benchmarks.site_files import BUILT_SITES, copy_of, served


def _command(url: str, **options: object) -> list[object]:
    flags = (f"--{name.replace('_', '-')}={value}" for name, value in options.items())
    return ["-m", "meta_crawler", "crawl", url, "--write-file", *flags]


def _library(url: str, **options: object) -> list[object]:
    keywords = {name: str(value) for name, value in options.items()}
    return ["-c", f"import meta_crawler; meta_crawler.crawl({url!r}, write_file=1, **{keywords})"]


_INTERFACES: dict[str, Callable[..., list[object]]] = {
    "scrapy": lambda url, **options: scrapy_crawl(url, write_file=True, **options),
    "command": _command,
    "crawl()": _library,
}


def built_sites(_: list[bytes], folder: Path) -> None:
    scratch = folder / "scratch"
    features = {
        "JSON": {},
        "text=markdown": {"text": "markdown"},
        "state": {"state": scratch / "state"},
        "a site file": {"filepath": scratch / "site.duckdb"},
    }
    for number, built in enumerate(filter(Path.is_dir, BUILT_SITES)):
        print(f"\nCPU seconds of a crawl, {built}")
        show("", *_INTERFACES, "to JSON")
        site = copy_of(built, folder / str(number))
        plain = 0.0
        with served(site) as url:
            for label, options in features.items():
                costs = []
                for interface in _INTERFACES.values():
                    shutil.rmtree(scratch, ignore_errors=True)
                    costs.append(cost_of(*interface(url, **{"filepath": scratch} | options)).cpu)
                plain = plain or sum(costs)
                show(label, *(f"{cpu:.2f}" for cpu in costs), f"{sum(costs) / plain:.2f}")
