"""Why a URL is requested, and what each reason means to the middlewares."""

from typing import Literal, NamedTuple

Kind = Literal[
    "page",
    "robots",
    "sitemap",
    "image",
    "probe",
    "render",
    "resource",
    "check",
    "external",
    "login",
    "custom",
]


class Handling(NamedTuple):
    """What the middlewares do for one kind of request."""

    # It is parsed, stays within the crawl's scope, and gives a record.
    is_page: bool = False
    obeys_robots: bool = True
    # For its redirects. A page's are held to the whole scope.
    obeys_blacklist: bool = False
    # It is not requested if its URL may log out or change something.
    may_be_action: bool = True
    # It keeps to its host's pace.
    is_paced: bool = True
    # Its failure may mean that the site is down.
    shows_outage: bool = False
    # `state` replays its answer to a resumed crawl.
    is_stored: bool = False
    # `state` asks the next night only whether it has changed.
    is_conditional: bool = False


HANDLING: dict[Kind, Handling] = {
    "page": Handling(is_page=True, shows_outage=True, is_stored=True, is_conditional=True),
    "sitemap": Handling(
        obeys_blacklist=True, shows_outage=True, is_stored=True, is_conditional=True
    ),
    "robots": Handling(obeys_robots=False),
    "image": Handling(obeys_blacklist=True),
    # A page that worked, asked for again to see whether its site is up.
    "probe": Handling(),
    # A page's run in a browser. Scripts may give an unchanged page new content.
    "render": Handling(may_be_action=False, is_stored=True),
    # What a rendered page loads is part of that page, which has kept to the pace.
    "resource": Handling(may_be_action=False, is_paced=False),
    # For a site file: a file or asset of the site, and a link to another site.
    "check": Handling(shows_outage=True),
    "external": Handling(),
    # A step of the login by form. The user named that page, and sites forbid it to robots.
    "login": Handling(obeys_robots=False, may_be_action=False),
    # A request that a user's own component makes, and handles itself.
    "custom": Handling(),
}
