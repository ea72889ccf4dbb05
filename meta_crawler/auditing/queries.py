"""What is done with other people's SQL, inside the query process. Each raises QueryError."""

import json
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import duckdb

from meta_crawler.errors import QueryError
from meta_crawler.records.site_file.database import Connection

Node = dict[str, Any]

# They make rows of their arguments alone.
_TABLE_FUNCTIONS = ("generate_series", "json_each", "json_tree", "range", "unnest")
_CATALOGUES = ("duckdb_", "pg_", "pragma_", "sqlite_")


class Needs(NamedTuple):
    """The views that a query reads, and whether it may read the column `record`."""

    views: set[str]
    records: bool


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


def needs_of(db: Connection, query: str, views: Collection[str]) -> Needs:
    """What the query reads, if it is one SELECT on these views and on rows of its own."""
    is_select = [each.type for each in db.extract_statements(query)] == [
        duckdb.StatementType.SELECT
    ]
    [(tree,)] = db.execute("SELECT json_serialize_sql(?)", [query]).fetchall()
    if (parsed := json.loads(tree))["error"] or not is_select:
        raise QueryError("the query must be one SELECT")
    nodes = list(_nodes(parsed))
    own = {cte["key"].lower() for node in nodes for cte in node.get("cte_map", {}).get("map", ())}
    # Out of its scope, such a name would stand for a file or a catalogue.
    own = {name for name in own if "." not in name and not name.startswith(_CATALOGUES)}
    sources = set(filter(None, map(_source, nodes)))
    for name in sorted(sources - {*views, *own, *(f"{name}()" for name in _TABLE_FUNCTIONS)}):
        meant = "".join(f": did you mean {each}?" for each in get_close_matches(name, views, 1))
        raise QueryError(f"the query can read only {', '.join(views)}, not {name}{meant}")
    return Needs(sources & {*views}, "record" in query.lower() or _takes_whole_rows(nodes))


def columns_of(db: Connection, setup: str, query: str) -> list[str]:
    """The query's columns, without running it. `setup` is our own SQL, which makes the views."""
    return db.execute(setup).sql(query).columns


def answer_to(
    db: Connection, setup: str, query: str, parameters: Sequence[Any], most_rows: int | None
) -> Answer:
    db.execute(setup)
    db.execute(query, parameters)
    columns = [name for name, *_ in db.description]
    return Answer(columns, db.fetchall() if most_rows is None else db.fetchmany(most_rows))


def _nodes(tree: object) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list):
        for part in tree.values() if isinstance(tree, dict) else tree:
            yield from _nodes(part)


def _source(node: Node) -> str | None:
    """The name of the table or the table function that the node reads, if it reads one."""
    kind = node.get("type")
    if kind == "TABLE_FUNCTION":
        return f"{node['function'].get('function_name', '').lower()}()"
    if kind == "BASE_TABLE" or (kind == "SHOW_REF" and not node.get("query")):
        parts = (node.get(part) for part in ("catalog_name", "schema_name", "table_name"))
        return ".".join(filter(None, parts)).lower().strip('"') or "the catalogue"
    return None


def _takes_whole_rows(nodes: list[Node]) -> bool:
    tables = {node["alias"].lower() or _source(node) for node in nodes if "table_name" in node}
    return any(
        node.get("type") in ("STAR", "POSITIONAL_REFERENCE", "SHOW_REF", "PIVOT")
        or (node.get("type") == "COLUMN_REF" and node["column_names"][-1].lower() in tables)
        for node in nodes
    )
