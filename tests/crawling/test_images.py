import itertools
import struct

from tests.support.site import Reply, page, text


def png_start(width, height):
    return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height) + bytes(9)


def test_each_image_is_fetched_once_and_only_as_far_as_needed(serve, scrapy_crawl):
    def showing(name):
        return page(head=f'<meta property="og:image" content="/images/{name}">')

    size = 500 * 2**20
    endless = itertools.chain([png_start(4000, 2000)], itertools.repeat(bytes(65536)))
    names = {"/a": "small", "/b": "small", "/c": "large", "/d": "gone", "/e": "page", "/f": "shut"}
    site = serve(
        {
            "/": page(*names),
            **{path: showing(name) for path, name in names.items()},
            "/robots.txt": text("User-agent: *\nDisallow: /images/shut"),
            "/images/small": Reply(iter([png_start(120, 60)]), type="image/png"),
            "/images/large": Reply(endless, type="image/png", headers={"Content-Length": size}),
            "/images/page": page(),
        }
    )
    run = scrapy_crawl(site.url, check_images=True)

    def found(path, *keys):
        (image,) = run.record(path)["images"]
        return tuple(image[key] for key in keys)

    assert found("/b", "type", "width", "height", "bytes") == ("image/png", 120, 60, 33)
    assert found("/c", "width", "bytes") == (4000, size)
    assert found("/d", "status", "error") == (404, "HTTP 404")
    assert found("/e", "type", "width") == ("text/html", None)
    assert found("/f", "checked", "error") == (False, "forbidden by robots.txt")
    assert site.asked.count("/images/small") == 1
    assert max(asked.sent for asked in site.log) < 9 * 2**20
