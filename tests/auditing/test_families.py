"""A family of pages with nothing of their own is one cause, named by its pattern."""

import random

from meta_crawler import audit
from tests.folders.builds import SITE, build
from tests.support.site import page

NAMES = [f"{colour}-{thing}" for colour in ("red", "blue", "grey") for thing in "wxyz"]


def prose(seed):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abdeiklmnorstu", k=6)) for _ in range(80))


def test_forms_filters_and_attachments_are_found_and_archives_are_not(tmp_path):
    cards = "".join(f'<li><a href="/shop/{name}/">The {name}</a>' for name in NAMES)
    filters = [f"/shop/?colour={name}" for name in NAMES]
    files = {
        "index.html": page("/shop/", title="Home", body=prose("home")),
        "shop/index.html": page(*filters, title="Shop", body=f"<ul>{cards}</ul>"),
    }
    for name in NAMES:
        form = "<form><textarea></textarea><button>Send</button></form>"
        files |= {
            f"shop/{name}/index.html": page("reviews/add/", title=name, body=prose(name)),
            f"shop/{name}/reviews/add/index.html": page(title=f"Review {name}", body=form),
            f"media/{name}.html": page(title=f"{name}.jpg", body=f"<h1>{name}</h1>"),
            f"tag/{name}/index.html": page(
                title=f"Tag {name}", body=f"<ul>{cards.replace('The', name)}</ul>"
            ),
        }
    with audit(build(tmp_path, files), url=SITE) as result:
        causes = [cause for cause in result.causes if "family-indexable" in cause["rules"]]
        others = {rule for cause in result.causes if cause not in causes for rule in cause["rules"]}
    assert {cause["pattern"]: cause["pages"] for cause in causes} == {
        "/shop/*/reviews/add/": 12,
        "/shop/?colour=*": 12,
        "/media/*.html": 12,
    }
    assert "content-thin" not in others


def test_a_filter_on_many_lists_is_one_cause_and_the_originals_of_a_family_are_none(tmp_path):
    lists = ["/books/", "/books/travel/", "/gear/stoves/small/"]
    files = {"index.html": page(*lists, title="Home", body=prose("home"))}
    for place, path in enumerate(lists):
        cards = "".join(f'<li><a href="/item/{name}/">The {name}</a>' for name in NAMES[place::3])
        filters = ["?facet=new", "?facet=red", "?facet=red&sort=price", "?facet=red&page=2"]
        files[f"{path[1:]}index.html"] = page(*filters, title=path, body=f"<ul>{cards}</ul>")
    for name in NAMES:
        for ending in ("", "reviews/add/"):
            link = f"/item/{name}/reviews/add/"
            files[f"item/{name}/{ending}index.html"] = page(link, title=name, body=prose(name))
    with audit(build(tmp_path, files), url=SITE, only="family-*,*-duplicate") as result:
        assert sorted((cause["pattern"], cause["pages"]) for cause in result.causes) == [
            ("/*?facet=*", 12),
            ("/item/*/reviews/add/", 12),
        ]
        assert sum(cause["findings"] for cause in result.causes) == len(result.findings)


def test_pairs_that_only_share_much_as_in_a_reference_are_one_notice(tmp_path):
    files = {"index.html": page(title="Home", body=prose("home"))}
    for name in NAMES[:3]:
        for verb in ("create", "drop"):
            words = f"{prose(name)} {prose(name * 2)} {prose(name + verb)[: 7 * 27]}"
            files[f"{verb}-{name}.html"] = page(title=f"{verb} {name}", body=f"<p>{words}")
    with audit(build(tmp_path, files), url=SITE, only="content-*") as result:
        assert [(c["severity"], c["pages"]) for c in result.causes] == [("info", 6)]
