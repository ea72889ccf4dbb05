"""The pages to time: made here from a seed, or read from a folder of saved ones."""

import gzip
import json
import random
from pathlib import Path

_WORDS = """the of and a to in is that for on with as by at from this was are it not have which
river market engine garden winter council harbour library signal timber orchard theatre bridge
measure repair gather publish observe borrow improve deliver arrange consider explain travel
narrow ancient careful public northern modern quiet useful common local early several""".split()  # noqa: SIM905


def load(folder: Path | None) -> list[bytes]:
    if folder is None:
        return [made_page(seed) for seed in range(200)]
    files = sorted([*folder.rglob("*.html"), *folder.rglob("*.html.gz")])
    if not files:
        raise SystemExit(f"{folder} holds no .html or .html.gz file")
    return [gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files]


def made_page(seed: int, paragraphs: int | None = None) -> bytes:
    """An article of 40 to 200 KB among menus and scripts, declaring some of its metadata."""
    chance = random.Random(seed)

    def words(count: int) -> str:
        return " ".join(chance.choices(_WORDS, k=count)).capitalize()

    def menu(links: int) -> str:
        entry = '<li class="menu-item"><a class="menu-link" href="#"><span>{}</span></a></li>'
        return f"<ul>{''.join(entry.format(words(2)) for _ in range(links))}</ul>"

    title, summary = words(7), f"{words(20)}."
    article = {"@type": "Article", "headline": title, "datePublished": "2026-03-04T05:06:07Z"}
    declared = {
        f'<meta name="description" content="{summary}">': 0.9,
        f'<meta name="keywords" content="{words(1)}, {words(2)}">': 0.4,
        f'<meta property="og:title" content="{title}">': 0.8,
        '<meta property="og:image" content="https://sample.invalid/a.jpg">': 0.7,
        f'<meta name="twitter:title" content="{title}">': 0.6,
        f'<script type="application/ld+json">{json.dumps(article)}</script>': 0.5,
    }
    head = "".join(tag for tag, share in declared.items() if chance.random() < share)
    script = json.dumps([words(12) for _ in range(chance.randint(200, 1600))])
    text = "".join(
        f"<p>{words(14)}, <em>{words(3)}</em>. {words(18)}. {words(11)}.</p>"
        for _ in range(paragraphs or chance.randint(8, 60))
    )
    cards = "".join(
        f'<div class="card"><div><img src="/t.jpg" alt=""></div><h3><a href="#">{words(6)}</a></h3>'
        f"<div><span>{words(15)}</span></div></div>"
        for _ in range(chance.randint(10, 60))
    )
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | Demo</title>'
        f"{head}<script>const state = {script}</script></head><body><nav>{menu(70)}</nav>"
        f'<main><article><h1>{title}</h1><p class="byline">By Sample Author, 4 March 2026</p>{text}'
        f"</article></main><aside>{cards}</aside><footer>{menu(40)}</footer></body></html>"
    ).encode()
