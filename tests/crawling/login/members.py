"""A site for members, with a sign-in form and sessions."""

from http.cookies import SimpleCookie
from urllib.parse import parse_qsl

from tests.support.site import Reply, page, redirect, text

USER, PASSWORD = "tova", "pëat & m0ss=+"
ENVIRONMENT = {"META_CRAWLER_PASSWORD": f"{PASSWORD}\r\n"}
FORMS = """
<form action="/search"><input name="q"></form>
<form method="post" action="/join"><input name="mail" type="email">
  <input name="pw" type="password"><button>Create an account</button></form>
<form method="post" action="/session"><input type="hidden" name="csrf" value="c5rf">
  <input name="who"><input name="secret" type="password"><button name="go" value="1">Go</button>
</form>
"""
SENT = {"csrf": "c5rf", "go": "1", "who": USER, "secret": PASSWORD}
SIGN_IN = page(title="Sign in", body=FORMS)


class Members:
    """Its pages are a chain, /0 to /`length`. Asking for `ends_at` ends every session."""

    def __init__(self, length=5, to_strangers=None, ends_at=None, menu=("/logout",)):
        self.sessions = {"given"}
        self.logins = 0
        self.ends_at = ends_at
        self._length, self._menu = length, menu
        self._to_strangers = to_strangers or (lambda asked: redirect(f"/login?next={asked.path}"))
        self.pages = {
            "/robots.txt": text("User-agent: *\nDisallow: /session"),
            "/sitemap.xml": None,
            "/session": self._log_in,
            "*": self._page,
        }

    def _log_in(self, asked):
        if dict(parse_qsl(asked.body.decode())) != SENT or _cookie(asked, "csrf") != "c5rf":
            return page(title="Sign in", body=f"<p role=alert>Wrong password.</p>{FORMS}")
        self.logins += 1
        self.sessions = {name := f"s{self.logins}"}
        return redirect("/", **{"Set-Cookie": f"session={name}; HttpOnly"})

    def _page(self, asked):
        if asked.path.startswith("/login"):
            return Reply(SIGN_IN, headers={"Set-Cookie": "csrf=c5rf"})
        if asked.path in ("/logout", self.ends_at):
            self.sessions.clear()
        if _cookie(asked, "session") not in self.sessions:
            return self._to_strangers(asked)
        number = int(asked.path[1:] or 0)
        onward = [f"/{number + 1}"] * (number < self._length)
        return page(*self._menu, *onward, title=f"For members, part {number}")


def _cookie(asked, name):
    found = SimpleCookie(asked.headers.get("Cookie", "")).get(name)
    return found and found.value
