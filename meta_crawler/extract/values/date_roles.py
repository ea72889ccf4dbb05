"""What a date is the date of, by the words and class names around it."""

from enum import Enum
from functools import lru_cache

from meta_crawler.extract.values.names import BYLINE_LEAD
from meta_crawler.patterns import pattern


class Role(Enum):
    PUBLISHED = "published"
    MODIFIED = "modified"
    UNLABELLED = "unlabelled"
    # The date of something that the page announces, cites or tells of.
    OTHER = "other"


_MODIFIED = (
    r"updat|modif|edited|revised|changed|aktualis|geändert|änderung|bearbeitet|mise? à jour"
    r"|actuali[zs]|atualiz|aggiorna|bijgewerkt|gewijzigd|uppdater|o[pd]+dater|päivitetty|aktualiz"
    r"|güncelle|обновл|оновл|更新|수정"
)
_PUBLISHED = (
    r"publi[sécezkq]|pubblic|pubdate|posted|posté|postado|created|submitted|written|added|issued"
    r"|inviato|enviado|soumis|ajouté|entry-date|veröffentlich|erstellt|erschienen"
    r"|erscheinungsdatum|geschrieben|verfasst|eingestellt|gepostet|gespeichert|mis en ligne|rédigé"
    r"|écrit|escrito|scritto|geplaatst|dodano|julkaistu|zveřejněno|vydáno|közzété|yayın|giriş"
    r"|diterbitkan|публик|публік|δημοσ|发布|發布|發佈|发表|公開|投稿|掲載|입력|등록"
    r"|filed|appeared|(?:post|issue) date|\baired|abgelegt|online seit|\bparu|udgivet|skrevet"
    r"|نشر|dodania|date of issue"
)
_OTHER = (
    r"event|deadline|deliver|expir|today|access|retriev|archived|birth|\bborn|\bdied|\bdue\b|until"
    r"|\bnext\b|previous|upcoming|\bstarts?\b|\bends?\b|\bopens\b|\bcloses\b|premiere|founded"
    r"|source|quelle|fuente|see also|siehe|since|valid|effective|joined|\btaken|photo|termin\b"
    r"|beginn\b|frist|abgerufen|abruf|zugriff|geboren|gestorben|gültig|\bbis\b|\bseit\b|\bab\b"
    r"|nächste|heute|foto|consult[ée]|consultad|consultat|\bnée? le|jusqu|prochain|próxim|prossim"
    r"|version \d|\bclose\b|urteil|beschluss"
    r"|hasta|geraadpleegd|dostęp|обращения|[*†©]"
)
_SAYS_MODIFIED, _SAYS_PUBLISHED = pattern(_MODIFIED), pattern(_PUBLISHED)
_SAYS_OTHER = pattern(_OTHER)
_CALLED_OTHER = pattern(
    r"(?<![a-z])event|(?:start|end|due|current|access|birth|death)[-_]?date|dtstart|dtend|deadline"
    r"|deliver|expir|today|retriev|bday|termin(?![a-z])|date[-_]?(?:start|end|now)"
)
# Labels that say no more than "date".
_DATE_WORD = (
    r"(?:date|dated|datum|stand|fecha|data|dato|дата|tarih|日期|时间|時間|日付|online|news"
    r"|(?:press|for immediate) release|presse(?:mitteilung|meldung|information)"
    r"|communiqué(?: de presse)?|meldung|artikel|beitrag)"
)
_ONLY_DATE_WORD = pattern(rf"\W*{_DATE_WORD}(?: du| of|(?: \S+){{0,4}} vom)?\W*")
# "Published", "First published" and "This entry was posted", but not "The study was published".
_OPENING = (
    r"\W*(?:(?:this|diese[rs]|ce|cet|est[ae]|quest[oa]|dit) (?:\S+ ){1,3}"
    r"|(?:last|first|originally|zuletzt|letzte|erst|zuerst|dernière|[úu]ltim[ao]|laatst|page|seite"
    r"|article|artikel|beitrag|date|datum|fecha|data|дата|of|der|de|di|was) ?){0,3}"
)
_LABEL = pattern(rf"{_OPENING}\w{{0,2}}?(?:{_PUBLISHED}|{_MODIFIED})")
_OWN_SENTENCE = pattern(r"diese[rs] (?:beitrag|eintrag|artikel|text) (?:wurde|erschien)")
_ANY_LABEL = pattern(
    rf"{_LABEL.pattern}|{_OWN_SENTENCE.pattern}|(?:date|datum|stand|fecha|data|дата) ?(?::|$)"
)
_SAYS_WROTE = pattern(r"(?:wrote on|schrieb am|a écrit le)$")
_BYLINE = pattern(rf"\W*(?:{BYLINE_LEAD})")
_LAST_PART = pattern(r"(?:[|•·»(\[]|//| [–—/-] |\d\d:\d\d)(?!.*(?:[|•·»(\[]|//| [–—/-] ))")
_FROM_DAY = pattern(r"(?<![\d:])\d\d?\.? ?(?:[–-]|to|bis|au|al|and|und) ?$")
_TO_DAY = pattern(r",? ?(?:[–-]|to|bis|au|al) ?\d\d?(?:\.\d\d?\.|\.? \w+ )\d{4}")
_HOURS = pattern(r"\d(?::\d\d| ?[ap]m)? ?(?:[–-]|to|bis) ?\d\d?(?::\d\d| ?[ap]m| uhr)")
_MOST_PLAIN_WORDS = 3
_LONGEST_LABEL = 60


