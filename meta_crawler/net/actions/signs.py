"""The signs of an action: in a link's attributes, its URL's query and path, and its text.

A verb alone proves nothing, since manuals have a page on each. It counts where it has something to
act on, such as an id or a cart, and not where a page's title would stand.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from meta_crawler.net.actions.addresses import SEARCH_PARAMETERS, Address
from meta_crawler.net.actions.words import (
    Command,
    Verb,
    command_in,
    is_cart,
    is_object,
    squashed,
    words_of,
)
from meta_crawler.net.urls import origin_of
from meta_crawler.patterns import pattern

LOGS_OUT = "it may log out"
CHANGES = "it may change something"
OPENS_BACK_OFFICE = "it opens the site's back office"
_SENT_BY = "it is sent by "
_HAS_TOKEN = "it carries a nonce or CSRF token"

_METHOD_ATTRIBUTE = pattern(r"(?:data-(?:\w+-)?|up-|form)?method")
_SENDING_ATTRIBUTE = pattern(r"(?:data-)?(?:hx|ic)-(?:post|put|patch|delete)(?:-to|-from)?")
_CONFIRMS = pattern(r"\bconfirm\w*\s*\(|\.submit\s*\(", re.IGNORECASE)
_WARNS_OF_LEAVING = pattern(r"leav|extern|third.party|redirect|verlass|quitt", re.IGNORECASE)
_SCRIPTED_ATTRIBUTE = pattern(r"data-(?:remote|.*nonce|.*csrf.*)")

_CSRF_NAME = pattern(
    r"(?:.*[\W_]|_?wp|ajax|security)?nonce|.*[cx]srf.*|_token|_*form_?(?:key|token|hash)|sesskey"
    r"|sectok|sesc|(?:authenticity|atl|security|_xf|_*request(?:verification)?)_?token"
    r"|_authenticator|my_post_key|logout_?(?:key|hash)"
)
# Joomla's token is the parameter's name, XenForo's has the time in it, and the last is WordPress's.
_CSRF_PAIR = pattern(r"[0-9a-f]{32}=1|t=\d{10},[0-9a-f]{32}|security=[0-9a-f]{10}")
_TOKEN_PAIR = pattern(
    r"(?![^=]*(?:page|next|continuation|cursor))[^=]*token=|hash=[0-9a-f]+$|sessid="
)
_ACTION_NAME = pattern(r"(?:.*[\W_]|fuse|ve)?action\d?\]?|do|act|task|op|_method")
_COMMAND_NAME = pattern(r"cmd|command|mode|func|function|method|operation|event|a|sa")
_ROUTE_NAMES = frozenset({"q", "r", "route", "title", "dispatch"})
_RETURN_NAME = pattern(r".*(?:return|redirect|next|back|dest|continue|refer|from|utm_).*|ref")
_ROUTE_PARTS = pattern(r"[/.;]")
_NO = frozenset({"0", "false", "no"})

# MediaWiki's pages that are no articles.
_SPECIAL_PAGE = pattern(r"(?:e?sp[eé][cz]\w+|служебная|特別|特殊|특수):(.+)", re.IGNORECASE)
# Well-known places where merely opening a screen writes, as WordPress makes drafts and locks posts.
_BACK_OFFICES = frozenset({"wp-admin"})
_ASIDE = pattern(r"\s[(\[].*")
_EXPLAINS = pattern(
    r"\bDELETE\b|\(\)|(?i:\b(?:how|why|what|about|guide|statement|command|method|function)\b)"
)
_GRAVE = (Verb.LOGOUT, Verb.CHANGE)
_OPENS_A_FORM = frozenset({"add", "create", "edit", "submit", "join", "subscribe"})
_SHORTEST_SLUG = 3


class Sign(NamedTuple):
    """One that is not plain counts only in a crawl with credentials."""

    reason: str
    is_plain: bool


def action_in(
    url: str,
    text: str | None = None,
    attributes: Mapping[str, str] | None = None,
    *,
    logged_in: bool,
) -> str | None:
    """Why a URL must not be requested, or None. `text` is None if no link gave the URL."""
    signs = _attribute_signs(attributes or {})
    address = Address(url)
    if not address.is_static or any(map(is_cart, address.segments[-2:-1])):
        signs = chain(
            signs,
            _path_signs(address, text),
            _query_signs(address),
            _token_signs(address),
            _text_signs(address, text or ""),
            _place_signs(address),
        )
    return next((sign.reason for sign in signs if sign.is_plain or logged_in), None)


def action_of_script(method: str, url: str, *, logged_in: bool) -> str | None:
    """Why a page's script may not send this. Scripts also read by POST, and with tokens."""
    if method not in ("GET", "HEAD", "OPTIONS", "POST"):
        return _SENT_BY + method
    address = Address(url)
    if address.is_static and not any(map(is_cart, address.segments[-2:-1])):
        return None
    signs = chain(_path_signs(address, None), _query_signs(address))
    return next((sign.reason for sign in signs if sign.is_plain or logged_in), None)


