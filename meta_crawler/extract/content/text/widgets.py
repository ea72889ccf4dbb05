"""Lay out what a reader would open or switch to: tabs, accordions and details."""

from turbohtml import Axis, Element, Text

from meta_crawler.extract.content.regions import HEADINGS
from meta_crawler.extract.values.text import tidy

_TABS = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab]"
_TOGGLES = (
    "[aria-expanded]:not([aria-haspopup], [role=tab], nav *), :is(h2, h3, h4, h5, dt) > button"
)
_NAMING_A_PANEL = ("aria-controls", "data-bs-target", "data-target", "href")
_AFTER_RADIO = "[type=radio] + [class*=tab], [class*=tab] > [type=radio] + *"
_FEWEST_WORDS_OF_TOPIC = 4


def open_widgets(text: Element) -> None:
    tabs, toggles = text.select(_TABS), text.select(_TOGGLES)
    targets = text.select("[id]") if tabs or toggles else []
    by_id = {target.attr("id"): target for target in targets}
    _label_by_role(text, tabs, by_id)
    _label_by_radio(text)
    for toggle in toggles:
        label, parent = tidy(toggle.text), toggle.parent
        is_heading = type(parent) is Element and parent.tag in (*HEADINGS, "dt")
        is_topic = label.count(" ") + 1 >= _FEWEST_WORDS_OF_TOPIC or label.endswith("?")
        if is_topic or (is_heading and parent is not None and tidy(parent.text) == label):
            if panel := by_id.get(toggle.attr("aria-controls") or ""):
                _show(panel)
            if toggle.tag == "button":
                toggle.tag = "span" if is_heading else "div"
    for details in text.select("details"):
        details.attrs.pop("class", None)


def _label_by_role(text: Element, tabs: list[Element], by_id: dict[str | None, Element]) -> None:
    """A tab and its panel name one another, or else a page has both in the same order."""
    unnamed = []
    named = set()
    panels = text.select("[role=tabpanel]") if tabs else []
    by_tab = {name: each for each in panels if (name := each.attr("aria-labelledby"))}
    for tab in tabs:
        name = next(filter(None, map(tab.attr, _NAMING_A_PANEL)), "").removeprefix("#")
        if panel := by_id.get(name) or by_tab.get(tab.attr("id") or ""):
            named.add(panel)
            _label(panel, tab)
        else:
            unnamed.append(tab)
    panels = [each for each in panels if each not in named]
    if len(panels) == len(unnamed):
        for tab, panel in zip(*(_by_depth(each) for each in (unnamed, panels)), strict=True):
            _label(panel, tab)


def _by_depth(parts: list[Element]) -> list[Element]:
    """Tabs within a panel come before the next panel, but after its tab."""
    return sorted(parts, key=lambda part: sum(map(_is_panel, part.find_all(axis=Axis.ANCESTORS))))


def _is_panel(element: Element) -> bool:
    return element.attr("role") == "tabpanel"


def _label_by_radio(text: Element) -> None:
    """Without scripts, tabs are labels of radio buttons: each before its panel, or all in a row."""
    rows: dict[Element, list[Element]] = {}
    for label in text.select("label[for]:not(form *)"):
        after = label.find(axis=Axis.NEXT_SIBLINGS)
        if after and after.tag == "div" and label.matches(_AFTER_RADIO):
            _label(after, label)
        elif type(row := label.parent) is Element and row.matches("[class*=tab]"):
            rows.setdefault(row, []).append(label)
    for row, labels in rows.items():
        holder = row.find(axis=Axis.NEXT_SIBLINGS)
        panels = holder.find_all(axis=Axis.CHILDREN) if holder else []
        if len(panels) == len(labels):
            for label, panel in zip(labels, panels, strict=True):
                _label(panel, label)


def _label(panel: Element, tab: Element) -> None:
    if panel.parent is None or panel in (tab, *tab.ancestors) or not panel.text.strip():
        return
    _show(panel)
    if label := tidy(tab.text):
        panel.insert_before(Element("p", children=[Element("b", children=[Text(label)])]))
    tab.clear()


def _show(panel: Element) -> None:
    for name in ("hidden", "style", "aria-hidden"):
        panel.attrs.pop(name, None)
    panel.remove_class("hidden")
