"""`score` is the PageRank that networkx gives for the same links."""

import random

import networkx as nx
import pytest
from networkx.algorithms.link_analysis.pagerank_alg import _pagerank_python

from meta_crawler import audit
from meta_crawler.records.site_file import reach

SITE = "https://example.com"


@pytest.mark.parametrize("seed", range(3))
def test_the_score_follows_links_through_redirects_and_canonicals(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(reach, "MOST_LINKS_GROUPED", 10 + 1000 * seed)
    chance, names = random.Random(seed), [f"p{number}" for number in range(25)]
    graph = nx.DiGraph([("", name) for name in names[:5]])
    graph.add_nodes_from(names)
    (tmp_path / "index.html").write_text(
        "<!doctype html><title>Home</title>" + "".join(f"<a href=/{n}/>x</a>" for n in names[:5])
    )
    for name in names:
        targets = chance.choices(names, k=chance.randint(0, 6))
        # Without its slash a folder redirects, and a copy names its original.
        hrefs = [
            chance.choice(["/{}/", "/{}", "/{}/copy.html", "/{}/#a"]).format(t) for t in targets
        ]
        links = "".join(f"<a href={href}>x</a>" for href in hrefs)
        links += f"<a rel=nofollow href=/{chance.choice(names)}/>x</a><a href=/missing>x</a>"
        head = "<!doctype html><title>Page</title>"
        if name == "p7":
            head += "<meta name=robots content=nofollow>"
        else:
            graph.add_edges_from((name, target) for target in targets if target != name)
        (tmp_path / name).mkdir()
        (tmp_path / name / "index.html").write_text(head + links)
        (tmp_path / name / "copy.html").write_text(f"{head}<link rel=canonical href=/{name}/>")

    with audit(tmp_path, url=SITE) as result:
        scores = dict(result.sql("SELECT url, score FROM urls WHERE score IS NOT NULL"))
    # The public function needs SciPy.
    ranks = _pagerank_python(graph, tol=1e-10, max_iter=500)
    best = max(ranks.values())
    expected = {f"{SITE}/{name}".rstrip("/") + "/": 100 * ranks[name] / best for name in ranks}
    expected |= {f"{SITE}/{name}/copy.html": 0 for name in names}
    assert scores == pytest.approx(expected, abs=0.02)
