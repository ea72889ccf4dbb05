"""The docs' table of rich results says what the requirements do."""

from meta_crawler.auditing.structured_data.features import FEATURES
from tests.support.commands import ROOT


def row(feature):
    types = ", ".join(f"`{name}`" for name in feature.types.split())
    choices = (" or ".join(f"`{'.'.join(p)}`" for p in paths) for paths in feature.needs.required)
    return f"| [{feature.name}]({feature.source}) | {types} | {'; '.join(choices) or 'nothing'} |"


def test_the_docs_list_each_rich_result():
    lines = (ROOT / "docs/rules.md").read_text().partition("### Rich results")[2].splitlines()
    assert [line for line in lines if line.startswith("| [")] == [row(each) for each in FEATURES]
