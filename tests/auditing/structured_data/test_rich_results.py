"""Google's requirements, and which rich results a page is eligible for."""

import pytest

from meta_crawler.auditing.structured_data import validate
from tests.auditing.structured_data.markup import (
    CRUMBS,
    DAY,
    EVENT,
    JOB,
    OFFER,
    PHOTO,
    PLACE,
    POST,
    PRODUCT,
    QUESTION,
    RATING,
    REVIEW,
    TOVA,
    VIDEO,
    checked,
    graver_than_notices,
    inline,
    without,
)
from tests.extract.pages import SITE, URL, json_ld, node, read

REQUIRED = "rich-result-required"
BOOK = node("Book", name="Peat")
APP = node("WebApplication", name="Tides", offers=node("Offer", price=0), aggregateRating=RATING)
EMPLOYER_RATING = RATING | node("EmployerAggregateRating", itemReviewed=JOB["hiringOrganization"])
RECIPE = node("Recipe", name="Oatcakes", image=PHOTO)
CARD = node("Question", text="Why?", eduQuestionType="Flashcard", acceptedAnswer="Rain.")
SOLVING = node("SolveMathAction", target=SITE) | {"mathExpression-input": "required name=q"}


def listed(item):
    return node("ItemList", itemListElement=node("ListItem", position=1, item=item))


@pytest.mark.parametrize(
    ("feature", "data", "required"),
    [
        ("Article", node("BlogPosting", headline="Peat"), ""),
        ("Breadcrumb", node("BreadcrumbList", itemListElement=CRUMBS), "itemListElement"),
        ("Product snippet", node("Product", name="Spade", offers=OFFER), "name offers"),
        ("Product variants", node("ProductGroup", name="Spades", description="All."), "name"),
        ("Review snippet", without(REVIEW, "datePublished") | {"itemReviewed": BOOK},
         "author reviewRating itemReviewed"),
        ("Review snippet", RATING | {"itemReviewed": BOOK}, "ratingValue ratingCount itemReviewed"),
        ("Employer rating", EMPLOYER_RATING, "ratingValue itemReviewed"),
        ("Recipe", RECIPE, "name image"),
        ("Event", EVENT, "name startDate location"),
        ("Job posting", JOB, "title description datePosted hiringOrganization jobLocation"),
        ("Local business", PLACE | node("Bakery"), "name address"),
        ("Organization", node("NGO", name="Almanac", url=SITE), ""),
        ("Video", VIDEO, "name thumbnailUrl uploadDate"),
        ("Software app", APP, "name offers aggregateRating"),
        ("Profile page", node("ProfilePage", mainEntity=TOVA), "mainEntity"),
        ("Q&A", node("QAPage", mainEntity=QUESTION), "mainEntity"),
        ("Discussion forum", POST | {"url": URL}, "author datePublished text"),
        ("Course list", node("Course", name="Moss", description="A week."), "name description"),
        ("Movie carousel", listed(node("Movie", name="Dusk", image=PHOTO)), ""),
        ("Education Q&A", node("Quiz", hasPart=CARD), ""),
        ("Math solver", node("MathSolver", url=SITE, usageInfo=SITE, potentialAction=SOLVING),
         "url usageInfo potentialAction"),
        ("Image metadata", node("ImageObject", contentUrl=PHOTO, license=SITE), ""),
    ],
)  # fmt: skip
def test_each_required_property_is_needed_and_together_they_are_enough(feature, data, required):
    sound = checked(data)
    assert (graver_than_notices(sound), sound.rich_results[feature]) == ([], True)
    for name in required.split():
        lacking = checked(without(data, name))
        assert graver_than_notices(lacking) == [(REQUIRED, f"{data['@type']} > {name}")]
        assert lacking.rich_results[feature] is False


