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
