"""Replay recorded answers with betamax, which sees only what goes through requests."""

from contextlib import contextmanager

import requests
from betamax import Betamax


@contextmanager
def replayed(request, serve, pages):
    """A session, and the origin of `pages`: live while the cassette is recorded, then gone.

    The cassette has the test's name, and is in the folder `cassettes` beside the test.
    """
    folder, name = request.path.with_name("cassettes"), request.node.name
    name = name.replace("[", "-").rstrip("]")
    is_recorded = (folder / f"{name}.json").exists()
    origin = "http://127.0.0.1:9" if is_recorded else serve(pages).origin
    session = requests.Session()
    placeholders = [{"placeholder": "<origin>", "replace": origin}]
    recorder = Betamax(session, cassette_library_dir=str(folder))
    with recorder.use_cassette(name, placeholders=placeholders, preserve_exact_body_bytes=True):
        yield session, origin