@pytest.mark.parametrize(
    ("data", "path"),
    [
        (PRODUCT | {"name": " "}, "name"),
        (PRODUCT | {"offers": [OFFER, without(OFFER, "price")]}, "offers[1] > price"),
        (PRODUCT | {"offers": node("AggregateOffer", priceCurrency="GBP")}, "offers > lowPrice"),
        (PRODUCT | {"offers": "12.50"}, "offers"),
        (PRODUCT | {"offers": {"@id": "#gone"}}, "offers"),
        (PRODUCT | {"aggregateRating": RATING | {"ratingCount": 0}},
         "aggregateRating > ratingCount"),
        (BOOK | {"aggregateRating": RATING | {"ratingValue": "Good"}},
         "aggregateRating > ratingValue"),
        (BOOK | {"review": REVIEW | {"author": TOVA | {"name": "a" * 100}}},
         "review > author > name"),
        (node("Article", aggregateRating=RATING), "aggregateRating"),
        (node("Book", aggregateRating=RATING, review=REVIEW), "name"),
        (node("Article", video=without(VIDEO, "uploadDate")), "video > uploadDate"),
        (node("BreadcrumbList", itemListElement=[without(CRUMBS[0], "item"), CRUMBS[1]]),
         "itemListElement[0] > item"),
        (node("BreadcrumbList", itemListElement=[without(CRUMBS[0], "name"), CRUMBS[1]]),
         "itemListElement[0] > name"),
        (EVENT | {"location": without(PLACE, "address")}, "location > address"),
        (JOB | {"jobLocation": PLACE | {"address": {"postalCode": "CB7"}}},
         "jobLocation > address > addressCountry"),
        (without(JOB, "jobLocation") | {"applicantLocationRequirements": "GB"}, "jobLocationType"),
        (RECIPE | {"nutrition": {"calories": "90 calories"}}, "recipeYield"),
        (RECIPE | {"recipeInstructions": node("HowToStep", name="Mix")},
         "recipeInstructions > text"),
        (node("QAPage", mainEntity=without(QUESTION, "acceptedAnswer")),
         "mainEntity > acceptedAnswer"),
        (node("ProfilePage", mainEntity=BOOK), "mainEntity"),
        (POST | {"comment": node("Comment", text="Yes.", author=TOVA)}, "comment > datePublished"),
    ],
)  # fmt: skip
def test_a_fault_within_is_said_once(data, path):
    validation = checked(data)
    assert graver_than_notices(validation) == [(REQUIRED, f"{data['@type']} > {path}")]
    assert False in validation.rich_results.values()


def test_an_employer_rating_must_be_of_an_organization():
    validation = checked(EMPLOYER_RATING | {"itemReviewed": BOOK})
    assert graver_than_notices(validation) == [(REQUIRED, "EmployerAggregateRating")]
    assert validation.rich_results == {"Employer rating": False}


@pytest.mark.parametrize(
    "data",
    [
        node("Article", about=node("Product", name="Spade"), publisher=node("Bakery", name="Ek")),
        node("Product", url=f"{SITE}/spade"),
        listed(node("Product", name="Spade", image=PHOTO, url=f"{SITE}/spade")),
        REVIEW | {"itemReviewed": node("Restaurant", name="The hut")},
        PRODUCT | {"offers": {"@id": "https://shop.invalid/#offer"}},
        PRODUCT | {"offers": node("Offer", priceSpecification={"price": 1})},
        PRODUCT | {"review": node("Review", author=TOVA, positiveNotes="Sharp")},
        BOOK | {"review": REVIEW | {"author": "Tova", "reviewRating": {"ratingValue": "6 / 10"}}},
        EVENT | {"location": node("VirtualLocation", url=SITE)},
        EVENT | {"location": node("Role", location=PLACE)},
        without(POST, "text") | {"url": f"{SITE}/thread"},
        node("QAPage", mainEntity=node("Question", name="Why?", answerCount=0)),
        node("FAQPage", mainEntity=node("Question")),
        node("HowTo", description="Cut."),
        node("ClaimReview", claimReviewed="Bogs grow."),
        node("VideoGame", name="Bog hopper"),
        PRODUCT | {"review": without(REVIEW, "reviewRating")},
    ],
)
def test_references_retired_types_and_other_spellings_are_no_error(data):
    assert graver_than_notices(checked(data)) == []


@pytest.mark.parametrize(
    "data",
    [
        PRODUCT | {"aggregateRating": RATING | {"ratingValue": "4,5"}},
        PRODUCT | {"offers": OFFER | {"@type": "offer"}},
        without(VIDEO, "thumbnailUrl") | {"thumbnailURL": PHOTO},
        VIDEO | {"uploadDate": "2026-03-09 18:30:00 -0500"},
        EVENT | {"startDate": "2026-3-9T18:30+1:00"},
    ],
)
def test_a_slip_is_a_warning_that_costs_no_rich_result(data):
    validation = checked(data)
    [(rule, _)] = graver_than_notices(validation)
    assert rule in ("schema-bad-value", "schema-unknown-property")
    assert set(validation.rich_results.values()) == {True}


def test_a_type_in_the_wrong_case_does_not_hide_what_else_is_wrong():
    assert graver_than_notices(checked(without(PRODUCT, "name") | {"@type": "product"})) == [
        ("schema-unknown-type", "product > @type"),
        (REQUIRED, "product > name"),
    ]


