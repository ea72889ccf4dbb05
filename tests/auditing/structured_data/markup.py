"""Sound structured data for each rich result, and what validation says of a page that has it."""

import json
from html import escape

from meta_crawler.auditing.structured_data import validate
from tests.extract.pages import SITE, json_ld, node, read

CONTEXT = {"@context": "https://schema.org"}
PHOTO, DAY = f"{SITE}/a.jpg", "2026-03-09T18:30:00+01:00"
TOVA = node("Person", name="Tova Hal", url=f"{SITE}/tova")
OFFER = node("Offer", price="12.50", priceCurrency="GBP", availability="InStock")
RATING = node("AggregateRating", ratingValue="4.5", ratingCount=8)
REVIEW = node("Review", author=TOVA, reviewRating=node("Rating", ratingValue=4), datePublished=DAY)
PRODUCT = node(
    "Product", name="Spade", image=PHOTO, description="For peat.", sku="S1", brand="Ek"
) | {"offers": OFFER, "aggregateRating": RATING, "review": REVIEW}
ADDRESS = node("PostalAddress", streetAddress="1 Fen Lane", addressCountry="GB")
PLACE = node("Place", name="The hut", address=ADDRESS)
EVENT = node("MusicEvent", name="Dusk songs", startDate=DAY, location=PLACE)
JOB = node("JobPosting", title="Warden", description="Walk.", datePosted=DAY) | {
    "hiringOrganization": node("Organization", name="Almanac"),
    "jobLocation": PLACE,
}
CRUMBS = [
    node("ListItem", position=1, name="Notes", item=f"{SITE}/notes"),
    node("ListItem", position=2, name="Peat"),
]
QUESTION = node("Question", name="Why?", answerCount=1, acceptedAnswer=node("Answer", text="Rain."))
VIDEO = node("VideoObject", name="Dusk", thumbnailUrl=PHOTO, uploadDate=DAY)
POST = node("DiscussionForumPosting", author=TOVA, datePublished=DAY, text="Wet again.")


def without(data, *names):
    return {name: value for name, value in data.items() if name not in names}


def blocks(*data):
    return "".join(json_ld(CONTEXT | each) for each in data)


def inline(data, syntax, name=None):
    """The same data as microdata or RDFa."""
    names = f"{'itemprop' if syntax == 'microdata' else 'property'}={name}" if name else ""
    if isinstance(data, list):
        return "".join(inline(each, syntax, name) for each in data)
    if not isinstance(data, dict):
        text = data if isinstance(data, str) else json.dumps(data)
        return f'<b {names} content="{escape(text)}">shown</b>'
    opening = {
        "microdata": f"itemscope itemtype=https://schema.org/{data['@type']}",
        "rdfa": f"vocab=https://schema.org/ typeof={data['@type']}",
    }[syntax]
    within = "".join(inline(value, syntax, key) for key, value in without(data, "@type").items())
    return f"<div {names} {opening}>{within}</div>"


def checked(*data):
    return validate(read(blocks(*data)))


def graver_than_notices(validation):
    return [
        (fault.rule, fault.path)
        for fault in validation.faults
        if fault.rule != "rich-result-recommended"
    ]