def is_label(text: str) -> bool:
    """Whether a line opens as one does that gives the page's own date."""
    return bool(_ANY_LABEL.match(text[:_LONGEST_LABEL].lower()))


@lru_cache(maxsize=256)
def by_names(names: str) -> Role:
    """By lower-case class names and properties."""
    if _CALLED_OTHER.search(names):
        return Role.OTHER
    return _stated(names)


@lru_cache(maxsize=64)
def by_words(before: str, after: str = "") -> Role:
    """By the text on either side of a date, on its line."""
    if not before and not after:
        return Role.UNLABELLED
    after = after[:40].lower()
    if _FROM_DAY.search(before[-10:]) or _TO_DAY.match(after) or _HOURS.search(after[:25]):
        return Role.OTHER
    written = _LAST_PART.split(before)[-1].strip()
    part, line = written.lower(), before.lower()
    if "next review" in part or "next update" in part:
        return Role.OTHER
    if _LABEL.match(part) or _BYLINE.match(part) or _ONLY_DATE_WORD.fullmatch(part):
        return _stated(part)
    if _OWN_SENTENCE.match(line):
        return _stated(line + after)
    if _LABEL.match(line) and not _SAYS_OTHER.search(part):
        return _stated(part if _stated(part) is not Role.UNLABELLED else line)
    words = [word for word in written.rpartition(", ")[2].split() if word[0].isalpha()]
    ending = words[-1:] if len(words) > _MOST_PLAIN_WORDS else words[1:]
    is_sentence = len(words) >= _MOST_PLAIN_WORDS and all(map(str.islower, ending))
    is_sentence = is_sentence and not _SAYS_WROTE.search(part)
    is_other_label = part.endswith(":") and _stated(part) is Role.UNLABELLED
    if is_sentence or is_other_label or _SAYS_OTHER.search(part):
        return Role.OTHER
    return _stated(part)


def opens_sentence(after: str) -> bool:
    """Whether the text that follows a date goes on as prose."""
    words = after.lstrip(", ").split()
    is_long = len(words) > 2 * _MOST_PLAIN_WORDS and words[0].isalpha() and words[0].islower()
    return is_long and not (_BYLINE.match(words[0]) or words[0] in ("in", "at", "um", "à"))


def by_neighbour(text: str) -> Role:
    """By the line above, which counts only if it is nothing but a label."""
    text = text.lower()
    if len(text.split()) > _MOST_PLAIN_WORDS or any(map(str.isdigit, text)):
        return Role.UNLABELLED
    if _LABEL.match(text):
        return _stated(text)
    is_label = text[:1].isalpha() and ": " not in text
    return Role.OTHER if is_label and _SAYS_OTHER.match(text) else Role.UNLABELLED


def _stated(words: str) -> Role:
    if _SAYS_PUBLISHED.search(words):
        return Role.PUBLISHED
    return Role.MODIFIED if _SAYS_MODIFIED.search(words) else Role.UNLABELLED
