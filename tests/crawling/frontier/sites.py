"""A site for workers to share, and what they made of it."""

from tests.support.site import Reply, page


def listing(count, delay=0.0):
    """A front page, and `count` pages that link back to it and on to the next."""
    paths = [f"/post-{number}" for number in range(count)]
    onward = zip(paths, [*paths[1:], "/"], strict=True)
    posts = {path: Reply(page("/", following), delay=delay) for path, following in onward}
    return {"/": page(*paths), **posts}


def paths_in(runs):
    return sorted(path for run in runs for path in run.paths)


def records_of(runs):
    return [record for run in runs for record in run.records]


def lines_in(feed):
    return feed.read_bytes().count(b"\n") if feed.exists() else 0
