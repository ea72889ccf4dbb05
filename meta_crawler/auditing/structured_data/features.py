"""What Google asks for each rich result that it shows. Those that it has retired have no entry.

What a guide recommends only where it applies, such as a product's colour, is left out.
"""

from meta_crawler.auditing.structured_data.literals import number_in
from meta_crawler.auditing.structured_data.node import Node
from meta_crawler.auditing.structured_data.requirements import (
    RATED_TYPES,
    Feature,
    Needs,
    above_zero,
    crumb_leads_somewhere,
    has_one_overall_rating,
    having,
    needed_if,
    of_type,
    one_of,
    only_one,
    post_has_content,
    rates_an_employer,
    rates_what_gets_stars,
    rating_is_numeric,
    shorter_than,
)


def _kinds(node: Node, name: str) -> list[frozenset[str]]:
    return [each.lineage if type(each) is Node else frozenset() for each in node.values(name)]


def _is_sold_here(product: Node) -> bool:
    return any(
        "Offer" in kind and "AggregateOffer" not in kind for kind in _kinds(product, "offers")
    )


def _has_a_venue(event: Node) -> bool:
    if places := _kinds(event, "location"):
        return not all("VirtualLocation" in kind for kind in places)
    return "Online" not in str(event.first("eventAttendanceMode"))


def _is_remote(job: Node) -> bool:
    return bool(job.values("applicantLocationRequirements")) and not job.values("jobLocation")


def _has_calories(recipe: Node) -> bool:
    return any(
        type(each) is Node and each.values("calories") for each in recipe.values("nutrition")
    )


def _is_listed(node: Node) -> bool:
    return node.key in ("item", "itemListElement")


def _has_flashcards(quiz: Node) -> bool:
    return any(type(q) is Node and q.values("eduQuestionType") for q in quiz.values("hasPart"))


_is_answered = having("acceptedAnswer", "suggestedAnswer")


def _hides_answers(question: Node) -> bool:
    return bool(number_in(question.first("answerCount"))) and not _is_answered(question)


_NAMED = [Needs("name")]
_IMAGE = [Needs("url|contentUrl|@id", text_will_do=True)]
_RATING = Needs("ratingValue", rules=[rating_is_numeric])
_REVIEW_PARTS = {
    "author": [Needs("name", rules=[shorter_than("name", 100)])],
    "reviewRating": [_RATING],
}
_RATED = {
    "itemReviewed": [
        Needs("name", kind=kind, rules=[has_one_overall_rating]) for kind in RATED_TYPES
    ]
}
# A review that has an author and a date may go without a rating.
_REVIEWED = "author reviewRating|datePublished"
_COUNTED = "ratingValue ratingCount|reviewCount"
_COUNT_RULES = [rating_is_numeric, above_zero("ratingCount", "reviewCount")]
_RATED_BY = {
    "review": [Needs(f"{_REVIEWED}|positiveNotes|negativeNotes", parts=_REVIEW_PARTS)],
    "aggregateRating": [Needs(_COUNTED, rules=_COUNT_RULES)],
}
_PRICE = "price|priceSpecification.price"
_CURRENCY = "priceCurrency|priceSpecification.priceCurrency"
_NO_GOODS = "ProductGroup ProductModel Vehicle Drug DietarySupplement"
_STEP = Needs("text|itemListElement", kind="HowToStep", text_will_do=True)
_SECTION = Needs("name itemListElement", kind="HowToSection", parts={"itemListElement": [_STEP]})
_REMARK = Needs("text", "author datePublished")
_ANSWER = Needs("text", "author datePublished upvoteCount url", parts={"comment": [_REMARK]})
_REPLY = Needs("author datePublished text|image|video|creativeWorkStatus", "author.url")
_REPLY.parts["comment"] = [_REPLY]
_JOB_ADDRESS = Needs(
    "addressCountry", "streetAddress addressLocality addressRegion postalCode", text_will_do=True
)
_SALARY = Needs(
    recommended="value|minValue|maxValue unitText",
    advice=[one_of("unitText", "HOUR DAY WEEK MONTH YEAR")],
    text_will_do=True,
)
_EMPLOYMENT = "FULL_TIME PART_TIME CONTRACTOR TEMPORARY INTERN VOLUNTEER PER_DIEM OTHER"
_APP_CATEGORIES = " ".join(
    f"{name}Application"
    for name in (
        *("Browser", "Business", "Communication", "Design", "DesktopEnhancement", "Developer"),
        *("Driver", "Educational", "Entertainment", "Finance", "Game", "Health", "Home"),
        *("Lifestyle", "Multimedia", "Reference", "Security", "Shopping", "SocialNetworking"),
        *("Sports", "Travel", "Utilities"),
    )
)