def is_of_one_link(reason: str) -> bool:
    """Whether a plain GET of the same URL is no action, as that of a post which DELETE removes."""
    return reason.startswith(_SENT_BY)


def is_logout(url: str, text: str) -> bool:
    """Whether a link is surely one, which shows that its page was read by a user."""
    command = command_in(_ASIDE.sub("", text))
    is_named = bool(command and command.is_exact and command.verb in (Verb.LOGOUT, Verb.LEAVE))
    return action_in(url, text, logged_in=is_named) == LOGS_OUT


def _sign(command: Command, *, is_plain: bool) -> Sign:
    return Sign(LOGS_OUT if command.verb in (Verb.LOGOUT, Verb.LEAVE) else CHANGES, is_plain)


def _attribute_signs(attributes: Mapping[str, str]) -> Iterator[Sign]:
    for name, value in attributes.items():
        if _METHOD_ATTRIBUTE.fullmatch(name):
            if (method := value.strip().upper()) in ("POST", "PUT", "PATCH", "DELETE"):
                yield Sign(_SENT_BY + method, True)
        elif _SENDING_ATTRIBUTE.fullmatch(name) or (name == "data-post" and '"action"' in value):
            yield Sign(CHANGES, True)
        elif name.endswith("-confirm") or (name == "onclick" and _CONFIRMS.search(value)):
            yield Sign(CHANGES, not _WARNS_OF_LEAVING.search(value))
        elif _SCRIPTED_ATTRIBUTE.fullmatch(name) and value != "false":
            yield Sign(CHANGES, False)


def _token_signs(address: Address) -> Iterator[Sign]:
    if "form_key" in address.segments[:-1]:
        yield Sign(_HAS_TOKEN, True)
    given = {name.lower(): value for name, value in address.pairs if value}
    if "client_id" in given:
        # OpenID Connect's nonce is part of signing on.
        given.pop("nonce", None)
    for name, value in given.items():
        if _CSRF_NAME.fullmatch(name) or _CSRF_PAIR.fullmatch(f"{name}={value}"):
            yield Sign(_HAS_TOKEN, True)
        elif _TOKEN_PAIR.match(f"{name}={value}"):
            yield Sign(_HAS_TOKEN, False)


def _query_signs(address: Address) -> Iterator[Sign]:
    is_of_cart = any(map(is_cart, address.segments[-1:]))
    for written, value in address.pairs:
        name = written.lower()
        command = command_in(written) if value not in _NO else None
        if command and command.is_exact and command.verb is not Verb.NOUN:
            yield _sign(command, is_plain=command.verb in _GRAVE or is_of_cart)
        if name in _ROUTE_NAMES and ("/" in value or _SPECIAL_PAGE.match(value)):
            route = Address(f"{origin_of(address.url)}/{value}")
            route.pairs = [pair for pair in address.pairs if pair[0] != written]
            yield from _path_signs(route, None)
        elif not (name in SEARCH_PARAMETERS or name == "title" or _RETURN_NAME.fullmatch(name)):
            for command in filter(None, map(command_in, _ROUTE_PARTS.split(value, 4))):
                yield from _value_signs(address, name, command, is_of_cart)


def _value_signs(address: Address, name: str, command: Command, is_of_cart: bool) -> Iterator[Sign]:
    verb, has_id = command.verb, address.has_id_parameter
    is_grave = verb in _GRAVE
    if _ACTION_NAME.fullmatch(name):
        yield _sign(command, is_plain=is_of_cart or (is_grave and (command.is_exact or has_id)))
    elif _COMMAND_NAME.fullmatch(name):
        if has_id or verb is Verb.LOGOUT or not address.is_in_manual(len(address.segments)):
            yield _sign(command, is_plain=verb is Verb.LOGOUT or (is_grave and has_id))
    elif command.is_exact and (verb is Verb.LOGOUT or (is_grave and has_id)):
        yield _sign(command, is_plain=False)


def _path_signs(address: Address, text: str | None) -> Iterator[Sign]:
    for place, segment in enumerate(address.segments):
        special = _SPECIAL_PAGE.match(segment)
        if not (command := command_in(special[1] if special else segment)):
            continue
        is_plain: bool | None
        if special:
            is_plain = command.verb is Verb.LOGOUT
        elif command.verb is Verb.LOGOUT:
            is_plain = _is_logout_plain(address, place, command, text)
        else:
            is_plain = _is_change_plain(address, place, command, text)
        if is_plain is not None:
            yield _sign(command, is_plain=is_plain)


def _is_logout_plain(
    address: Address, place: int, command: Command, text: str | None
) -> bool | None:
    """None if it is no sign at all."""
    if address.is_title(place):
        # An application may be mounted at /support or /blog, and have its logout there.
        is_offered = text is not None and (not text or _says(text) is Verb.LOGOUT)
        is_doubted = address.is_script or (place == 1 and is_offered and not address.is_html)
        return False if command.is_exact and is_doubted else None
    if command.is_exact and not address.is_html:
        return True
    words = words_of(address.segments[place])
    is_topic = not command.is_exact and not address.is_script and command_in(words[0])
    return None if is_topic or _EXPLAINS.search(f"{text} {' '.join(words)}") else False


