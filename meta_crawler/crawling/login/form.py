"""Find the sign-in form among a page's forms, and fill it in as a browser would."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.net.urls import without_fragment

_SIGNS_IN = re.compile(
    r"(?:log|sign)[\W_]*(?:in|on)|session|anmeld|connexion|connecter|entrar|acced|inlog|войти", re.I
)
_SIGNS_UP = re.compile(
    r"re[gj][ie]str|regist|sign[\W_]*up|creat|cr[eé]er|crear|join|subscribe|reset|change|in?scri|erstell"
    r"|eröffn|cadastr|aanmaken|skapa|регистр|登録|注册|가입",
    re.I,
)
_KEEPS_A_LOGIN = re.compile(r"remember|stay|persist|keep|merken|bleiben|forgot|lost|vergess", re.I)
_NAMES_A_USER = re.compile(r"user|log|mail|name|account|ident", re.I)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_CONTROLS = "input, select, textarea, button"
_TEXT_TYPES = ("text", "email", "tel", "number")


class SignInForm(NamedTuple):
    """`action` is None unless the form is sent by POST to an http(s) URL."""

    action: str | None
    # Its hidden fields, its defaults and its button.
    fields: list[tuple[str, str]]
    user_field: str | None
    password_field: str

    def filled(self, user: str | None, password: str) -> list[tuple[str, str]]:
        typed = [(self.user_field, user)] if self.user_field and user else []
        return [*self.fields, *typed, (self.password_field, password)]


def sign_in_form(document: Document) -> SignInForm | None:
    """The form most likely to log in, of those that ask for one existing password."""
    best: tuple[int, SignInForm] | None = None
    for form in document.tree.select("form"):
        controls = _controls_of(form, document)
        passwords = [each for each in controls if _type(each) == "password" and _is_shown(each)]
        if len(passwords) != 1 or not passwords[0].attr("name"):
            continue
        score = _score(form, controls, passwords[0])
        if not best or score > best[0]:
            best = score, _read(form, controls, passwords[0], document)
    return best[1] if best else None


def _controls_of(form: Element, document: Document) -> list[Element]:
    controls = [each for each in form.select(_CONTROLS) if each.attr("form") is None]
    if name := form.attr("id"):
        controls += [each for each in document.tree.select("[form]") if each.attr("form") == name]
    return [each for each in controls if each.attr("disabled") is None]


def _type(control: Element) -> str:
    usual = {"input": "text", "button": "submit"}.get(control.tag)
    return (control.attr("type") or usual).lower() if usual else control.tag


def _is_shown(control: Element) -> bool:
    """A field that people cannot see is a trap for robots, and must stay as it is."""
    return not (
        control.attr("hidden") is not None
        or control.attr("tabindex") == "-1"
        or control.attr("aria-hidden") == "true"
        or _HIDDEN_STYLE.search(control.attr("style") or "")
    )


def _described(element: Element) -> str:
    names = ("action", "id", "name", "class", "value", "autocomplete", "href")
    text = element.text if element.tag == "button" else ""
    return " ".join([*(element.attr(name) or "" for name in names), text])


def _text_fields(controls: list[Element]) -> list[Element]:
    return [it for it in controls if _type(it) in _TEXT_TYPES and it.attr("name") and _is_shown(it)]


def _button(controls: list[Element]) -> Element | None:
    buttons = [each for each in controls if _type(each) == "submit"]
    return max(buttons, key=lambda it: bool(_SIGNS_IN.search(_described(it))), default=None)


def _score(form: Element, controls: list[Element], password: Element) -> int:
    button = _button(controls)
    words = f"{_described(form)} {_described(button) if button else ''}"
    purpose = password.attr("autocomplete") or ""
    return (
        4 * (("current-password" in purpose) - ("new-password" in purpose))
        + 2 * bool(_SIGNS_IN.search(words))
        - 3 * bool(_SIGNS_UP.search(words))
        + any(_KEEPS_A_LOGIN.search(_described(it)) for it in [*controls, *form.select("a")])
        - abs(len(_text_fields(controls)) - 1)
    )


def _read(
    form: Element, controls: list[Element], password: Element, document: Document
) -> SignInForm:
    before = _text_fields(controls[: controls.index(password)]) or _text_fields(controls)
    user = max(reversed(before), key=_likeness_to_a_user, default=None)
    button = _button(controls)

    def setting(name: str) -> str:
        return (button and button.attr(f"form{name}")) or form.attr(name) or ""

    action = document.resolve(setting("action")) if setting("action").strip() else document.url
    is_posted = action and setting("method").lower() == "post"
    others = [each for each in controls if each not in (user, password)]
    return SignInForm(
        action=without_fragment(action) if action and is_posted else None,
        fields=[
            (name, value)
            for each in others
            if (name := each.attr("name"))
            for value in _values(each, is_pressed=each == button)
        ],
        user_field=user.attr("name") if user else None,
        password_field=password.attr("name") or "",
    )


def _likeness_to_a_user(field: Element) -> tuple[bool, bool]:
    is_declared = "username" in (field.attr("autocomplete") or "")
    return is_declared, _type(field) == "email" or bool(_NAMES_A_USER.search(_described(field)))


def _values(control: Element, *, is_pressed: bool) -> Iterator[str]:
    kind, value = _type(control), control.attr("value")
    if kind in ("checkbox", "radio"):
        if control.attr("checked") is not None:
            yield "on" if value is None else value
    elif kind == "select":
        for option in control.select("option[selected]") or control.select("option")[:1]:
            yield option.attr("value", option.text.strip()) or ""
    elif kind == "textarea":
        yield control.text
    elif is_pressed or kind not in ("submit", "button", "reset", "image", "file"):
        yield value or ""
