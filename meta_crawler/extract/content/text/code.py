"""Reduce each block of code to its lines, its language and its title."""

from collections import Counter

from turbohtml import Element, Node, Text

from meta_crawler.extract.content.regions import ANCHOR_MARKS, HIDDEN, UNSHOWN
from meta_crawler.extract.values.text import tidy
from meta_crawler.patterns import pattern

# Some highlighters lay code out with styles alone, or in a table with a row for each line.
_WITHOUT_PRE = (
    ":is(code[style*='white-space'], div > code:only-child, td.gutter + td.code > div):not(pre *)"
)
_LINE_ROWS = "table:has(> tbody > tr > td[data-line-number])"
_NO_CODE = f"{HIDDEN}, {UNSHOWN}, button, svg, textarea, .linenos, .lineno, .line-numbers-rows"
_LINE_NUMBERS = (
    "[style*=user-select], [aria-hidden=true], [class*=line i][class*=num i], .ln, .lnt, "
    ".gutter, .select-none, [data-line-number], td:first-child:not(:last-child)"
)
_LANGUAGE = pattern(
    r"(?:^|[ -])(?:(?:language|lang|highlight(?:-source|-lang)?)-|brush: ?|sourceCode )"
    r"([\w+#]{1,30}(?:-session|-c)?)(?:[ ;]|$)|^(?:hljs|highlight) ([a-z+#]{1,30})$"
)
_LANGUAGE_NAME = pattern(r"[\w+#-]{1,30}")
_NO_LANGUAGE = frozenset(
    {"default", "none", "auto", "plain", "plaintext", "undefined", "numberSource", "notranslate"}
    | {"wrapper", "wrap", "container", "code", "line", "hljs"}
)
_CHANGE_SIGNS = {"div.ins, .line.add": "+", "div.del, .line.remove": "-"}
_FRAME_TAGS = frozenset({"div", "figure", "table", "tbody", "tr", "td", "code"})
_NO_FRAME = "p, ul, ol, dl, h1, h2, h3, h4, h5, h6, img, summary"
_LABELS = ".lang, .language-name, [class*=copy i], [class*=language-label]"
_MOST_FRAMES = 8
_LONGEST_TITLE = 100


def simplify_code(text: Element) -> None:
    for table in text.select(_LINE_ROWS):
        lines = [cell.text.strip("\n") for cell in table.select("td:last-child")]
        table.replace_with(Element("pre", children=[Text("\n".join(lines))]))
    for code in text.select(_WITHOUT_PRE):
        lines_of_code = code.text.strip()
        is_alone = code.parent is not None and code.parent.text.strip() == lines_of_code
        if code.tag == "div" or ("\n" in lines_of_code and is_alone):
            code.tag = "pre"
    for gutter in text.select("td:has(+ td pre)") if text.select_one("td pre") else ():
        if "".join(gutter.text.split()).isdecimal() and gutter.select_one("pre, div, span"):
            gutter.extract()
    blocks = text.select("pre:not(pre *)")
    held = Counter(frame for block in blocks for frame in _ancestors(block))
    for block in blocks:
        frames = _frames(block, held, text)
        language = _language([*block.select("code")[:1], block, *frames])
        title = block.attr("data-title") or block.attr("data-filename") or ""
        block.remove(_NO_CODE)
        _drop_line_numbers(block)
        if language == "diff":
            _sign_changes(block)
        named = {"class": f"language-{language}"} if language else {}
        plain = Element("pre", named, children=[Text(_lines(block))])
        if block.matches(HIDDEN):
            block.extract()
        elif frames:
            block.extract()
            title = _title(frames[-1], language) or title
            frames[-1].clear()
            frames[-1].tag = "div"
            frames[-1].attrs.pop("class", None)
            frames[-1].extend([Element("p", children=[Text(title)]), plain])
        else:
            block.replace_with(Element("p", children=[Text(title)]), plain)


def _ancestors(block: Element) -> list[Element]:
    found: list[Element] = []
    step: Node | None = block.parent
    while type(step) is Element and len(found) < _MOST_FRAMES:
        found.append(step)
        step = step.parent
    return found


def _frames(block: Element, held: Counter[Element], text: Element) -> list[Element]:
    """The boxes around a block that hold no more than it and a label before it, innermost first."""
    frames: list[Element] = []
    inner = block
    for frame in _ancestors(block):
        is_box = frame.tag in _FRAME_TAGS or "-" in frame.tag
        if not is_box or held[frame] > 1 or frame == text or not _only_labels(frame, inner):
            break
        frames.append(inner := frame)
        if frame.matches(f"{HIDDEN}, [role=tabpanel]"):
            break
    while frames and frames[-1].tag in ("td", "tr", "tbody"):
        frames.pop()
    return frames


def _only_labels(frame: Element, inner: Element) -> bool:
    for part in frame:
        if part == inner or not (shown := "".join(part.text.split())) or shown.isdecimal():
            continue
        if type(part) is not Element or len(shown) > _LONGEST_TITLE or part.tag == "td":
            return False
        if part.matches(_NO_FRAME) or part.select_one(_NO_FRAME) or shown.endswith((".", ":")):
            return False
    return True


def _language(parts: list[Element]) -> str | None:
    """Highlighters name it on the code, on the block or on a box around it."""
    for part in parts:
        named = _LANGUAGE.search(part.attr("class") or "")
        name = named[named.lastindex or 0] if named else None
        name = name or part.attr("data-language") or part.attr("data-lang") or ""
        if _LANGUAGE_NAME.fullmatch(name) and name not in _NO_LANGUAGE:
            return name
    return None


def _drop_line_numbers(block: Element) -> None:
    for part in block.select(_LINE_NUMBERS):
        if part.tag != "code" and "".join(part.text.split()).isdecimal():
            part.extract()


def _sign_changes(block: Element) -> None:
    """Some highlighters leave a diff's signs to their style sheet."""
    for selector, sign in _CHANGE_SIGNS.items():
        for line in block.select(selector):
            if not line.text.startswith(sign):
                line.set_text(f"{sign} {line.text}")


def _lines(block: Element) -> str:
    for line_break in block.select("br"):
        line_break.replace_with(Text("\n"))
    lines = block.select("div, p, li, tr, .line, .code-line, .token-line, [data-line]")
    for line in reversed(lines):
        after = line.next_sibling
        is_ended = line.text.endswith("\n") or (after is not None and after.text.startswith("\n"))
        is_wrapper = not line.text.strip() and not line.matches("[class*=line], p, li")
        if not is_ended and not is_wrapper and (line.tag != "span" or after is not None):
            line.append(Text("\n"))
    return block.text.strip("\n")


def _title(frame: Element, language: str | None) -> str:
    frame.remove(f"{_NO_CODE}, {_LABELS}")
    _drop_line_numbers(frame)
    others = {*ANCHOR_MARKS, "copy", "copied", "copy code"}
    parts = (part for part in frame.stripped_strings if part.lower() not in others)
    return tidy(" ".join(part for part in parts if not _names(part.lower(), language or "")))


def _names(label: str, language: str) -> bool:
    """Whether a label only spells the language out, as JavaScript does js."""
    short, letters = language.lower().partition("-")[0], iter(label)
    is_like = label.isalpha() and len(short) > 1 and label[0] == short[0]
    return label == language.lower() or (is_like and all(each in letters for each in short))
