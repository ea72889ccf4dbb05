"""Which vocabulary a type or property belongs to.

schema.org's terms are spelt bare, and any other vocabulary's in full, so only those have a colon.
"""

import re
from typing import Any, NamedTuple

import orjson

from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.patterns import pattern

SCHEMA_ORG = "https://schema.org/"

_NAMESPACE = pattern(r"(?:https?:)?(?://)?(?:[\w-]+\.)?schema\.org/+|schema:", re.IGNORECASE)
_SCHEMA_ORG_CONTEXT = pattern(r"(?:^|[/.])schema\.org(?![\w.-])", re.IGNORECASE)
# Signs, in compact JSON, that a block's terms may not be bare schema.org ones.
_ANOTHER_CONTEXT = pattern(rb'"@context":(?!"https?://schema\.org/?")')
_ALIASES_AND_PREFIX = (b'"type":', b'"id":', b'"schema:')
_TERM_IN_FULL = pattern(rb'schema\.org/\w[\w-]*":')
_KEYWORD_ALIASES = {"type": "@type", "id": "@id"}


def short_name(name: str) -> str:
    """A schema.org type or property without its vocabulary."""
    namespace = _NAMESPACE.match(name) if ":" in name or "/" in name else None
    return name[namespace.end() :] if namespace else name


def names_schema_org(context: str) -> bool:
    return bool(_SCHEMA_ORG_CONTEXT.search(context.strip()))


class Context(NamedTuple):
    """A JSON-LD context, or RDFa's vocab and prefixes. With no vocabulary, terms stay bare."""

    vocabulary: str
    definitions: dict[str, str]

    def term(self, written: str) -> str:
        if written.startswith("@"):
            return written
        name = self.definitions.get(written, written)
        prefix, colon, rest = name.partition(":")
        if colon and prefix in self.definitions and not rest.startswith("//"):
            return short_name(self.definitions[prefix] + rest)
        if colon or name.startswith("@") or not self.vocabulary:
            return short_name(name)
        return name if self.vocabulary == SCHEMA_ORG else self.vocabulary + name

    def with_vocabulary(self, address: str) -> "Context":
        if names_schema_org(address):
            address = SCHEMA_ORG
        elif address and ":" not in address:
            address = f"unknown:{address}"
        return Context(address, self.definitions)

    def with_definitions(self, definitions: dict[str, str]) -> "Context":
        """Each scope holds a copy, so only the latest are kept of an absurd number."""
        kept = self.definitions if len(self.definitions) <= MAX_VALUES else {}
        return Context(self.vocabulary, kept | definitions)


def with_bare_terms(block: Any) -> Any:
    """A JSON-LD block with its contexts applied. Each key keeps its place among its siblings."""
    text = orjson.dumps(block)
    if (
        _ANOTHER_CONTEXT.search(text)
        or any(sign in text for sign in _ALIASES_AND_PREFIX)
        or _TERM_IN_FULL.search(text)
    ):
        return _rewritten(block, Context("", _KEYWORD_ALIASES))
    return block


def _rewritten(value: Any, context: Context) -> Any:
    if isinstance(value, list):
        return [_rewritten(member, context) for member in value]
    if not isinstance(value, dict):
        return value
    if "@context" in value:
        context = _extended(context, value["@context"])
    node = {}
    for written, inner in value.items():
        name = context.term(written)
        if name != written and (name in value or name in node):
            name = written
        if name == "@type":
            node[name] = _types(inner, context)
        else:
            node[name] = inner if name == "@context" else _rewritten(inner, context)
    return node


def _types(written: Any, context: Context) -> Any:
    if isinstance(written, list):
        return [_types(each, context) for each in written]
    return context.term(written) if written and isinstance(written, str) else written


def _extended(context: Context, written: Any) -> Context:
    """Remote contexts are never fetched: beside schema.org's, they are taken to only add terms."""
    parts = written if isinstance(written, list) else [written]
    addresses = [part for part in parts if isinstance(part, str)]
    if addresses:
        remote = max(addresses, key=names_schema_org)
        context = context.with_vocabulary(remote and f"{remote.rstrip('/#')}/")
    definitions = {}
    for part in parts:
        for name, meaning in part.items() if isinstance(part, dict) else ():
            address = meaning.get("@id") if isinstance(meaning, dict) else meaning
            if isinstance(address, str):
                definitions[name] = address
    if "@vocab" in definitions:
        context = context.with_vocabulary(definitions["@vocab"])
    return context.with_definitions(definitions) if definitions else context
