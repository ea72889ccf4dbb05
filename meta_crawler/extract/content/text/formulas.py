"""Give each formula once, as TeX in a math element, and keep raised and lowered numbers apart."""

import re

from turbohtml import Element, Node, Text

from meta_crawler.extract.content.regions import UNSHOWN
from meta_crawler.extract.content.text.mathml import as_tex
from meta_crawler.extract.values.text import tidy
from meta_crawler.patterns import pattern

_FORMULAS = (
    "math, img[alt]:is(.math, .latex, .tex, [class*=mwe-math], [src*='latex.'], .math > p > *), "
    "span.tex[class*=source]"
)
# What a renderer draws beside the MathML lies within one of these.
_RENDERINGS = (".katex", ".katex-display", "mjx-container", ".mwe-math-element")
_RENDERING = ", ".join(_RENDERINGS)
_DRAWN_BEFORE_ITS_SOURCE = ".MathJax_Preview, [class*=MathJax]:has(+ math)"
_STYLE = pattern(r"(?s)\{\\(?:display|text)style\s(.*)\}")
_LONGEST = 2000
# As Pandoc reads them, dollars touch their formula, and no digit follows: $5 or $6 is none.
_IN_TEXT = pattern(
    rf"(?s)\\\(((?:(?!\\\().){{1,{_LONGEST}}}?)\\\)|\\\[((?:(?!\\\[).){{1,{_LONGEST}}}?)\\\]"
    rf"|\$\$([^$]{{1,{_LONGEST}}})\$\$|(?<![\w$\\])\$(?=\S)([^$\n]{{1,{_LONGEST}}})(?<=\S)\$(?![\w$])"
    rf"|(\\begin\{{(?P<name>[a-z]+\*?)\}}(?:(?!\\begin\{{(?P=name)).){{1,{_LONGEST}}}?"
    r"\\end\{(?P=name)\})"
)
_TEX_SIGN = pattern(r"\\[a-zA-Z]{2}|[\^_][\w{]|^[a-zA-Z]$|\w ?= ?\w")
_OPENS_TEX = pattern(r"\\[(\[b]|\$(?!\d)")
_CODE = "pre, code, kbd, samp, tt, math"
_NUMBER = pattern(r"[-+−–]?\w+(?:\.\d+)?")
_ORDINAL = pattern(r"(?i)st|nd|rd|th|è?re|er|[èe]me|[eoaº]|TM|SM|\W+|\[.*\]")
_PRICE = pattern(r"[$€£] ?[\d,]+$")
_FRACTION_BARS = ("/", "⁄")
_SIGNS_IN_NUMBERS = (*_FRACTION_BARS, "+")


def mark_formulas(text: Element) -> None:
    formulas = text.select(_FORMULAS)
    if formulas:
        text.remove(_DRAWN_BEFORE_ITS_SOURCE)
    for formula in formulas:
        if text not in formula.ancestors:
            continue
        whole = formula
        while whole.parent and (rendering := whole.parent.closest(_RENDERING)) not in (None, text):
            whole = rendering or whole
        is_block = formula.attr("display") == "block" or whole.has_class("katex-display")
        whole.replace_with(_formula(_tex_of(formula), is_block=is_block))
    shown = text.text
    if ("$" in shown or "\\" in shown) and _OPENS_TEX.search(shown):
        for node in [each for each in text.descendants if type(each) is Text]:
            if _OPENS_TEX.search(node.data) and node.parent and not node.parent.closest(_CODE):
                _mark_in_text(node, is_marked=bool(node.parent.closest(".math, .arithmatex")))
    for part in reversed(text.select(f"sup, sub, {UNSHOWN}")):
        if part.tag in ("sup", "sub"):
            _set_apart(part)
        elif part.text in _SIGNS_IN_NUMBERS:
            # Styles draw the bar of a fraction, and only screen readers are given it.
            part.attrs.clear()


def _tex_of(formula: Element) -> str:
    annotation = formula.select_one("annotation[encoding*=tex i]")
    tex = (annotation and annotation.text) or formula.attr("alttext") or formula.attr("alt")
    if not tex and formula.tag != "span":
        return as_tex(formula)
    styled = _STYLE.fullmatch(tex := (tex or formula.text).strip().strip("$"))
    return styled[1] if styled else tex


def _formula(tex: str, *, is_block: bool) -> Element:
    dollars = "$$" if is_block else "$"
    tex = tidy(tex)
    formula = Element("math", children=[Text(f"{dollars}{tex}{dollars}" if tex else "")])
    return Element("div", children=[formula]) if is_block else formula


def _mark_in_text(node: Text, *, is_marked: bool) -> None:
    written, done = node.data, 0
    parts: list[Node] = []
    for found in _IN_TEXT.finditer(written):
        tex = found[found.lastindex or 0]
        if is_marked or _TEX_SIGN.search(tex):
            parts += Text(written[done : found.start()]), _formula(tex, is_block=_is_block(found))
            done = found.end()
    if parts:
        node.replace_with(*parts, Text(written[done:]))


def _is_block(found: re.Match[str]) -> bool:
    return found[0].startswith(("$$", "\\[", "\\begin"))


def _set_apart(script: Element) -> None:
    """Otherwise ten to the sixth would read 106, and a footnote would join its sentence."""
    text = script.text.strip()
    before, after = script.previous_sibling, script.next_sibling
    lead = before.text[-20:] if before is not None else ""
    if not text or script.closest("pre") or lead.endswith(_FRACTION_BARS):
        return
    opening, closing = "^" if script.tag == "sup" else "_", ""
    following = after.text[:1] if after is not None else ""
    is_count_of_atoms = opening == "_" and text.isdecimal() and lead[-1:].isalpha()
    if following in _FRACTION_BARS and text.isdecimal():
        opening = " "
    elif _ORDINAL.fullmatch(text) or (is_count_of_atoms and not following.isdecimal()):
        return
    elif script.select_one("a") or script.closest("a[href*='#']"):
        opening, closing = "[", "]"
    elif len(text) == 2 and text.isdecimal() and _PRICE.search(lead):
        opening = "."
    elif not lead[-1:].strip():
        opening, closing = "", " " if text[-1].isdecimal() else ""
    elif not _NUMBER.fullmatch(text):
        opening, closing = f"{opening}(", ")"
    if not closing and following.isdecimal():
        closing = " "
    if opening in ("^", "_"):
        script.set_text(text)
    script.insert(0, Text(opening))
    script.append(Text(closing))
