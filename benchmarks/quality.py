"""Compare derived summaries and keywords with publishers' own: `python -m benchmarks.quality DIR`.

DIR holds saved pages (*.html or *.html.gz). Each page's own description and keywords are hidden,
and what is derived without them is scored against them.
"""

import argparse
import gzip
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import turbohtml
import yake  # type: ignore[import-untyped]

from meta_crawler import from_string
from meta_crawler.records.types import Fields

DECLARATIONS = (
    "script, a[rel~=tag], meta[name*=desc i], meta[property*=desc i], meta[name*=abstract i], "
    "meta[name*=keyword i], meta[name*=subject i], meta[name*=tag i], meta[property*=tag i]"
)
# A Chinese or Japanese character counts as a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Page(NamedTuple):
    name: str
    declared: Fields
    derived: Fields
    first_paragraph: str
    main_text: str


def read_pages(folder: Path) -> Iterator[Page]:
    for path in sorted(folder.glob("*.html*")):
        html = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        record = from_string(html)
        declared = record["result"]
        if record["origin"]["summary"] == "content":
            declared["summary"] = None
        if record["origin"]["keywords"] == "content":
            declared["keywords"] = []
        tree = turbohtml.parse(html, detect_encoding=True)
        tree.remove(DECLARATIONS)
        for item in tree.select("[itemscope], [typeof]"):
            item.attrs.pop("itemscope", None)
            item.attrs.pop("typeof", None)
        first = next(filter(None, (p.text.strip() for p in tree.select("p"))), "")
        yield Page(path.name, declared, from_string(tree.html)["result"], first, tree.main_text())


def f1(found: Counter[str], wanted: Counter[str]) -> float:
    shared = (found & wanted).total()
    return 200 * shared / (found.total() + wanted.total()) if shared else 0


def words(text: str | None) -> Counter[str]:
    return Counter(WORD.findall((text or "").casefold()))


def yake_keywords(longest_phrase: int) -> Callable[[Page], list[str]]:
    def extract(page: Page) -> list[str]:
        language = (page.declared["language"] or "en")[:2]
        extractor = yake.KeywordExtractor(lan=language, n=longest_phrase, top=10)
        text = f"{page.declared['headline'] or ''}.\n{page.main_text}"
        return [keyword for keyword, _ in extractor.extract_keywords(text)]

    return extract


SUMMARIES: dict[str, Callable[[Page], str | None]] = {
    "meta_crawler": lambda page: page.derived["summary"],
    "the page's first paragraph": lambda page: page.first_paragraph,
    "the main text's first paragraph": lambda page: page.main_text.strip().partition("\n\n")[0],
}
KEYWORDS: dict[str, Callable[[Page], list[str]]] = {
    "meta_crawler": lambda page: page.derived["keywords"],
    "YAKE, single words": yake_keywords(1),
    "YAKE, up to two words": yake_keywords(2),
    "YAKE, up to three words (its default)": yake_keywords(3),
}


def report_summaries(pages: list[Page]) -> None:
    print(f"Summaries of {len(pages)} pages: F1 of words")
    for name, summary in SUMMARIES.items():
        scores = [f1(words(summary(page)), words(page.declared["summary"])) for page in pages]
        print(f"  {mean(scores):5.1f}  {name}")


def report_keywords(pages: list[Page]) -> None:
    print(f"Keywords of {len(pages)} pages: F1 of whole keywords, F1 of their words")
    for name, keywords in KEYWORDS.items():
        scores = defaultdict(list)
        for page in pages:
            both = keywords(page), page.declared["keywords"]
            scores["whole"].append(f1(*(Counter(set(map(str.casefold, each))) for each in both)))
            scores["words"].append(f1(*(Counter(set(words(" ".join(each)))) for each in both)))
        print(f"  {mean(scores['whole']):5.1f}  {mean(scores['words']):5.1f}  {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", type=int, default=0, help="print this many pages' values to read")
    arguments = parser.parse_args()
    pages = list(read_pages(arguments.folder))
    described = [page for page in pages if page.declared["summary"]]
    tagged = [page for page in pages if page.declared["keywords"]]
    if not described or not tagged:
        parser.error(f"{arguments.folder} needs pages that declare a description and keywords")
    report_summaries(described)
    report_keywords(tagged)
    for page in random.Random(0).sample(pages, min(arguments.show, len(pages))):
        print(f"\n{page.name}: {page.derived['headline']}")
        print(f"  summary:  {page.derived['summary']}")
        print(f"  keywords: {', '.join(page.derived['keywords'])}")


if __name__ == "__main__":
    main()
