"""schema.org in JSON-LD, microdata and RDFa, and what the page's main entity says."""

from typing import Any

from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.sources.schema_org import main_entity
from meta_crawler.extract.sources.schema_org.graph import Graph, Node, top_nodes, types_of
from meta_crawler.extract.sources.schema_org.inline_items import Located, read_items
from meta_crawler.extract.sources.schema_org.json_ld import read_blocks
from meta_crawler.extract.sources.schema_org.microdata import MICRODATA
from meta_crawler.extract.sources.schema_org.rdfa import RDFA
from meta_crawler.extract.sources.schema_org.recordings import read_recordings
from meta_crawler.extract.sources.schema_org.terms import with_bare_terms
from meta_crawler.extract.sources.tag_fields import Lookup, Rules, joined, many, one, picture
from meta_crawler.extract.values.cleaner import Cleaner, unescape

# In place of tags, these rules name paths of properties.
_FIELDS: Rules = {
    "title": one(Cleaner.text, "headline", "name", "title"),
    "summary": one(Cleaner.prose, "description", "abstract"),
    "image": picture(
        Cleaner.url,
        *("image.url", "image.contentUrl", "primaryImageOfPage.url"),
        *("primaryImageOfPage.contentUrl", "thumbnailUrl", "thumbnail.url"),
    ),
    "language": one(Cleaner.language, "inLanguage.alternateName"),
    "keywords": many(Cleaner.keywords, "keywords.name"),
    "authors": many(Cleaner.names, "author.name", "creator.name"),
    "published": one(Cleaner.date, "datePublished", "datePosted", "uploadDate", "dateCreated"),
    "modified": one(Cleaner.date, "dateModified"),
    "canonical": one(Cleaner.url, "url"),
}
_PUBLISHER = one(Cleaner.text, "publisher.name")
_NAME = one(Cleaner.text, "name")


def read(document: Document, cleaner: Cleaner) -> dict[str, Any]:
    json_ld, errors = read_blocks(document.json_ld_blocks, cleaner)
    microdata, rdfa = read_items(MICRODATA, document, cleaner), read_items(RDFA, document, cleaner)
    found: dict[str, Any] = {
        "json_ld": json_ld,
        "json_ld_errors": errors,
        "microdata": [node for node, _ in microdata],
        "rdfa": [node for node, _ in rdfa],
    }
    blocks = [with_bare_terms(block) for block in json_ld]
    nodes: list[Located] = [(node, None) for node in top_nodes(blocks)]
    nodes = (nodes + microdata + rdfa)[:MAX_VALUES]
    if not nodes:
        return found
    graph = Graph([blocks, found["microdata"], found["rdfa"]], document.base_url)
    main, others = main_entity.choose(document, graph, nodes)
    about_page = [main, *others[:3]] if main else []
    describing = [_paths(graph, node) for node in about_page]
    found |= read_recordings(graph, about_page, nodes, cleaner)
    for field, rule in _FIELDS.items():
        for paths in describing:
            if value := rule.read(paths, cleaner, field):
                found[field] = value
                break
    sites = [_paths(graph, node) for node, _ in nodes if "WebSite" in types_of(node)]
    site_names = (
        rule.read(paths, cleaner, "site_name")
        for rule, holders in ((_NAME, sites), (_PUBLISHER, describing))
        for paths in holders
    )
    return found | {
        "author": joined(found.get("authors", ())),
        "site_name": next(filter(None, site_names), None),
        "type": types_of(main)[0] if main else None,
        "main_entity": main,
    }


def _paths(graph: Graph, node: Node) -> Lookup:
    """A node's text by dotted path, which lets a rule read it as it reads meta tags."""

    def lookup(path: str) -> list[str]:
        names = path.split(".")
        if names[0] not in node:
            return []
        value = node[names[0]]
        texts = [value] if len(names) == 1 and type(value) is str else graph.texts(node, *names)
        # The HTML parser leaves a script's text alone, yet publishing systems escape it.
        return list(map(unescape, texts))

    return lookup
