"""The words in which sites name their actions, in URLs and in link texts.

Spaces, hyphens, case and accents do not count, so `log-out` also stands for "Log out" and LogOut.
"""

import re
import unicodedata
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from meta_crawler.patterns import pattern


class Verb(Enum):
    LOGOUT = auto()
    # It nearly always changes something.
    CHANGE = auto()
    # It may only lead to a form, or be meant otherwise.
    MILD = auto()
    # It names pages as often as actions: /archive/2019, /watch/12.
    NOUN = auto()
    # It means to log out, among other things.
    LEAVE = auto()


_VERBS = {
    Verb.LOGOUT: """
        log-out log-off sign-out sign-off log-me-out sign-me-out end-session destroy-session
        abmelden ausloggen deconnexion deconnecter cerrar-sesion desconectar desconectarse
        desconexion finalizar-sesion terminar-sessao encerrar-sessao deslogar disconnetti
        disconnettersi uitloggen afmelden wyloguj wylogowanie odhlasit odhlaseni logga-ut logg-ut
        log-ud kirjaudu-ulos kijelentkezes deconectare odjava çıkış-yap cikis-yap oturumu-kapat
        выйти вийти завершить-сеанс αποσύνδεση ログアウト サインアウト 退出登录 登出 注销 로그아웃
        đăng-xuất dang-xuat ออกจากระบบ تسجيل-الخروج تسجيل-خروج התנתק התנתקות लॉग-आउट
    """,
    Verb.LEAVE: """
        exit quit reauth disconnect abmeldung quitter salir sair esci uscita çıkış cikis keluar
        выход вихід изход خروج 退出
    """,
    Verb.CHANGE: """
        delete del remove destroy erase purge trash untrash approve unapprove disapprove reject
        unspam unpublish deactivate revoke rollback revert upvote downvote unfollow unwatch unlike
        unsubscribe unsub add-to-cart add-to-basket add-to-bag add-to-wishlist add-to-compare
        add-to-favorites add-to-favourites add2cart add2basket add-cart empty-cart clear-cart
        add-to-trolley añadir-a-la-cesta
        löschen loeschen entfernen genehmigen freischalten abbestellen in-den-warenkorb
        supprimer effacer approuver désabonner désinscrire désinscription ajouter-au-panier
        eliminar borrar aprobar darse-de-baja cancelar-suscripción añadir-al-carrito
        agregar-al-carrito excluir apagar remover aprovar descadastrar adicionar-ao-carrinho
        elimina rimuovi cancella approva disiscriviti aggiungi-al-carrello
        verwijderen verwijder goedkeuren uitschrijven in-winkelwagen toevoegen-aan-winkelwagen
        usuń zatwierdź dodaj-do-koszyka do-koszyka smazat odstranit do-košíku ta-bort radera
        lägg-i-varukorgen slett slet poista törlés șterge sil kaldır sepete-ekle hapus xóa
        удалить одобрить отписаться в-корзину добавить-в-корзину видалити διαγραφή
        削除 削除する 承認 配信停止 カートに入れる カートに追加 删除 刪除 移除 批准 退订
        取消订阅 加入购物车 加入購物車
        삭제 승인 구독취소 장바구니담기 حذف أضف-إلى-السلة מחק ลบ हटाएं
    """,
    Verb.MILD: """
        add create edit save submit toggle enable disable activate publish restore undelete undo
        cancel confirm accept decline deny dismiss clear empty reset flush close reopen lock unlock
        ban unban unblock suspend hide unhide move rename duplicate clone merge assign promote
        uninstall execute resend subscribe follow vote like dislike unflag unpin unstar
        unarchive join leave impersonate switch-to increase decrease increment decrement reorder
        buy-now mark-read mark-unread mark-as-read mark-as-unread mark-all-read mark-all-as-read
        mark-as-spam mark-as-done mark-patrolled report-spam make-default set-default
        discard withdraw terminate regenerate retry rerun requeue redeem unfriend unlink kick demote
        mute unmute snooze pause resolve
        bearbeiten hinzufügen stornieren modifier ajouter annuler vider editar añadir agregar
        cancelar vaciar adicionar modifica aggiungi annulla bewerken toevoegen edytuj dodaj
        редактировать изменить добавить отменить 編集 编辑 수정
    """,
    Verb.NOUN: """
        new update change set send run start stop restart sync import upgrade archive watch block
        flag spam pin star favorite favourite bookmark mark complete done pay refund copy protect
        install make use turn resume renew
    """,
}
_CARTS = """
    cart basket bag wishlist wishlists compare product-compare shopping-cart warenkorb panier
    carrito carrinho carrello winkelwagen koszyk trolley cesta
"""
# What an action is done to, and the small words between.
_OBJECTS = f"""
    {_CARTS} account accounts user users member customer profile session sessions auth admin post
    posts comment comments item items product entry page node file image photo attachment message
    messages topic thread order orders address record row task notification notifications
    subscription newsletter list cache coupon
    my me your this the all from to of as do now here click permanently secure
    konto benutzer kommentar beitrag artikel jetzt se mon le compte commentaire mi cuenta
    comentario conta się se sa
"""
_LONGEST = 48
_NOT_A_LETTER = pattern(r"[\W_]+")
_WORD = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
_MOST_WORDS = 3


class Command(NamedTuple):
    """`is_exact` is false if it has words that are not known: `delete_invoice`, `sql-delete`."""

    verb: Verb
    is_bare: bool
    is_exact: bool = True


def squashed(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", text.casefold()))


@cache
def _known(words: str) -> frozenset[str]:
    return frozenset(map(squashed, words.split()))


@cache
def _verbs() -> dict[str, Verb]:
    return {word: verb for verb, words in _VERBS.items() for word in _known(words)}


@cache
def _phrase() -> re.Pattern[str]:
    """A verb, with up to three objects on each side."""
    objects, verbs = (
        "|".join(sorted(words, key=lambda word: (-len(word), word)))
        for words in (_known(_OBJECTS), _verbs())
    )
    return re.compile(rf"(?:{objects}){{0,3}}?({verbs})(?:{objects}){{0,3}}\d*")


@lru_cache(maxsize=4096)
def command_in(text: str) -> Command | None:
    """The command that the whole of a short text gives: "Log out", `trashcomment`, `del_photo`."""
    if len(text) > _LONGEST or not (letters := squashed(text)):
        return None
    if found := _phrase().fullmatch(letters):
        return Command(_verbs()[found[1]], is_bare=found[1] == letters)
    words = words_of(text)
    # A name in a program may be longer than a command in a slug or a text.
    if 1 < len(words) <= _MOST_WORDS or (len(words) > 1 and text.isidentifier()):
        for word in (words[-1], "".join(words[-2:]), words[0]):
            if verb := _verbs().get(squashed(word)):
                return Command(verb, is_bare=False, is_exact=False)
    return None


def words_of(text: str) -> list[str]:
    return _WORD.findall(text) if text.isascii() else _NOT_A_LETTER.sub(" ", text).split()


def is_object(text: str) -> bool:
    return squashed(text) in _known(_OBJECTS)


def is_cart(text: str) -> bool:
    return squashed(text) in _known(_CARTS)
