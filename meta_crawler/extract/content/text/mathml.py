"""MathML as TeX."""

from turbohtml import Element

from meta_crawler.extract.limits import MAX_DEPTH
from meta_crawler.extract.values.text import tidy

# How each of these arranges its two parts.
_LAYOUTS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}
_SCRIPTS = {
    **dict.fromkeys(("msup", "mover"), "^"),
    **dict.fromkeys(("msub", "munder"), "_"),
    **dict.fromkeys(("msubsup", "munderover"), "_^"),
}
_UNSEEN = frozenset({"annotation", "annotation-xml", "mphantom"})
_ACCENTS = {"^": "hat", "ˆ": "hat", "¯": "bar", "‾": "bar", "→": "vec", "~": "tilde", "˙": "dot"}
_COMMANDS = {
    "∑": "sum",
    "∏": "prod",
    "∫": "int",
    "∞": "infty",
    "∂": "partial",
    "±": "pm",
    "×": "times",
    "⋅": "cdot",
    "·": "cdot",
    "÷": "div",
    "≤": "le",
    "≥": "ge",
    "≠": "ne",
    "≈": "approx",
    "→": "to",
    "∈": "in",
    "\\": "backslash",
}
_SYMBOLS = str.maketrans(
    {sign: f"\\{name} " for sign, name in _COMMANDS.items()}
    | {sign: f"\\{sign}" for sign in "{}%#&$_"}
    # Function application and the like are operators that show nothing.
    | dict.fromkeys("\u2061\u2062\u2063\u2064", "")
    | {"−": "-"}
)


def as_tex(element: Element, depth: int = 0) -> str:
    tag = element.tag
    if tag in _UNSEEN:
        return ""
    children = [child for child in element if type(child) is Element]
    if not children or depth > MAX_DEPTH:
        return _token(tag, tidy(element.text))
    parts = [as_tex(child, depth + 1) for child in children]
    if tag in _LAYOUTS and len(parts) == 2:
        return _LAYOUTS[tag].format(*parts)
    if tag == "mover" and len(parts) == 2 and (accent := _ACCENTS.get(children[1].text.strip())):
        return f"\\{accent}{{{parts[0]}}}"
    if tag in _SCRIPTS:
        base = parts[0].rstrip() if len(children[0].text.strip()) == 1 else f"{{{parts[0]}}}"
        scripts = zip(_SCRIPTS[tag], parts[1:], strict=False)
        return base + "".join(sign + _braced(script.strip()) for sign, script in scripts) + " "
    if tag == "msqrt":
        return f"\\sqrt{{{_row(parts)}}}"
    if tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    if tag == "mfenced":
        opening, closing = element.attr("open", "("), element.attr("close", ")")
        return f"{opening}{','.join(parts)}{closing}"
    return " & ".join(parts) if tag == "mtr" else _row(parts)


def _token(tag: str, text: str) -> str:
    written = text.translate(_SYMBOLS)
    if tag == "mtext" and text:
        return f"\\text{{ {written} }}"
    return f"\\mathrm{{{written}}}" if tag == "mi" and len(text) > 1 else written


def _row(parts: list[str]) -> str:
    return "".join(parts).strip()


def _braced(script: str) -> str:
    return script if len(script) == 1 else f"{{{script}}}"
