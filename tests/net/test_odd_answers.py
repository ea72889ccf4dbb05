"""What a browser reads, we read; and what it cannot is an error that names the cause."""

import asyncio
import gzip
import io
import random

import pytest

from meta_crawler import Previewer, errors, from_url, from_url_async
from meta_crawler.net.decoding import Decoder
from tests.support.odd_answers import PAGE, READABLE, UNREADABLE, serve_bytes

DOORS = {
    "blocking": lambda url: from_url(url, public_only=False),
    "async": lambda url: asyncio.run(from_url_async(url, public_only=False)),
}


@pytest.fixture(scope="module")
def url():
    with serve_bytes(READABLE | {name: sent for name, (sent, _) in UNREADABLE.items()}) as url:
        yield url


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize("name", READABLE)
def test_an_odd_answer_is_read(url, name, door):
    assert DOORS[door](url + name)["result"]["title"] == "Peat"


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_answer_names_its_cause(url, name, door):
    with pytest.raises(errors.PageError, match=UNREADABLE[name][1]):
        DOORS[door](url + name)


def test_a_body_decodes_alike_however_it_is_cut_into_pieces():
    named = io.BytesIO()
    with gzip.GzipFile("page.html", "wb", fileobj=named) as file:
        file.write(PAGE)
    bodies = [("gzip", named.getvalue())]
    for sent in READABLE.values():
        head, _, body = sent.partition(b"\r\n\r\n")
        if encodings := head.partition(b"Content-Encoding: ")[2]:
            bodies.append((encodings.decode().lower(), body))
    sizes = random.Random(1)
    for encodings, body in bodies * 10:
        decoder, rest, decoded = Decoder(encodings.split(", ")), io.BytesIO(body), b""
        while piece := rest.read(sizes.choice([1, 2, 9, 300])):
            decoded += decoder.decode(piece, 10_000)
        assert (decoded, decoder.shortfall()) == (PAGE, None), encodings


def test_no_damage_to_an_answer_makes_a_preview_raise():
    chance, damaged = random.Random(2), {}
    whole = [sent for sent in READABLE.values() if len(sent) < 5000]
    for number in range(150):
        sent = bytearray(chance.choice(whole))
        at = chance.randrange(min(len(sent), 130))
        sent[at : at + chance.randrange(3)] = chance.choice(
            [b"\xff", b"\0", b"\n", b":", b"9", b""]
        )
        damaged[str(number)] = bytes(sent)

    async def preview_all(url):
        async with Previewer(public_only=False) as previewer:
            return await previewer.preview_all(url + name for name in damaged)

    with serve_bytes(damaged) as url:
        records = asyncio.run(preview_all(url))
    assert {bool(record["error"]) for record in records} == {True, False}
