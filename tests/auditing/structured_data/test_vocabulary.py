"""Types, properties and values against schema.org."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meta_crawler.auditing.structured_data import validate
from meta_crawler.auditing.structured_data.make_vocabulary import table_of
from tests.auditing.structured_data.markup import OFFER, TOVA, blocks, checked
from tests.extract.pages import SITE, json_ld, node, read

TYPE, PROPERTY, VALUE = "schema-unknown-type", "schema-unknown-property", "schema-bad-value"
SEARCH = node("SearchAction", target=f"{SITE}/?q={{q}}") | {"query-input": "required name=q"}


@pytest.mark.parametrize(
    ("data", "rule", "path", "said"),
    [
        (node("Prodcut", name="Spade"), TYPE, "Prodcut > @type", "did you mean Product?"),
        (node(["Book", "person"]), TYPE, "Book > @type", "did you mean Person?"),
        ({"name": "Spade"}, TYPE, "item > @type", "no type"),
        (node("Book") | {"@context": None}, TYPE, "Book > @context", "ignore"),
        ({"@context": "https://shema.org", "name": "a"}, TYPE, "item > @context", "did you mean"),
        (node("Book", nmae="Peat"), PROPERTY, "Book > nmae", "did you mean name?"),
        (node("Book") | {"@Id": "#a"}, PROPERTY, "Book > @Id", "did you mean @id?"),
        (node("Person", cookTime="PT1H"), PROPERTY, "Person > cookTime", "belongs to Recipe"),
        (node("Book", author=node("Place")), VALUE, "Book > author", "Organization or Person"),
        (node("Book", offers=[OFFER, OFFER | {"price": "£1,20"}]), VALUE,
         "Book > offers[1] > price", "number"),
        (node("Offer", priceCurrency="pounds"), VALUE, "Offer > priceCurrency", "ISO 4217"),
        (node("Offer", priceCurrency="RMB"), VALUE, "Offer > priceCurrency", "ISO 4217"),
        (node("Book", image="{{cover}}"), VALUE, "Book > image", "URL"),
        (node("Book") | {"@context": "https://shema.org"}, TYPE,
         "https://shema.org/Book > @context", "did you mean"),
        (node("Offer", availability="In stock"), VALUE, "Offer > availability", "mean InStock?"),
        (node("Offer", availability="schema:Monday"), VALUE, "Offer > availability", "such as"),
        (node("Offer", itemCondition={"@id": "https://schema.org/New"}), VALUE,
         "Offer > itemCondition", "mean NewCondition?"),
        (node("Offer", gtin13="123"), VALUE, "Offer > gtin13", "13 digits"),
        (node("Rating", ratingValue=11), VALUE, "Rating > ratingValue", "1 to 5"),
        (node("Rating", ratingValue="8,5"), VALUE, "Rating > ratingValue", "1 to 5"),
        (node("Rating", ratingValue="4,5"), VALUE, "Rating > ratingValue", "comma"),
        (node("Book", datePublished="9 March 2026"), VALUE, "Book > datePublished", "ISO 8601"),
        (node("Book", datePublished="2026-02-30"), VALUE, "Book > datePublished", "calendar"),
        (node("Book", timeRequired="1 hour"), VALUE, "Book > timeRequired", "duration"),
        (node("Book", numberOfPages="many"), VALUE, "Book > numberOfPages", "whole number"),
        (node("Book", abridged="maybe"), VALUE, "Book > abridged", "true or false"),
        (node("Book", sameAs=[SITE, "tova"]), VALUE, "Book > sameAs[1]", "URL"),
        (node("Book", image="www.almanac.invalid/a.jpg"), VALUE, "Book > image", "URL"),
        (node("Place", latitude=120), VALUE, "Place > latitude", "-90 to 90"),
        (node("OpeningHoursSpecification", opens="9am"), VALUE,
         "OpeningHoursSpecification > opens", "time"),
    ],
)  # fmt: skip
def test_a_fault_is_named_with_its_path(data, rule, path, said):
    [fault] = checked(data).faults
    assert (fault.rule, fault.path) == (rule, path)
    assert said in fault.message


@pytest.mark.parametrize(
    "data",
    [
        node("Book", author="Tova Hal", offers="Ask in the hut"),
        node(["Book", "Place"], isbn="1", latitude="52.4"),
        node("Book", additionalType="https://schema.org/Place", latitude=52.4),
        node("Book", author=node("Role", roleName="Lead", author=TOVA)),
        node("WebSite", potentialAction=SEARCH),
        node("Book", author=node("https://x.invalid/Writer", pen="blue")) | {"dc:title": "Peat"},
        node("Prodcut", nmae="a") | {"@context": "https://statutes.invalid/"},
        node("Bog", depth=2) | {"@context": ["https://schema.org", "https://x.invalid/context"]},
        node("Book", leaves=2) | {"@context": ["https://schema.org", {"leaves": "dc:extent"}]},
        {"type": "schema:Book", "id": "#a", "schema:name": "Peat"},
        node("Book", datePublished="2026", dateCreated="2026-03-09 18:30", url="peat", image=""),
        node("Book", datePublished={"@value": "2026-03-09", "@type": "Date"}, author=None),
        node("Offer", price=0, availability="http://schema.org/SoldOut", priceCurrency="BTC"),
        node("Offer", availableDeliveryMethod="http://purl.org/goodrelations/v1#DHL"),
        node("Rating", ratingValue=11, bestRating="20"),
        node("Rating", ratingValue="Good"),
        node("Person", gender="female"),
        node("Person/Warden", name="Tova Hal"),
    ],
)
def test_what_schema_org_allows_is_no_fault(data):
    assert checked(data).faults == []


def test_another_vocabulary_s_microdata_is_left_alone():
    body = """<div itemscope itemtype=https://statutes.invalid/Act><b itemprop=clause>4</b>
        <p itemprop=part itemscope><b itemprop=url>no URL</b></div>"""
    assert validate(read(body=body)).faults == []


def test_a_node_has_the_type_that_another_block_gives_it():
    faults = checked(node("Book", author={"@id": "#a"}), node("Place") | {"@id": "#a"}).faults
    assert [(fault.rule, fault.path, fault.value) for fault in faults] == [
        (VALUE, "Book > author", "Place")
    ]


def test_a_location_leads_to_the_value_as_it_is_written():
    book = {"type": "s:Book", "s:offers": {"@list": [{"s:price": ["1", "free"]}]}}
    record = read(
        blocks(TOVA) + json_ld({"@context": {"s": "http://schema.org/"}, "@graph": [book]})
    )
    [fault] = validate(record).faults
    assert fault.path == "Book > offers > price[1]"
    assert fault.location == ("json_ld", 1, "@graph", 0, "s:offers", "@list", 0, "s:price", 1)


def test_the_table_keeps_schema_org_s_own_names():
    thing, other = {"@id": "schema:Thing"}, {"@id": "dc:Text"}
    terms = [
        {"@id": "schema:Book", "@type": "rdfs:Class", "rdfs:subClassOf": [thing, other]},
        {"@id": "schema:name", "@type": "rdf:Property", "schema:domainIncludes": thing},
        {"@id": "schema:Monday", "@type": "schema:DayOfWeek"},
        {"@id": "dc:Text", "@type": "rdfs:Class"},
    ]
    assert table_of({"@graph": terms}) == {
        "parents": {"Book": "Thing"},
        "properties": {"name": "Thing|"},
        "members": {"Monday": "DayOfWeek"},
    }


KEYS = """@id @type @graph @value @list @context type schema:name name offers review price author
    itemReviewed itemListElement item position mainEntity comment isVariantOf hasVariant url
    ratingValue bestRating aggregateRating location sameAs availability additionalType""".split()  # noqa: SIM905
KINDS = """Product ProductGroup Review AggregateRating BreadcrumbList QAPage Event Role Offer
    DiscussionForumPosting Bog""".split()  # noqa: SIM905
LEAVES = st.sampled_from([None, True, 0, 1.5, "", "#a", "#b", "7", "1e999", "x y", *KINDS])
TREES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.builds(
            lambda kind, identity, rest: {"@type": kind} | identity | rest,
            st.sampled_from(KINDS),
            st.sampled_from([{}, {"@id": "#a"}, {"@id": "#b"}]),
            st.dictionaries(st.sampled_from([*KEYS, ""]), inner, max_size=4),
        )
    ),
    max_leaves=15,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(TREES, max_size=3))
def test_any_data_gives_faults_that_lead_into_the_record(trees):
    record = read(blocks({"@graph": trees}))
    for fault in validate(record).faults:
        value = record["source"]["schema_org"]
        for step in fault.location:
            value = value[step]
        assert fault.path and fault.message
