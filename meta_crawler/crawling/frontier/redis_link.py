"""A worker's line to the crawl's state in Redis, which `shared.lua` keeps. All of it is JSON."""

import uuid
from importlib.resources import files
from typing import Any, NamedTuple

import orjson
from redis import Redis, RedisError
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from meta_crawler.errors import OptionError, ServiceError
from meta_crawler.options.table import SHARED_BY_WORKERS, Options
from meta_crawler.records.types import timestamp

ANSWER_SECONDS = 10

_KEYS = ("state", "workers", "queue", "leases", "unsaved", "holders", "detours", "read_pages")
_COOKIE_KEYS = ("cookies", "cookie_order")
_CONNECTION = {
    "socket_timeout": ANSWER_SECONDS,
    "socket_connect_timeout": ANSWER_SECONDS,
    # A call whose answer was lost may have been carried out, and must not be made twice.
    "retry_on_timeout": False,
}


class RedisAnswer(NamedTuple):
    answer: Any = None
    cookies: dict[str, str] | None = None
    cookie_serial: int = 0
    waiting: int = 0
    is_full: bool = False
    workers: int = 1
    is_over: bool = False
    # Of a crawl that is over: its start error, or "" if it had none.
    verdict: str | None = None


class RedisLink:
    """Joins the crawl of these start URLs, or begins it. Raises OptionError or ServiceError."""

    def __init__(self, settings: Settings, options: Options, job_key: str) -> None:
        client = _client(settings, options)
        where = client.get_connection_kwargs()
        self._address = where.get("path") or f"{where.get('host')}:{where.get('port', 6379)}"
        self._script = client.register_script(files(__package__).joinpath("shared.lua").read_text())
        self._prefix = f"meta_crawler:{{{job_key}}}"
        self._crawl_id = ""
        self._terms = {
            "worker": uuid.uuid4().hex,
            "limit": options.limit,
            "depth": options.depth,
            "timeout": _seconds(settings, "META_WORKER_TIMEOUT"),
            "keep": _seconds(settings, "META_REDIS_KEEP"),
        }
        self.crawled_at = self._join({name: getattr(options, name) for name in SHARED_BY_WORKERS})

    def _join(self, scope: dict[str, Any]) -> str:
        ours = orjson.dumps(scope, default=str).decode()
        self._crawl_id, crawled_at, theirs = self.call(
            "join", scope=ours, crawled_at=timestamp()
        ).answer
        if theirs != ours:
            raise OptionError(f"the workers already on this crawl have other options: {theirs}")
        return str(crawled_at)

    def call(self, action: str, **details: Any) -> RedisAnswer:
        given = {"action": action, "crawl": self._crawl_id, **self._terms, **details}
        # To Lua a JSON null is a value, and a true one.
        arguments = orjson.dumps({k: v for k, v in given.items() if v is not None})
        keys = [
            f"{self._prefix}:{name}"
            for name in (*_KEYS, *_COOKIE_KEYS, f"verdict:{self._crawl_id}")
        ]
        try:
            reply = RedisAnswer(**orjson.loads(self._script(keys, [arguments])))
        except RedisError as error:
            raise self.error(str(error)) from None
        if reply.is_over and reply.verdict is None and action != "leave":
            raise self.error("it no longer holds this crawl")
        return reply

    def error(self, cause: str) -> ServiceError:
        return ServiceError(f"cannot use Redis at {self._address}: {cause}")


def _client(settings: Settings, options: Options) -> Any:
    parameters: dict[str, Any] = _CONNECTION | settings.getdict("REDIS_PARAMS")
    client_class = load_object(parameters.pop("redis_cls", Redis))
    try:
        return client_class.from_url(options.redis, **parameters)
    except ValueError:
        # The parser's own message may quote a password.
        raise OptionError("redis is not a valid URL (is its password percent-encoded?)") from None


def _seconds(settings: Settings, name: str) -> int:
    if (seconds := settings.getint(name)) < 1:
        raise OptionError(f"{name} must be at least 1 second")
    return seconds
