"""A rendered page has the login, and its scripts are kept from actions."""

from tests.crawling.login.members import ENVIRONMENT, SIGN_IN, USER, Members
from tests.support.site import Reply, page, text

LOGIN = ("--login-url", "/login", "--login-user", USER)
SCRIPT = """<!doctype html><title>Shell</title><body><script>
var request = new XMLHttpRequest();
request.open("GET", "/data" + location.pathname, false);
request.send();
document.body.innerHTML = request.responseText;
</script>"""


def application(members):
    def data(asked):
        asked.path = asked.path.removeprefix("/data")
        return members.pages["*"](asked)

    shells = dict.fromkeys(("/", "/1", "/2"), SCRIPT)
    return members.pages | shells | {f"/data{path}": data for path in shells}


def test_scripts_have_the_login(serve, crawl, render):
    members = Members(length=2)
    ended = crawl(serve(application(members)).url, *render, *LOGIN, env=ENVIRONMENT)
    assert (ended.status, ended.paths, members.sessions) == (0, ["/", "/1", "/2"], {"s1"})


def test_a_loss_that_only_scripts_show(serve, crawl, playwright):
    members = Members(length=2, ends_at="/2", to_strangers=lambda asked: Reply(SIGN_IN))
    ended = crawl(serve(application(members)).url, *playwright, *LOGIN, env=ENVIRONMENT)
    assert "the login was lost midway" in ended.error


def test_scripts_send_no_action(serve, crawl, playwright):
    script = """<script>
        fetch("/api/logout", {method: "POST"}); fetch("/api/items/5", {method: "DELETE"});
        fetch("/api/items?nonce=ab12");
    </script>"""
    leaves = page(head="<script>location = '/items/5/delete'</script>")
    site = serve({"/": page("/leaves", head=script), "/leaves": leaves, "*": text("")})
    assert crawl(site.url, *playwright).paths == ["/"]
    assert sorted(site.asked) == ["/", "/api/items?nonce=ab12", "/leaves"]
