"""The pages of one template are judged once, and no page gets a verdict that is not its own."""

import pytest

from meta_crawler.auditing.structured_data import SharedVerdicts, validate_afresh
from tests.auditing.structured_data.markup import CRUMBS, DAY, POST, PRODUCT, TOVA, VIDEO, blocks
from tests.extract.pages import SITE, node, read

VALUES = [
    *("Peat", "Moss: a \"life\"", "", " ", "\u00a0", "a" * 99, "a" * 100, "é" * 99),
    *(f"{SITE}/a", f"{SITE}/b#c", f"{SITE}/1", f"{SITE}/2", "https://", "www.almanac.invalid/"),
    *(DAY, "2026-02-28", "2026-02-30", "2026-04-31", "2026-13-01", "2026-03-09T25:00:00Z"),
    *(7, "7", "7.5", 7.5, 0, "0", -1, "7,5", "8,5", "٧", None, ["a", "b"], [""]),
]  # fmt: skip
TEMPLATES = [
    PRODUCT,
    VIDEO,
    POST | {"url": SITE},
    node("BreadcrumbList", itemListElement=CRUMBS),
    node("ItemList", itemListElement=node("Recipe", url=SITE, description="Oats.")),
]


def test_a_template_s_pages_share_one_verdict():
    validate = SharedVerdicts().validate

    def article(slug, day):
        url = f"{SITE}/{slug}"
        data = node(headline=slug, datePublished=day, image=f"{SITE}/i/{slug}.jpg", author=TOVA)
        return validate(read(blocks(data | {"@id": f"{url}#article"}), url=url))

    assert article("peat", DAY) is article("moss", "2025-12-30")


def test_sharing_resumes_after_many_pages_with_nothing_in_common():
    validate = SharedVerdicts().validate
    for number in range(50):
        validate(read(blocks(node("Book", isbn=str(number)))))
    *_, before, last = [validate(record) for record in [read(blocks(PRODUCT))] * 25]
    assert before is last


def with_each_value_changed(data):
    for key, inner in enumerate(data) if isinstance(data, list) else data.items():
        is_nested = isinstance(inner, dict | list)
        for value in with_each_value_changed(inner) if is_nested else VALUES:
            changed = data.copy()
            changed[key] = value
            yield changed


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template["@type"])
def test_a_shared_verdict_is_the_page_s_own(template):
    record, validate = read(), SharedVerdicts().validate
    for data in with_each_value_changed(template):
        for url in (f"{SITE}/1", f"{SITE}/2"):
            record["url"] = url
            record["source"]["schema_org"]["json_ld"] = [{"@context": "https://schema.org"} | data]
            # Twice, since a hit keeps it looking for templates.
            assert validate(record) == validate(record) == validate_afresh(record), data
