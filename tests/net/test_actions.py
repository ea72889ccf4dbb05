"""Which links may log out or change something, on many systems and in many languages."""

import random
from html import escape

import pytest

from meta_crawler.extract.action_links import action_of_link
from meta_crawler.extract.document import Document
from meta_crawler.net.actions.signs import action_in, action_of_script
from meta_crawler.net.headers import Headers
from meta_crawler.net.urls import resolve

SITE = "https://almanac.invalid/"
HEX = "0123456789abcdef" * 2

# A line is an href, and after a bar its link's text; or whole markup.
PLAIN = f"""
/korb/rein/44 | In den Warenkorb
/trolley/add/blue-hat
/list/u/ab12cd34ef | Unsubscribe
/newsletter/unsubscribe?e=tova@almanac.invalid
/ajax?security=ab12cd34ef
/wp-login.php?action=logout&_wpnonce=5f3a | Log Out
/wp-admin/comment.php?c=5&action=trashcomment
/anything?_wpnonce=5f3a
/shop/?add-to-cart=12
/cart/?remove_item={HEX}
/my-account/customer-logout/
/?add_to_wishlist=12
/w/index.php?title=Special:UserLogout&returnto=Main+Page
/wiki/Special:UserLogout
/wiki/Spezial:Abmelden
/w/index.php?title=Peat&action=rollback&from=Tova
/w/index.php?title=Peat&action=delete
/doku.php?id=start&do=logout
/doku.php?id=start&sectok=12ab
/user/logout
/?q=user/logout
/comment/12/approve?token=abc
/node/12/delete
/index.php?option=com_users&task=user.logout
/index.php?option=com_content&{HEX}=1
/users/sign_out
/accounts/logout/?next=/
/ucp.php?mode=logout&sid={HEX}
/posting.php?mode=delete&f=2&p=7
/customer/account/logout/
/checkout/cart/add/uenc/aHR0/product/5/
/wishlist/index/add/product/5/
/sales/order/x/form_key/Ab12/
/cart/add?id=123
/cart/change?line=1&quantity=0
/cart/clear
/cart/add_product/33
/cart/clear.js
/en-gb/basket/add/5/
/cart.php?action=add&product_id=4
/cart?add=1&id_product=4
/index.php?route=account/logout
/index.php?route=checkout/cart/add&product_id=4
/index.php?mylogout=
/login/logout.php?sesskey=Ab12
/course/view.php?id=2&sesskey=Ab12
/forum/x?t=1700000000,{HEX}
/Account/LogOff
/logout.aspx
/logout;jsessionid=12
/api/auth/signout
/?logout
/items/5/delete
/blog/5/delete
/items/delete/5
/items/3f2a9c1e-77aa-4c1d-9d55-0123456789ab/remove
/delete.php?id=5
/delete_invoice.php?invoice=5
/deleteUser?userId=tova
/posts/5?_method=DELETE
/newsletter/unsubscribe?email=tova@almanac.invalid
/unsubscribe/a1b2c3d4e5f6a7b8c9
/x?csrfmiddlewaretoken=abc
/x?authenticity_token=abc
/x?_token=abc
/abmelden
/fr/d%C3%A9connexion
/cerrar-sesion
/uitloggen
/wyloguj
/выйти
/ログアウト
/beitrag/5/loeschen
/commentaires/5/supprimer
/panier/ajouter/5
/index.php?action=eliminar&id=5
/x.php?id=5 | Delete
/x.php?item=5 | In den Warenkorb
/x.php?id=5 | 删除
/x.php?id=5 | Удалить
https://lists.invalid/unsubscribe?u=12&id=ab
<a href="/posts/5" data-method="delete">Bin it</a>
<a href="/posts/5" data-turbo-method="PATCH">Bin it</a>
<a href="/report.pdf" data-method="delete">Bin it</a>
<a href="/posts/5" hx-delete="/posts/5">Bin it</a>
<a href="/posts/5" data-confirm="Sure?">Bin it</a>
<a href="/posts/5" onclick="return confirm('Sure?')">Bin it</a>
<a href="/bye" onclick="event.preventDefault(); document.forms.bye.submit();">Bye</a>
<a href="/x?id=5" title="Delete">×</a>
<a href="/x?id=5"><i class="fa fa-trash"></i></a>
<a href="/x?id=5"><img src="a.png"></a> <a href="/x?id=5">Delete</a>
"""

DOUBTFUL = """
/addresses/2/default_for_billing/ | Set as default billing address
/tickets/9?state=closed | Close ticket
/inbox/mark-all-read
/u/tova/follow | Follow
/keys/3/regenerate
/j_spring_security_logout
/session/bye | Log out
/bye.html | Sign out
/u/9 | Logout [ tova ]
/u/x | Sign out of Almanac
/k | Se déconnecter
/k | Cerrar sesión
/k | Выход
/k | ログアウト
/k | 로그아웃
/k | تسجيل الخروج
/k | Çıkış Yap
/logout.html
/wp-logout.php
/wp-login.php?reauth=1
/sso-logout
/salir
/support/logout | Sign out
/wiki/logout.action
/index.php?main_page=logoff
/?logintype=logout
/account/delete | Click here to be rid of your account
/delete-account
/posts/hello-world/delete
/blog/hello-world/delete
/docs/12/delete | Delete
/delete-invoice/5
/notifications/mark-all-read
/issues/12/close
/issues/12/archive
/users/follow/12
/node/12/edit
/w/index.php?title=Peat&action=watch
/index.php?page=delete&id=5
/flag/flag/bookmark/12?token=abc
/viewtopic.php?t=3&bookmark=1&hash=ab12
/wp-admin/post-new.php
/wp-admin/
/c/5 | Approve
/c/5 | Mark as read
/c/5 | Delete this invoice
<a href="/x" data-remote="true">More</a>
<a href="https://bank.invalid/" onclick="return confirm('You are leaving us')">A bank</a>
<a href="/k"><i class="fa fa-sign-out"></i></a>
"""

