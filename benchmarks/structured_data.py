"""What validating structured data adds to an audit."""

from pathlib import Path

import orjson

from benchmarks.measure import cost_of, show
from meta_crawler import from_string

_AUDIT = "from meta_crawler.__main__ import run; run()"
# --disable would still leave the work that finds each page's rich results.
_UNVALIDATED = (
    "from meta_crawler.auditing.rules import structured_data;"
    f"structured_data.validation_of = lambda record: None; {_AUDIT}"
)


def structured_data(bodies: list[bytes], folder: Path) -> None:
    print("Validation's share of an audit: CPU s without it, with it, and the ratio")
    records = [from_string(body) for body in bodies]
    # Each copy stands for another page of the same template.
    for copies in (1, 10):
        crawl = folder / f"{copies}.jsonl"
        with crawl.open("wb") as file:
            for number, record in enumerate(records * copies):
                crawled = {"url": f"https://almanac.invalid/{number}", "status": 200}
                file.write(orjson.dumps(record | crawled, option=orjson.OPT_APPEND_NEWLINE))
        bare, whole = (
            min(cost_of("-c", program, "audit", crawl).cpu for _ in range(3))
            for program in (_UNVALIDATED, _AUDIT)
        )
        label = f"{len(records) * copies:,} pages"
        show(label, f"{bare:.2f}", f"{whole:.2f}", f"{whole / bare:.2f}")