@pytest.mark.parametrize(
    "data",
    [
        node("BreadcrumbList", itemListElement=CRUMBS[:1]),
        node("QAPage", mainEntity=node("Question", name="Why?", answerCount=0)),
        EVENT | {"location": node("VirtualLocation", url=SITE)},
    ],
)
def test_sound_markup_with_too_little_to_show_is_not_eligible(data):
    assert checked(data).rich_results == {}


def test_a_block_with_no_context_earns_nothing():
    assert validate(read(json_ld(VIDEO))).rich_results == {"Video": False}


def test_a_bad_value_costs_a_rich_result_only_where_it_is_required():
    validation = checked(PRODUCT | {"offers": OFFER | {"price": "£1,20"}})
    path = "Product > offers > price"
    assert graver_than_notices(validation) == [("schema-bad-value", path), (REQUIRED, path)]
    assert {fault.value for fault in validation.faults} == {"£1,20"}
    assert validation.rich_results["Product snippet"] is False
    assert checked(VIDEO | {"duration": "long"}).rich_results == {"Video": True}


def test_what_only_a_merchant_listing_needs_is_in_the_node_s_one_notice():
    assert checked(PRODUCT).faults == []
    validation = checked(without(PRODUCT, "image", "review", "brand"))
    [notice] = validation.faults
    assert (notice.rule, notice.path) == ("rich-result-recommended", "Product")
    assert notice.message == (
        "Product snippet should have review. Merchant listing needs image."
        " Merchant listing should have brand.name"
    )
    assert validation.rich_results == {
        "Product snippet": True,
        "Merchant listing": False,
        "Review snippet": True,
    }


def test_ids_are_followed_across_blocks():
    product = node("Product", offers={"@id": "#offer"}) | {"@id": "/spade"}
    named = {"@id": f"{SITE}/spade", "name": "Spade"}
    offer = OFFER | {"@id": f"{URL}#offer"}
    assert checked(product, named, offer).rich_results["Product snippet"]
    lacking = checked(product, named, without(offer, "price"))
    assert graver_than_notices(lacking) == [(REQUIRED, "Offer > price")]


def test_a_product_has_what_names_it_and_a_variant_what_its_group_has():
    product = node("Product", name="Spade", image=PHOTO) | {"@id": "#spade"}
    review = REVIEW | {"itemReviewed": {"@id": "#spade"}}
    assert checked(product, review).rich_results["Product snippet"]
    variant = node("Product", sku="S1", offers=OFFER)
    group = node("ProductGroup", name="Spade", image=PHOTO, hasVariant=variant)
    assert checked(group).rich_results["Merchant listing"]


@pytest.mark.parametrize("syntax", ["microdata", "rdfa"])
def test_the_three_syntaxes_get_the_same_verdict(syntax):
    offers = [OFFER, OFFER | {"priceCurrency": "pounds"}]
    data = without(PRODUCT, "name") | {"offers": offers, "colour": "red", "releaseDate": DAY}
    expected, found = checked(data), validate(read(body=inline(data, syntax)))
    assert len(expected.faults) == 4
    assert [fault[:4] for fault in found.faults] == [fault[:4] for fault in expected.faults]
    assert found.rich_results == expected.rich_results


NET = node("Product", name="Net") | {"@id": "#net"}
OF_THE_NET = {"itemReviewed": {"@id": "#net"}}


@pytest.mark.parametrize(
    "data",
    [
        [NET | {"review": [REVIEW, REVIEW]}],
        [NET, REVIEW | OF_THE_NET, REVIEW | OF_THE_NET],
        [NET | {"aggregateRating": [RATING, RATING]}],
        [NET | {"aggregateRating": RATING}, NET | {"aggregateRating": RATING}],
        [NET | {"aggregateRating": RATING}, RATING | OF_THE_NET],
    ],
)
def test_a_thing_with_several_ratings_needs_one_overall(data):
    validation = checked(*data)
    [(rule, path)] = graver_than_notices(validation)
    assert (rule, path.endswith("> aggregateRating")) == ("rich-result-required", True)
    assert not validation.rich_results["Review snippet"]


def test_several_reviews_with_one_overall_rating_are_sound():
    assert not graver_than_notices(checked(NET | {"review": [REVIEW] * 2}, RATING | OF_THE_NET))


def test_a_carousel_s_tile_with_a_price_need_not_be_a_whole_event():
    tour = node("Event", name="Dusk walk", url="https://example.com/walk", aggregateRating=RATING)
    tile = node("ListItem", position=1, item=tour | {"offers": node("Offer", price=45)})
    assert not graver_than_notices(checked(node("ItemList", itemListElement=[tile])))
