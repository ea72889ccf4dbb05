"""Pages with nothing to read: an application's empty shell, and a stub that only leads on."""

import re
from collections.abc import Sequence
from typing import Any

import turbohtml
from turbohtml import Element, NodeFilter, NodeIterator

from meta_crawler.patterns import pattern

_SHELL_TEXT_LENGTH = 80
# Where a framework mounts its application.
_MOUNT_POINTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root, [ng-app], [ng-view], [ui-view]"
)
_LOADING = pattern(r"\W*(?:(?:loading|please wait)\b.{0,40})?", re.IGNORECASE)
_LEAVING = pattern(r"\blocation(?:\.href)?\s*=[^=]|\blocation\.(?:replace|assign)\s*\(")
_OWN_CONTENT = (
    f"{_MOUNT_POINTS}, img, video, iframe, form, meta[name=description i], meta[property^='og:']"
)
_LOCATION = r"(?:(?:window|document|self|top)\.)*location"
_ONLY_LEAVING = pattern(
    r"(?:(?:window\.)?(?:onload ?= ?|(?P<timer>setTimeout\( ?))(?:function ?\(\)|\(\) ?=>) ?\{? ?)?"
    rf"{_LOCATION}(?:\.(?:replace|assign) ?\(|(?:\.href)? ?=) ?"
    r"""(?P<quote>["'`])(?P<reference>(?:(?!(?P=quote)|\$\{).)+)(?P=quote)"""
    rf"(?: ?\+ ?{_LOCATION}\.hash)?[ );}}]*(?(timer)(?:, ?(?P<delay>\d{{1,9}}))?[ );]*)"
)
_LINE_COMMENT = pattern(r"(?m)(?:^|(?<=[\s;]))(?://|<!--|-->).*")
_ESCAPE = pattern(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))")
_LONGEST_STUB_SCRIPT = 10_000


def is_empty_shell(body: Element) -> bool:
    """For a page that has scripts: whether it has next to nothing to read until they have run."""
    text = _text_outside_noscript(body)
    if len(text) > _SHELL_TEXT_LENGTH:
        return False
    if _LOADING.fullmatch(text):
        return True
    return any(_LOADING.fullmatch(mount.text) for mount in body.select(_MOUNT_POINTS))


def is_stub(tree: turbohtml.Document, scripts: Sequence[Element], reference: str) -> bool:
    """Whether a refresh in noscript is all there is to a page, rather than its way of saying
    "turn scripts on": its scripts go to the same place, or it has nothing of its own to show.
    """
    body = tree.select_one("body")
    text = _text_outside_noscript(body) if body else ""
    if len(text) > _SHELL_TEXT_LENGTH:
        return False
    code = " ".join(script.text for script in scripts).replace("\\/", "/")
    is_leaving = bool(_LEAVING.search(code))
    if is_leaving and any(f"{quote}{reference}{quote}" in code for quote in "\"'`"):
        return True
    if any(script.attr("src") for script in scripts) or (code.strip() and not is_leaving):
        return False
    has_content = any(not tag.closest("noscript") for tag in tree.select(_OWN_CONTENT))
    return not has_content and (not text or "redirect" in text.lower())


def script_redirect(body: Element | None, scripts: Sequence[Element]) -> tuple[float, str] | None:
    """The delay and the URL as written, if a page does nothing but send its reader there."""
    if body and len(_text_outside_noscript(body)) > _SHELL_TEXT_LENGTH:
        return None
    codes = [tag.text for tag in scripts if _is_run(tag)] + [(body and body.attr("onload")) or ""]
    for code in codes:
        if len(code) > _LONGEST_STUB_SCRIPT:
            continue
        if found := _ONLY_LEAVING.fullmatch(" ".join(_LINE_COMMENT.sub("", code).split())):
            reference = _ESCAPE.sub(
                lambda escape: escape[3] or chr(int(escape[1] or escape[2], 16)), found["reference"]
            )
            return int(found["delay"] or 0) / 1000, reference.encode(errors="replace").decode()
    return None


def _is_run(script: Element) -> bool:
    kind = (script.attr("type") or "module").lower()
    is_code = kind == "module" or "javascript" in kind
    return is_code and script.attr("src") is None and script.attr("nomodule") is None


def _text_outside_noscript(body: Element) -> str:
    """The start of the body's text: enough to tell whether there is more than a shell has."""
    text = ""
    nodes: Any = NodeIterator(body, NodeFilter.SHOW_TEXT)
    for node in nodes:
        if words := node.data.strip():
            if not node.parent.closest("noscript"):
                text += words + " "
            if len(text) > _SHELL_TEXT_LENGTH:
                break
    return text
