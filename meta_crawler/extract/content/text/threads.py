"""A discussion's posts are its text, though they are marked as an article's comments are."""

from collections import Counter, defaultdict
from itertools import islice

from turbohtml import Axis, Element, Node

from meta_crawler.extract.content.prose import Prose, long_texts
from meta_crawler.extract.content.regions import HIDDEN
from meta_crawler.extract.content.text.extent import (
    Extent,
    common_ancestor,
    nodes_after,
    nodes_before,
    with_ancestors,
)

_NO_POST = f"{HIDDEN}, nav, aside, footer, dialog, [role=dialog]"
_WITHIN_POST = frozenset({"p", "pre", "code", "blockquote", "ul", "ol", "table", "tbody", "a"})
_WRITER = (
    "[itemprop=author] [itemprop=name], a:is([class*=user i], [class*=author i], [href*='/member'],"
    " [href*='/user'], [href*='/profile'], [href*='/u/'], [href^='user?']), .username, .author"
)
_LONGEST_NAME = 40
_LEVELS_TO_BODY = 12
# The bodies are the innermost like elements that hold nearly as much as any like elements do.
_BODY_SHARE = 0.65
_MOST_OF_ONE_RUN = 300
_LEAST_SHARE_OF_PAGE = 0.25
_MOST_BEFORE_FIRST_POST = 100

Shape = tuple[str, str]


def thread_extent(prose: Prose, *, is_declared: bool) -> Extent | None:
    """Unless the page calls itself a thread, its posts must be all that it has to say."""
    bodies = _bodies(prose) if is_declared or prose.body.select_one(_WRITER) else []
    if len(bodies) < (2 if is_declared else 3):
        return None
    posts = _posts(bodies)
    writers = [_writer(post, body) for post, body in zip(posts, bodies, strict=True)]
    if 2 * sum(map(bool, writers)) < len(posts) and not (
        is_declared and all(map(_is_dated, posts[-2:]))
    ):
        return None
    heading = prose.heading if prose.heading not in with_ancestors(bodies[1:]) else None
    root = common_ancestor(bodies[0], bodies[-1])
    row = with_ancestors([root]) - {root}
    kept = {*bodies, *filter(None, writers)}
    if heading and heading in bodies[-1].following:
        heading = None
    if heading:
        root = common_ancestor(root, heading)
    before = nodes_before(heading or posts[0], root)
    if not is_declared:
        opening = set(nodes_before(posts[0], root)) - set(before)
        if sum(prose.weights.get(node, 0) for node in opening) > _MOST_BEFORE_FIRST_POST:
            return None
    holders = with_ancestors([*kept, *filter(None, [heading])])
    # What stands before the first of the like posts may be an opening post of another shape.
    lead = set(nodes_before(posts[0], root)) if heading else set()
    if heading and (opening_post := next((each for each in lead if each in prose.holders), None)):
        lead.update(nodes_after(heading, opening_post))
    beside = [
        part
        for holder in holders - row - kept - {heading}
        for part in holder.children
        if part not in holders and not (part in lead and prose.weights.get(part))
    ]
    outside = [*before, *nodes_after(bodies[-1], root), *beside]
    return Extent(
        root, [node for node in outside if node not in holders], kept, is_running_text=False
    )


def _bodies(prose: Prose) -> list[Element]:
    held: defaultdict[Shape, float] = defaultdict(float)
    members: defaultdict[Shape, dict[Element, None]] = defaultdict(dict)
    depths: Counter[Shape] = Counter()
    total = 0
    for parent, size in long_texts(prose.body):
        if (aside := parent.closest(_NO_POST)) and aside not in prose.holders:
            continue
        # One long post, such as a log, must not outvote the rest.
        total += (size := min(size, _MOST_OF_ONE_RUN))
        seen = set()
        around = (parent, *parent.find_all(axis=Axis.ANCESTORS, limit=_LEVELS_TO_BODY))
        for level, element in enumerate(around):
            if (shape := _shape(element)) and shape not in seen:
                seen.add(shape)
                held[shape] += size
                depths[shape] += level * size
                members[shape][element] = None
    repeated = {shape: held[shape] for shape in held if _is_row(members[shape])}
    most = max(repeated.values(), default=0)
    if most <= _LEAST_SHARE_OF_PAGE * total:
        return []
    likely = [shape for shape, size in repeated.items() if size >= _BODY_SHARE * most]
    shape = min(likely, key=lambda each: depths[each] / held[each])
    found = list(members[shape])
    # Posts that are too short for running text have the same shape, in the same place.
    row = common_ancestor(found[0], found[-1])
    row = next(islice(row.find_all(axis=Axis.ANCESTORS), 1), row)
    parents = {_shape(each.parent) for each in found if type(each.parent) is Element}
    alike = [
        each
        for each in row.iter_elements(shape[0])
        if _shape(each) == shape and type(each.parent) is Element and _shape(each.parent) in parents
    ]
    chosen = set(alike)
    return [each for each in alike if chosen.isdisjoint(each.ancestors)]


def _is_row(members: dict[Element, None]) -> bool:
    """A post has one body, so like elements with one parent are paragraphs, or whole posts."""
    return len(members) > 1 and len({each.parent for each in members}) > 0.8 * len(members)


def _shape(element: Element) -> Shape | None:
    if element.tag in _WITHIN_POST:
        return None
    names = (element.attr("itemprop") or element.attr("class") or "").split()[:2]
    return (element.tag, " ".join(name.rstrip("0123456789") for name in names)) if names else None


def _posts(bodies: list[Element]) -> list[Element]:
    """Around each body, the outermost element that holds no earlier one and is no list of them."""
    counts: Counter[Node] = Counter(step for body in bodies for step in body.ancestors)
    posts = []
    for post in bodies:
        while type(post.parent) is Element and counts[post.parent] == 1:
            post = post.parent
        posts.append(post)
    return posts


def _is_dated(post: Element) -> bool:
    return bool(post.select_one("time, [class*=date i], [class*=time i]"))


def _writer(post: Element, body: Element) -> Element | None:
    # Where replies nest, the name is beside the part that holds the body alone.
    holder = post.parent if post == body and type(post.parent) is Element else post
    for name in holder.select(_WRITER)[:10]:
        if 1 < len(name.text.strip()) <= _LONGEST_NAME and body not in name.ancestors:
            return name
    return None
