"""Checking a migration against its table of old and new URLs."""

import socket

import pytest

from meta_crawler.auditing.redirect_map import read_redirect_map
from meta_crawler.errors import OptionError
from tests.support.site import page, redirect

OLD, NEW = "https://old.invalid", "https://new.invalid"
MOVES = [(f"{OLD}/a", f"{NEW}/x"), (f"{OLD}/b,c", f"{NEW}/t%C3%B8rv")]
SAVED = {
    "no header": f'{OLD}/a,{NEW}/x\n"{OLD}/b,c",{NEW}/tørv',
    "title, semicolons": f"Moves\r\n\r\nAlt;Neu\r\n{OLD}/a;{NEW}/x\r\n{OLD}/b,c;{NEW}/tørv\r\n",
    "the new URL first": f"New URL\tCode\tOld URL\n{NEW}/x\t301\t/a\n{NEW}/tørv#top\t301\t/b,c\n",
    "spaces": f"/a {NEW}/x\n/b,c  new.invalid/tørv\n",
    "nginx": f"/a {NEW}/x;\n/b,c {NEW}/tørv;\n",
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_the_table_as_people_save_it(tmp_path, text, encoding):
    (path := tmp_path / "moves.csv").write_bytes(text.encode(encoding))
    assert [move[:2] for move in read_redirect_map(path, f"{OLD}/")] == MOVES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{OLD}/a\n{OLD}/b", "two columns"),
        ("/blog/* /news/:splat 301", "line 1: the old URL is a pattern"),
        ("/a,/b", "name its site with --url"),
        (f"{OLD}/a,{NEW}/a\n{OLD}/b,", "line 2: the new URL is missing"),
        (f"{OLD}/a,{NEW}/a\n{OLD}/a,{NEW}/b", "a second new URL"),
        (f"{OLD}/a,{NEW}/a,{NEW}/b", "more than two columns"),
    ],
)
def test_a_table_that_cannot_be_used_gets_its_cause(tmp_path, text, message):
    (path := tmp_path / "moves.csv").write_text(text)
    with pytest.raises(OptionError, match=message):
        read_redirect_map(path, None)


def test_each_way_to_get_a_move_wrong(run, serve, tmp_path):
    new = serve({"/new": page(), "/other": page()})
    new.pages["/hidden"] = page(head="<meta name=robots content=noindex>")
    new.pages["/copy"] = page(head="<link rel=canonical href=/new>")
    old = serve(
        {
            "/right": redirect(f"{new.origin}/new", 301),
            "/twice": redirect("/right", 308),
            "/temporary": redirect("/right", 302),
            "/astray": redirect(f"{new.origin}/other", 301),
            "/stays": page(),
            "/loop": redirect("/loop", 301),
            "/dead": redirect(f"{new.origin}/none", 301),
            **{path: redirect(new.origin + path, 301) for path in ("/hidden", "/copy")},
        }
    )
    targets = {"/dead": "/none", "/hidden": "/hidden", "/copy": "/copy"}
    rows = [f"{path},{new.origin}{targets.get(path, '/new')}" for path in old.pages]
    (path := tmp_path / "moves.csv").write_text("\n".join([*rows, "/forgotten,/right"]))
    outcome = run("audit", "--redirect-map", path, "--url", old.url, "--json", "--fail-on", "error")
    assert outcome.status == 1
    assert {f["rule"] for f in outcome.json["findings"]} == {"redirect-wrong"}
    assert {f["url"].removeprefix(old.origin): f["detail"] for f in outcome.json["findings"]} == {
        "/temporary": f"goes by HTTP 302 at {old.origin}/temporary",
        "/twice": "takes a chain of 2 redirects",
        "/hidden": "ends on a page that is noindex",
        "/copy": f"ends on a page that is a copy of {new.origin}/new",
        "/astray": f"ends on {new.origin}/other",
        "/stays": "does not redirect: HTTP 200",
        "/forgotten": "does not redirect: HTTP 404",
        "/loop": "redirects without end",
        "/dead": "ends in HTTP 404",
    }


@pytest.mark.parametrize("rows", [1, 30])
def test_moves_that_all_lead_to_a_dead_host_are_wrong(run, serve, tmp_path, rows):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        new = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        old = serve({f"/{n}": redirect(f"{new}/{n}", 301) for n in range(rows)})
        lines = (f"{old.origin}{path},{new}{path}\n" for path in old.pages)
        (path := tmp_path / "moves.csv").write_text("".join(lines))
        outcome = run("audit", "--redirect-map", path, "--json", "--fail-on", "error")
    assert outcome.status == 1
    assert [(f["rule"], f["detail"]) for f in outcome.json["findings"]] == [
        ("redirect-wrong", "ends in connection refused")
    ] * rows
