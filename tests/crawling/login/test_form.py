"""The sign-in form is found among others, and filled in as a browser would."""

import pytest

from meta_crawler.crawling.login.form import sign_in_form
from meta_crawler.extract.document import Document
from meta_crawler.net.headers import Headers

URL = "https://almanac.invalid/in/?next=%2F"
PLAIN = '<input name="u"><input type="password" name="p">'


def form_in(markup):
    return sign_in_form(Document(markup, URL, Headers()))


@pytest.mark.parametrize(
    "other",
    [
        '<input name="q">',
        '<input name="x"><input type="password" name="a"><input type="password" name="b">',
        '<input name="x"><input type="password" name="a" autocomplete="new-password">',
        '<input name="x"><input type="password" name="a"><button>Register</button>',
        '<input name="x"><input type="password" name="a"><button>Konto erstellen</button>',
        '<input name="x"><input type="password" name="a"><button>Créer un compte</button>',
        '<input name="x"><input name="y"><input type="password" name="a">',
        '<input type="password" name="post_password">',
    ],
)
def test_another_form_is_passed_over(other):
    forms = [f'<form method="post">{fields}</form>' for fields in (other, PLAIN)]
    for markup in ("".join(forms), "".join(reversed(forms))):
        assert form_in(markup).filled("tova", "peat") == [("u", "tova"), ("p", "peat")]


def test_what_is_sent():
    form = form_in("""
        <form method=POST action="../session#top" id=f>
          <input type=hidden name=token value="a&amp;b"><input type=hidden name=empty>
          <input name=company value=bog><input name=login><input name=email tabindex=-1>
          <input type=password name=trap style="display: none"><input type=PASSWORD name=p>
          <input type=checkbox name=off><input type=checkbox name=on checked>
          <input name=gone disabled value=1>
          <select name=realm><option>a<option selected value=2>b</select>
          <button name=sso>Use a passkey</button><input type=submit name=go value="Log in">
        </form><input type=hidden form=f name=outside value=1>
    """)
    assert form.action == "https://almanac.invalid/session"
    assert dict(form.filled("tova", "peat")) == {
        "token": "a&b",
        "empty": "",
        "company": "bog",
        "email": "",
        "trap": "",
        "on": "on",
        "realm": "2",
        "go": "Log in",
        "outside": "1",
        "login": "tova",
        "p": "peat",
    }


@pytest.mark.parametrize(
    ("attributes", "action"),
    [("method=post", URL), ("", None), ('method=post action="javascript:go()"', None)],
)
def test_where_it_is_sent(attributes, action):
    assert form_in(f"<form {attributes}>{PLAIN}</form>").action == action
