"""One session for all workers: a page may need a cookie that was set for another worker."""

import orjson

from meta_crawler.net.cookies import Cookie, CookieJar


class SharedCookies:
    """Knows what Redis holds, so that only changes travel. They go by name, as JSON."""

    def __init__(self) -> None:
        self._shared: dict[str, Cookie] = {}
        self._seen_changes = 0

    def changes_in(self, jar: CookieJar) -> dict[str, str]:
        if jar.changes == self._seen_changes:
            return {}
        before, self._shared, self._seen_changes = self._shared, _by_name(jar), jar.changes
        expired = {name: cookie._replace(expires=0) for name, cookie in before.items()}
        return {
            name: orjson.dumps(list(cookie)).decode()
            for name, cookie in (expired | self._shared).items()
            if cookie != before.get(name)
        }

    def merge(self, changes: dict[str, str], jar: CookieJar) -> None:
        if changes:
            jar.load(map(orjson.loads, changes.values()))
            self._shared, self._seen_changes = _by_name(jar), jar.changes


def _by_name(jar: CookieJar) -> dict[str, Cookie]:
    cookies = (Cookie(*fields) for fields in jar.dump())
    return {f"{each.domain} {each.host_only} {each.path} {each.name}": each for each in cookies}
