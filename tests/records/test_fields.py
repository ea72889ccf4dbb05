"""A field is one row of `Result`. Run this module to add new fields to the record's schema."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from meta_crawler.records import types

ROOT = Path(__file__).parents[2]
TEXT, LIST = {"type": ["string", "null"]}, {"type": "array", "items": {"type": "string"}}
CHECK = """
import json, jsonschema
from meta_crawler import from_string
from meta_crawler.crawling.feeds.exporters import CSV_COLUMNS
from meta_crawler.records.crawl_files import read_records
from meta_crawler.records.migration import REREAD_IN
from pathlib import Path

record = from_string('<meta name="twitter:section" content="Bogs">')
assert (record["result"]["section"], record["origin"]["section"]) == ("Bogs", "twitter_card")
assert from_string("<p>")["source"]["html_meta"]["section"] is None
schema = json.loads(Path("meta_crawler/record.schema.json").read_text())
jsonschema.validate(record, schema)
assert "section" in schema["$defs"]["TwitterCard"]["required"]
assert CSV_COLUMNS[-1] == "section" and "twitter_card.section" in REREAD_IN[3]
stored = next(iter(read_records(Path("tests/records/release-0.1/crawl.json"))))
assert stored["result"]["section"] is None
"""


def add_fields_to(schema):
    schema["properties"]["origin"]["required"] = list(types.FIELDS)
    for shape in (types.Result, *types.Sources.__annotations__.values()):
        described = schema["$defs"][shape.__name__]
        for name, kind in types.keys_of(shape).items():
            if name not in (*described["required"], *types.Fields.__annotations__):
                described["required"].append(name)
                described["properties"][name] = LIST if kind == list[str] else TEXT
    return schema


def test_the_docs_recipe_adds_a_field(tmp_path):
    for folder in ("meta_crawler", "tests/records"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    recipe = (ROOT / "docs/architecture.md").read_text().partition("**A field.**")[2]
    row, rule = re.findall(r"```text\n(.*?)```", recipe, re.DOTALL)[:2]
    for name, before, added in [
        ("records/types.py", "\n\nFIELDS:", row),
        ("extract/sources/twitter_card.py", "}\n_CARD", rule),
    ]:
        file = tmp_path / "meta_crawler" / name
        file.write_text(file.read_text().replace(before, added + before))
    subprocess.run([sys.executable, "-m", "tests.records.test_fields"], cwd=tmp_path, check=True)
    subprocess.run([sys.executable, "-c", CHECK], cwd=tmp_path, check=True)


if __name__ == "__main__":
    path = ROOT / "meta_crawler/record.schema.json"
    if (whole := add_fields_to(json.loads(path.read_text()))) != json.loads(path.read_text()):
        path.write_text(json.dumps(whole, indent=2) + "\n")
