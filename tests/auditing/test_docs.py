"""The tables in docs/rules.md come from the code: run this module to write them again."""

import re
from dataclasses import fields

from meta_crawler.auditing.rules import RULES, Thresholds
from meta_crawler.auditing.rules.bots import BOTS
from tests.support.commands import ROOT

PAGE = ROOT / "docs" / "rules.md"


def with_current_tables(text):
    tables = {
        "rule": [(f"`{rule.id}`", rule.severity, rule.title) for rule in RULES.values()],
        "robot": [(f"[{bot.name}]({bot.source})", bot.purpose, bot.serves) for bot in BOTS],
        "threshold": [
            (f"`--{each.name.replace('_', '-')}`", str(each.default), each.metadata["meaning"])
            for each in fields(Thresholds)
        ],
    }
    for heading, rows in tables.items():
        body = "".join(re.sub("<.*?>", r"`\g<0>`", f"| {' | '.join(row)} |\n") for row in rows)
        table = re.search(rf"^\| {heading} \|.*\n\|-.*\n((?:\|.*\n)*)", text, re.MULTILINE)
        text = text[: table.start(1)] + body + text[table.end(1) :]
    return text


def test_the_docs_list_every_rule_and_threshold():
    text = PAGE.read_text(encoding="utf-8")
    assert text == with_current_tables(text), __doc__


if __name__ == "__main__":
    PAGE.write_text(with_current_tables(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
