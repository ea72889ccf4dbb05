"""Write vocabulary.json from a release's schemaorg-current-https.jsonld, gzipped or not.

python -m meta_crawler.auditing.structured_data.make_vocabulary FILE VERSION
"""

import gzip
import json
import sys
from pathlib import Path
from typing import Any

_PREFIX = "schema:"


def table_of(release: dict[str, Any]) -> dict[str, dict[str, str]]:
    """Names alone, with spaces between them. A property has its domain, a bar and its range."""
    table: dict[str, dict[str, str]] = {"parents": {}, "properties": {}, "members": {}}
    for term in sorted(release["@graph"], key=lambda term: term["@id"]):
        if not term["@id"].startswith(_PREFIX):
            continue
        name = term["@id"].removeprefix(_PREFIX)
        if "rdf:Property" in term["@type"]:
            ends = _names(term, "schema:domainIncludes"), _names(term, "schema:rangeIncludes")
            table["properties"][name] = "|".join(ends)
            continue
        if "rdfs:Class" in term["@type"] or "rdfs:subClassOf" in term:
            table["parents"][name] = _names(term, "rdfs:subClassOf")
        if "rdfs:Class" not in term["@type"]:
            table["members"][name] = _names(term, "@type")
    return table


def _names(term: dict[str, Any], key: str) -> str:
    written = term.get(key, [])
    values = written if isinstance(written, list) else [written]
    ids = (value["@id"] if isinstance(value, dict) else value for value in values)
    return " ".join(sorted(id.removeprefix(_PREFIX) for id in ids if id.startswith(_PREFIX)))


if __name__ == "__main__":
    file, version = sys.argv[1:]
    data = Path(file).read_bytes()
    table = table_of(json.loads(gzip.decompress(data) if file.endswith(".gz") else data))
    credit = f"From schema.org {version}, by the schema.org community, under CC BY-SA 3.0."
    text = json.dumps({"credit": credit, **table}, indent=0, separators=(",", ":"))
    Path(__file__).with_name("vocabulary.json").write_text(text + "\n")