# fmt: off
FEATURES = (
    Feature("Article", "article", "Article BlogPosting", but="SocialMediaPosting", needs=Needs(
        recommended="headline image datePublished dateModified author.name"
        " author.url|author.sameAs",
    )),
    Feature("Breadcrumb", "breadcrumb", "BreadcrumbList", Needs(
        "itemListElement",
        parts={"itemListElement": [
            Needs("position name|item.name", rules=[crumb_leads_somewhere]),
        ]},
    ), is_enough=lambda trail: len(trail.values("itemListElement")) > 1),
    Feature("Product snippet", "product-snippet", "Product", but=_NO_GOODS, needs=Needs(
        "name offers|review|aggregateRating", "offers review aggregateRating",
        parts=_RATED_BY | {"offers": [
            Needs("lowPrice priceCurrency", "highPrice offerCount", kind="AggregateOffer"),
            Needs(_PRICE, f"{_CURRENCY} availability", kind="Offer"),
        ]},
    )),
    Feature("Merchant listing", "merchant-listing", "Product", but=_NO_GOODS, needs=Needs(
        "name image offers", "description brand.name sku|gtin|gtin8|gtin12|gtin13|gtin14|isbn|mpn",
        parts={"image": _IMAGE, "offers": [
            Needs(kind="AggregateOffer"),
            Needs(f"{_PRICE} {_CURRENCY}", "availability", kind="Offer",
                  rules=[above_zero("price")]),
        ]},
    ), applies=_is_sold_here, is_extra=True),
    Feature("Product variants", "product-variants", "ProductGroup", Needs(
        "name", "description productGroupID|hasVariant.inProductGroupWithID variesBy",
    )),
    Feature("Review snippet", "review-snippet", "Review", Needs(
        _REVIEWED, "reviewRating datePublished",
        parts=_REVIEW_PARTS | _RATED, rules=[rates_what_gets_stars],
    ), but="ClaimReview EmployerReview MediaReview Recommendation ReviewNewsArticle",
        applies=lambda review: review.values("reviewRating")
        or not having("positiveNotes", "negativeNotes")(review),
        is_enough=having("reviewRating")),
    Feature("Review snippet", "review-snippet", "AggregateRating", Needs(
        _COUNTED, parts=_RATED, rules=[*_COUNT_RULES, rates_what_gets_stars],
    ), but="EmployerAggregateRating"),
    Feature("Employer rating", "employer-rating", "EmployerAggregateRating", Needs(
        _COUNTED, parts=_RATED, rules=[*_COUNT_RULES, rates_an_employer],
    )),
    Feature("Recipe", "recipe", "Recipe", Needs(
        "name image",
        "author description datePublished recipeIngredient recipeInstructions recipeYield"
        " totalTime|cookTime recipeCategory recipeCuisine keywords nutrition.calories",
        parts={"image": _IMAGE, "recipeInstructions": [_SECTION, _STEP]},
        rules=[needed_if("recipeYield", _has_calories, "when it gives calories")],
    )),
    Feature("Event", "event", "Event", Needs(
        "name startDate location",
        "description endDate eventStatus image offers organizer performer",
        parts={
            "location": [Needs(kind="PostalAddress"), Needs("address", "name", kind="Place")],
            "offers": [
                Needs(recommended="price|lowPrice priceCurrency availability|validFrom url"),
            ],
        },
    ), but="PublicationEvent DeliveryEvent CourseInstance EventSeries UserInteraction",
        applies=_has_a_venue),
    Feature("Job posting", "job-posting", "JobPosting", Needs(
        "title description datePosted hiringOrganization jobLocation|applicantLocationRequirements",
        "baseSalary employmentType validThrough",
        parts={
            "hiringOrganization": _NAMED,
            "jobLocation": [Needs("address", parts={"address": [_JOB_ADDRESS]})],
            "baseSalary": [Needs(recommended="currency value", parts={"value": [_SALARY]})],
        },
        rules=[needed_if("jobLocationType", _is_remote, "of TELECOMMUTE when it has no place")],
        advice=[one_of("employmentType", _EMPLOYMENT), one_of("jobLocationType", "TELECOMMUTE")],
    )),
    Feature("Local business", "local-business", "LocalBusiness", Needs(
        "name address", "telephone url geo openingHoursSpecification|openingHours priceRange",
        parts={"geo": [Needs(recommended="latitude longitude", kind="GeoCoordinates")]},
        advice=[shorter_than("priceRange", 100)],
    )),
    Feature("Organization", "organization", "Organization", Needs(
        recommended="name|alternateName url logo",
    ), but="LocalBusiness PerformingGroup"),
    Feature("Video", "video", "VideoObject", Needs(
        "name thumbnailUrl uploadDate", "description duration contentUrl|embedUrl",
        parts={
            "hasPart": [Needs(recommended="name startOffset endOffset url", kind="Clip")],
            "publication": [
                Needs(recommended="isLiveBroadcast startDate endDate", kind="BroadcastEvent"),
            ],
        },
    )),
    Feature("Software app", "software-app", "SoftwareApplication", but="VideoGame", needs=Needs(
        "name offers aggregateRating|review", "applicationCategory operatingSystem",
        parts=_RATED_BY | {"offers": [Needs("price|lowPrice|priceSpecification.price")]},
        advice=[one_of("applicationCategory", _APP_CATEGORIES)],
    )),
    Feature("Profile page", "profile-page", "ProfilePage", Needs(
        "mainEntity", "dateCreated dateModified",
        parts={"mainEntity": [Needs("name|alternateName", "description image sameAs")]},
        rules=[of_type("mainEntity", "Person", "Organization")],
    )),
    Feature("Q&A", "qapage", "QAPage", Needs(
        "mainEntity",
        parts={"mainEntity": [Needs(
            "name answerCount", "text author datePublished upvoteCount", kind="Question",
            parts={"acceptedAnswer": [_ANSWER], "suggestedAnswer": [_ANSWER], "comment": [_REMARK]},
            rules=[needed_if("acceptedAnswer", _hides_answers, "or suggestedAnswer")],
        )]},
        rules=[of_type("mainEntity", "Question"), only_one("mainEntity")],
    ), is_enough=lambda page: type(asked := page.first("mainEntity")) is Node
        and _is_answered(asked)),
    Feature("Discussion forum", "discussion-forum", "SocialMediaPosting", Needs(
        "author datePublished", "author.url url", rules=[post_has_content],
        parts={"author": _NAMED, "comment": [_REPLY]},
    ), but="BlogPosting"),
    Feature("Course list", "course", "Course", Needs("name description", "provider")),
    Feature("Movie carousel", "movie", "Movie", Needs("name image", "director dateCreated"),
        applies=_is_listed),
    Feature("Education Q&A", "education-qa", "Quiz", Needs(
        "hasPart", "about", parts={"hasPart": [Needs("text acceptedAnswer eduQuestionType")]},
    ), applies=_has_flashcards),
    Feature("Math solver", "math-solvers", "MathSolver", Needs(
        "url usageInfo potentialAction", "inLanguage",
        parts={"potentialAction": [Needs("target mathExpression-input")]},
    )),
    Feature("Image metadata", "image-license-metadata", "ImageObject", Needs(
        "contentUrl|url creator|creditText|copyrightNotice|license",
        "license acquireLicensePage creator creditText copyrightNotice",
    ), applies=having("license", "acquireLicensePage"), is_extra=True),
)
# fmt: on
