"""The names in a byline."""

import re
from functools import lru_cache

from meta_crawler.extract.values.given_names import begins_with_given_name
from meta_crawler.patterns import pattern

# Words that can only announce an author, wherever on the page they stand.
AUTHOR_LABEL = (
    r"\(?(?:authors?|(?:gast)?autor(?:in|en|innen|a|e|es)?(?:/autor(?:in)?|(?:[*:_]|/-?)in(?:nen)?)?"
    r"|verfasser(?:in)?|auteure?|autrice|autorka|yazar|penulis|forfatter|författare|kirjoittaja"
    r"|szerző|автор|作者|著者|筆者|執筆者?|記者|记者|بقلم)"
    r"(?:\(\w\w?\)| d(?:ies)?es (?:beitrag|artikel)e?s)?(?: ?[:：/] ?| |$)"
    r"|(?:text[eo]?|teksti?|текст|testo|words|interview|von|by|byline|reporter|文) ?[:：/] ?"
    r"|(?:(?:text|story|words) (?:and|und|&) (?:photos?|fotos?|bilder|pictures)(?: by| von|:)"
    r"|(?:das (?:interview|gespräch) führten?|die fragen stellten?|aufgezeichnet von)"
    r"|this (?:\w+ ){1,2}(?:written|guest post) by|this is a guest post by"
    r"|diese[rs] (?:artikel|beitrag|text) (?:wurde|stammt) von|propos recueillis par"
    r"|authored by|napsala?|napisała?|(?:article )?rédigé par"
    r"|(?:this entry was )?(?:posted|published) in [^|]{1,60}? by|written by"
    r"|geschrieben von|verfasst von|écrit par|escrito por|scritto da):?(?: |$)"
)
# The words before a name, in a byline that says what it is.
BYLINE_LEAD = (
    rf"{AUTHOR_LABEL}"
    r"|(?:(?:posted|published|submitted|story|words|text|reported|reporting|article|analysis|review"
    r"|contributed|(?:an? )?(?:guest |blog )?(?:post|column|commentary|report)|a cura"
    r"|(?:eine? |blog )?(?:artikel|(?:gast)?(?:beitrag|kommentar)|interview|bericht|kolumne|essay"
    r"|text|analyse|reportage|rezension|glosse|porträt|nachruf|kritik|recherche)"
    r"|gespeichert|posté|postado|pubblicato|geplaatst|gepubliceerd|rezept|recipe|essay|opinion"
    r"|veröffentlicht|publiziert|erstellt|eingestellt|gepostet|publié|rédigé|publicado|geschreven"
    r"|skrevet) )?(?:by|von|par|por|door|di|av|af|oleh|przez)(?:: ?| |$)"
    r"(?:unsere[mr] \w+ |our \w+ )?"
)
_LEAD = pattern(rf"(?!(?-i:Di|Av|Af) )(?:{BYLINE_LEAD})", re.IGNORECASE)
_PLAIN_NAME = pattern(r"[A-ZÀ-Þ][a-zß-ÿ]{3,} [A-ZÀ-Þ][a-zß-ÿ]+")
_ADDRESS = pattern(r"://|^www\.|^[@/#]")
_EMAIL_WITH_NAME = pattern(r"\S+@\S+ \((.+)\)")
_PHOTOGRAPHER = pattern(r"(?:,| and| und| et) [^,()]+ \((?:[FP]h?otos?|Bilder|Illustration\w*)\)")
_REMARK = pattern(r" ?(?:\([^()]*\)|<[^<>]*>|(?<!\S)\S*@\S+)")
_TAIL = pattern(
    r" (?:[|•·–—-] |(?:op|il|den|em) \d|le [a-z]+ \d"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? \d\d?\w*, \d"
    r"|(?:on|am|le|el|in|[Uu]pdated|[Pp]ublished|[Pp]osted)\b(?! [a-z])"
    r"|(?:Fotos?|Photos?|Illustration(?:en|s)?)(?::| von| by))| ?[|•·]|[ ,]+\d{1,4}[./ -].*\d"
    r"| 기자| (?:veröffentlicht|verfasst|geschrieben|under |wrote |schrieb )|\. Publi"
)
_JOB = pattern(r"^(\S+ \S+) (?:Staff|Senior|Contributing|Guest) (?:Writer|Reporter|Editor)$")
_EMPLOYER = pattern(r" (?:for|aus|für|pour) ")
_BETWEEN_NAMES = pattern(
    r" ?[،、] ?|,? (?:and|und|et|y|e|en|og|och|i|и|&|/|\+) |,(?! (?:Jr|Sr|Inc|Ltd|LLC|II|III)\b) ?"
)
_ROLE = pattern(
    r"\b(?:editor|writer|reporter|correspondent|contributor|columnist|journalist|producer|analyst"
    r"|critic|director|manager|redakteur|redakteurin|korrespondent|korrespondentin)$"
    r"|^(?:ph\.?d|m\.?d)\.?$|\b(?:studio|bureau|redaktion)\b",
    re.IGNORECASE,
)
_BODY = pattern(
    r"(?:the )?(?:\S+ )?(?:department|ministry|institute?|university|cent(?:re|er)|society|office"
    r"|association|council|school|museum|agency|\w*(?:ministerium|amt|verband|zentrum)) "
    r"(?:of|for|für|der) ",
    re.IGNORECASE,
)
_NOBODY = pattern(
    r"[\W\d_]*|admin(?:istrator)?|super user|webmaster|unknown|anonymous|authors?|autor(?:in)?|user"
    r"|by|von|default|none|null|undefined|your name|no author|posted|published|updated|stand"
    r"|[0-9a-f-]{16,}",
    re.IGNORECASE,
)
_PARTICLE = pattern(
    r"v[ao]n|de[rnl]?|della|d[iaou]|d[ao]s|l[ae]|[ae]l|bin|ibn|te[nr]|zu|[ye]|(?:al-|el-|d['’]).+"
)
# Words of links and labels, which are capitalised as names are.
_LABEL_WORDS = """
abonnieren about account add advertisement all alle anmelden anzeige anzeigen archiv archive article
articles articoli artigos artikel artículos auteur author authors autor autore autoren autorenseite
autorin bearbeiten become beiträge bio biography by click comentar comentarios comment commenta
commentaires commenter commenti comments compartir condividi contact copy copyright demand details
directory download drucken e-mail edit email facebook folgen follow from full geändert get guest
guidelines home info information instagram join kommentar kommentare kommentieren kontakt latest
learn leave leer lesen lesezeit link linkedin lire listen log login mail me mehr merken message
minutes more newsletter now numbers our partager permalink person posted posts print profil profile
published read reply report rss save seguir send senden share show sign sponsored stories submit
subscribe suivre teilen the this todos tous tutti tweet twitter über updated us view voir website
weitere weiterlesen whatsapp write written your
"""
_LABELS = frozenset(_LABEL_WORDS.split())
_JOB_WORDS = (
    "contributor correspondent editor editors news reporter staff university writer writers"
)
_NOT_IN_NAMES = _LABELS.union(_JOB_WORDS.split())
# What else a page gives credit for.
_OTHER_WORK = pattern(
    r"(?:\b(?:photo(?:s|graphs?|graphy|grapher)?|foto(?:s|graf\w*)?|images?|imagen|immagine"
    r"|pictures?|bild(?:er|quelle|rechte|nachweis)?|titel(?:bild|foto)|illustrat\w+|ilustra\w+"
    r"|gra(?:ph|f)i(?:cs?|k)|artwork|cover|video|credits?|crédits?|source|quelle|fuente|translat\w+"
    r"|übersetz\w+|tradu[ciz]\w+|edited|reviewed|checked|directed|regie|music|musik|design(?:ed)?"
    r"|theme|powered|hosted|narrated|sponsored|presented|starring|featuring"
    r"|фото|zdjęcie|zdjęcia|fot)|©|写真|摄影|编辑)"
    r"(?: (?:by|von|par|por|de|di|door|courtesy(?: of)?))?[ .:：/–—-]*$",
    re.IGNORECASE,
)
_NO_USER_NAME = pattern(r"^\d+(?!\w)|[:：]")
_LONGEST_BYLINE = 500
_LONGEST_NAME = 80