HARMLESS = """
/ideas/12/set-a-table-for-ten | Set a table for ten
/orders/7/invoice | Invoice
/catalogue/blue-hat_7/reviews/add/ | Write a review
/en/getting-started/install | Install
/wiki/List_of_stains_to_remove
/
/ | Log out
/2026/03/how-to-delete-your-account-and-log-out/ | How to delete your account and log out
/how-to-log-out | Log out
/logging-out | Logging out
/logout-best-practices | Logout best practices
/why-logout | Why log out?
/blog/logout | What happens at the end of a session
/blog/delete | Delete
/2026/03/04/delete/ | Delete
/2026/03/delete-account/ | Delete account
/help/delete-account | Delete account
/help/logout | Ending your session
/docs/auth/guides/logout | Logout
/docs/auth/signout | Sign out
/compare/watch
/itm/22?hash=item34d0:g:AbC
/docs/logout.html | Logout
/docs/16/sql-delete.html | DELETE
/sql-delete.html | DELETE
/lang_delete.html | DELETE
/delete.html | Delete
/delete/ | DELETE
/docs/Web/HTTP/Methods/DELETE | DELETE
/commands/del/ | DEL
/manual/en/function.delete.php | delete
/git-reset.html | reset
/git-revert.html | git-revert(1)
/library/exit.html | exit
/library/os.html#os.remove | remove()
/auth.html#logout | logout
/docs/cart/add | Add
https://docs.shop.invalid/api/orders/delete | Delete
/wiki/Delete_key | Delete key
/wiki/Logout_(film) | Logout (film)
/w/index.php?title=Logout&action=history
/wiki/Special:RecentChanges
/tag/delete/ | delete
/tag/delete/?page=2 | 2
/?s=logout
/?tag=delete | delete
/search?q=delete&page=2
/login?next=/logout
/?loggedout=true
/questions/12345/delete-files-in-python | Delete files in Python
/questions/12345/delete-files | Delete files
/remove-red-wine-stains | Remove red wine stains
/remove-stains/ | Remove stains
/products/paint-remover | Paint remover
/del-mar/hotels
/trash-bags?page=2
/archive/2019/
/2019/ | Archive
/watch?v=12345678
/products/new
/news/update/12
/subscribe | Subscribe
/cart | Cart
/contact | Cancel
/annonces?annonce=12
/list?pageToken=abc
/index.php?action=view&id=5
/index.php?action=article&id=5 | Peat
/?p=12 | Peat
/post/?replytocom=5 | Reply
/icons/delete.png
/js/logout.js
/photo.jpg?token=abc
/wp-admin/css/forms.css
https://sso.invalid/authorize?client_id=a&nonce=b&response_type=code
<a href="/posts/5" data-method="get">Peat</a>
<a href="/posts/5" data-post="5">Peat</a>
<a href="/posts/5">Peat</a> <a href="/posts/5" data-method="delete">Delete</a>
<a href="/p?id=5">Add to cart</a> <a href="/p?id=5">A peat spade</a>
"""


def verdicts(line):
    """Whether the link is skipped without credentials, and with them."""
    if not line.startswith("<"):
        href, _, text = line.partition(" | ")
        line = f'<a href="{escape(href)}">{text or "link"}</a>'
    anchors = Document(line, SITE, Headers()).tree.select("a")
    url = resolve(anchors[0].attr("href"), SITE)
    return tuple(bool(action_of_link(url, anchors, logged_in=state)) for state in (False, True))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [(PLAIN, (True, True)), (DOUBTFUL, (False, True)), (HARMLESS, (False, False))],
    ids=["plain", "doubtful", "harmless"],
)
def test_links(lines, expected):
    found = {line: verdicts(line) for line in lines.strip().splitlines()}
    assert {line: each for line, each in found.items() if each != expected} == {}


@pytest.mark.parametrize(
    ("method", "path", "is_sent"),
    [
        ("GET", "wp-admin/admin-ajax.php?action=load_more&nonce=5f3a", True),
        ("POST", "graphql", True),
        ("GET", "js/logout.js", True),
        ("POST", "api/logout", False),
        ("POST", "cart/add.js", False),
        ("POST", "api/items/5/delete", False),
        ("DELETE", "api/items/5", False),
    ],
)
def test_what_scripts_send(method, path, is_sent):
    assert (action_of_script(method, SITE + path, logged_in=True) is None) == is_sent


def test_credentials_only_ever_add_to_what_is_skipped():
    chance = random.Random(20)
    parts = [*"//?&=.-_%;:#", "logout", "delete", "5", "docs", "cart", "add", "q", "é", "html"]
    parts += ["action", "Special:", "%ff", "index", " ", "title", "２"]
    skipped = 0
    for _ in range(3000):
        href, text = ("".join(chance.choices(parts, k=chance.randint(0, k))) for k in (9, 2))
        url = resolve(SITE + href)
        with_login = action_in(url, text, logged_in=True)
        assert with_login or not action_in(url, text, logged_in=False), (url, text)
        skipped += bool(with_login)
    assert 0 < skipped < 1500