def _is_change_plain(
    address: Address, place: int, command: Command, text: str | None
) -> bool | None:
    """None if it is no sign at all."""
    segments, verb = address.segments, command.verb
    before = segments[place - 1] if place else ""
    is_last = place == len(segments) - 1
    is_slug = not command.is_bare and "-" in segments[place] and not address.is_script
    is_of_cart = command.is_exact and any(map(is_cart, segments[max(place - 2, 0) : place]))
    if is_of_cart and (verb is not Verb.NOUN or address.has_id_parameter):
        return None if address.is_in_manual(place) else True
    # A number before a slug is the article's own: /questions/12/delete-files.
    id_before = address.is_id(place - 1) and not (is_slug and not command.is_exact)
    id_after = address.is_id(place + 1) or (is_last and address.has_id_parameter)
    if address.is_title(place):
        # Here a number before it is the manual's version, unless the link is a button.
        is_button = id_before and not address.is_html and text and not _EXPLAINS.search(text)
        return False if verb is Verb.CHANGE and not is_slug and (id_after or is_button) else None
    if verb is Verb.CHANGE and (id_before or id_after):
        is_named = command.is_exact and (not is_slug or address.has_id_parameter)
        return (is_named or address.is_script) and (id_after or not address.is_html)
    if verb is Verb.NOUN:
        return False if id_before and command.is_bare else None
    if id_before or id_after:
        return False if command.is_exact or not is_slug else None
    if not command.is_exact:
        return False if verb is Verb.CHANGE and address.is_script else None
    if is_object(before) and is_last:
        return False
    # /help-us/vote and /hat/reviews/add are pages, whereas /u/tova/follow is done to something.
    is_word = verb is Verb.MILD and len(words_of(segments[place])) == 1
    is_page = is_word and (place < 2 or segments[place].lower() in _OPENS_A_FORM)
    if (is_page and command.is_bare) or address.is_html or _EXPLAINS.search(text or ""):
        return None
    return False if is_last or verb is Verb.CHANGE else None


def _says(text: str) -> Verb | None:
    """The verb of a text that is a command and no more, such as "Log out (Tova)"."""
    text = _ASIDE.sub("", text)
    if "()" in text:
        return None
    if (command := command_in(text)) and command.is_exact:
        return command.verb
    words = text.split()
    for start in (words[:1], words[:2]) if len(words) <= 4 else ():
        command = command_in(" ".join(start))
        if command and command.is_bare and command.verb in _GRAVE:
            return Verb.LEAVE if command.verb is Verb.LOGOUT else Verb.MILD
    return None


def _text_signs(address: Address, text: str) -> Iterator[Sign]:
    if not text or _EXPLAINS.search(text):
        return
    last = len(address.segments) - 1
    if (verb := _says(text)) in (None, Verb.NOUN):
        if _is_done_to_an_id(address, text):
            yield Sign(CHANGES, False)
        return
    assert verb
    command = Command(verb, is_bare=True)
    if address.has_id_parameter:
        yield _sign(command, is_plain=verb in _GRAVE)
        return
    if address.is_title(max(last, 0)) or not (address.segments or address.pairs):
        return
    name = "" if address.is_id(last) else " ".join(words_of("".join(address.segments[-1:])))
    is_slug = name.count(" ") + 1 >= _SHORTEST_SLUG
    if verb is Verb.LOGOUT:
        is_doubted = not _EXPLAINS.search(name)
    elif verb is Verb.MILD:
        is_doubted = address.is_id(last) or _is_done_to_an_id(address, text)
    else:
        is_doubted = bool(address.pairs) or not (is_slug or address.is_html)
    if is_doubted:
        # No page is called "Add to cart", and a token acts for whoever has it.
        is_phrase = " " in text and command_in(text) == command and not _names(address.url, text)
        has_token = address.is_id(last) and not address.segments[last].isdigit()
        yield _sign(command, is_plain=verb is Verb.CHANGE and (is_phrase or has_token))


def _is_done_to_an_id(address: Address, text: str) -> bool:
    """Whether the text begins with a verb and is no title: "Set as default" for /cards/2/first."""
    last = len(address.segments) - 1
    if not (address.is_id(last - 1) or (address.is_id(last) and address.pairs)):
        return False
    command = command_in(text.partition(" ")[0])
    is_title = address.is_html or address.is_title(last - 1) or _names(address.segments[-1], text)
    return bool(command and command.is_bare and not is_title)


def _names(path: str, text: str) -> bool:
    """Whether the path has a slug that was made from the text."""
    return squashed("".join(text.split()[:2])) in squashed(path)


def _place_signs(address: Address) -> Iterator[Sign]:
    if not _BACK_OFFICES.isdisjoint(address.segments) and not address.is_in_manual(-1):
        yield Sign(OPENS_BACK_OFFICE, False)