def names_in(byline: str) -> list[str]:
    """The people or bodies that a byline names. Handles and addresses are not names."""
    return _names_in(byline[:_LONGEST_BYLINE]).copy()


@lru_cache(maxsize=256)
def _names_in(byline: str) -> list[str]:
    """Several tags of a page, and many pages of a site, have the same byline."""
    if with_email := _EMAIL_WITH_NAME.fullmatch(byline):
        byline = with_email[1]
    if lead := _LEAD.match(byline):
        byline = byline[lead.end() :]
    if _PLAIN_NAME.fullmatch(byline):
        parts = [byline]
    else:
        if _ADDRESS.search(byline):
            byline = ",".join(x for x in byline.split(",") if not _ADDRESS.search(x.strip()))
        parts = _split(_without_tail(_REMARK.sub("", _PHOTOGRAPHER.sub("", byline))))
    return [part for part in parts if len(part) <= _LONGEST_NAME and not _NOBODY.fullmatch(part)]


def _without_tail(byline: str) -> str:
    """Without the date, place or employer that follows the names."""
    names = _JOB.sub(r"\1", _TAIL.split(byline, maxsplit=1)[0])
    # "World Wide Fund for Nature" is one name.
    if (employer := _EMPLOYER.search(names)) and begins_with_given_name(names):
        names = names[: employer.start()]
    return names.strip(" ,;:-–/").removesuffix("" if "(" in names else ")")


def _split(names: str) -> list[str]:
    if ";" in names:
        return [name for part in names.split(";") for name in _split(part.strip())]
    parts = [part.strip() for part in _BETWEEN_NAMES.split(names)]
    if len(parts) == 1:
        return parts
    kept = parts[:1] + [part for part in parts[1:] if part and not _ROLE.search(part)]
    # "Varga, Nilo" and "Marks and Spencer" are one name each.
    is_one = len(kept) == 2 and " " not in kept[0] and kept[0][:1].isupper()
    return [names] if is_one or _BODY.match(names) else kept


def credits_another(words: str) -> bool:
    """Whether a text ends in a label such as "Photo:" or "Translated by"."""
    return bool(_OTHER_WORK.search(words, max(len(words) - 30, 0)))


def is_user_name(name: str) -> bool:
    """Whether a text that is no full name may still name a writer, unlike "Add comment"."""
    words = name.lower().split()
    return len(words) <= 2 and _LABELS.isdisjoint(words) and not _NO_USER_NAME.search(name)


@lru_cache(maxsize=256)
def is_personal_name(name: str) -> bool:
    """Whether a text has the form of a full name: two to five words, each with a capital."""
    words = [word for word in name.split() if not (word[0].islower() and _PARTICLE.fullmatch(word))]
    # "Link" and "Read" are also surnames.
    is_surname = len(words) == 2 and begins_with_given_name(name)
    return (
        2 <= len(words) <= 5
        and all(word[0].isalpha() and not word[0].islower() for word in words)
        and not name.endswith((":", "!", "?"))
        and (is_surname or _NOT_IN_NAMES.isdisjoint(name.lower().removeprefix("the ").split()))
        and ":" not in name
        and (" der " not in name or " van " in name or " von " in name)
    )
