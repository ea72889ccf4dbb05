"""The names in a byline."""

import re

# The words before a name, in a byline that says what it is.
BYLINE_LEAD = (
    r"(?:(?:written|posted|published|story|words|text|reported|reporting|article|ein (?:artikel"
    r"|beitrag|gastbeitrag|kommentar|interview|bericht)|geschrieben|verfasst|veröffentlicht|erstellt"
    r"|gepostet|écrit|publié|rédigé|escrito|publicado|scritto|geschreven|skrevet) )?"
    r"(?:by|von|par|por|door|di|av|af)(?:: ?| )"
    r"|(?:authors?|autor(?:in|en|innen|a|e)?|auteure?|texte?|tekst|verfasser(?:in)?|автор|作者|記者|文)"
    r" ?[:：/] ?"
)
_LEAD = re.compile(rf"^(?!(?-i:Di|Av|Af) )(?:{BYLINE_LEAD})", re.IGNORECASE)
_ADDRESS = re.compile(r"://|^www\.|^[@/#]")
_EMAIL_WITH_NAME = re.compile(r"\S+@\S+ \((.+)\)")
_REMARK = re.compile(r" ?(?:\([^()]*\)|<[^<>]*>|(?<!\S)\S*@\S+)")
_TAIL = re.compile(
    r" (?:[|•·–—-] |(?:on|am|le|el|updated|published|posted)\b(?! [a-z]))| ?[|•·]|[ ,]+\d{1,4}[./ -].*\d"
)
_BETWEEN_NAMES = re.compile(r" ?[;،、] ?|,? (?:and|und|et|y|e|en|og|och|i|и|&|/|\+) |, ?")
_ROLE = re.compile(
    r"\b(?:editor|writer|reporter|correspondent|contributor|columnist|journalist|producer|analyst"
    r"|critic|director|manager|redakteur|redakteurin|korrespondent|korrespondentin)$|^(?:ph\.?d|m\.?d)\.?$",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r", (?=(?:Jr|Sr|Inc|Ltd|LLC|II|III)\b)")
_NOBODY = re.compile(
    r"[\W\d_]*|admin(?:istrator)?|super user|webmaster|unknown|anonymous|authors?|autor(?:in)?|user"
    r"|by|von|default|none|null|undefined|your name|[0-9a-f-]{16,}",
    re.IGNORECASE,
)
_PARTICLES = frozenset(
    "van von de der den del della di da do dos das du la le al el bin ibn ten ter zu y e of the for".split()
)
_LONGEST_BYLINE = 500
_LONGEST_NAME = 80


def names_in(byline: str) -> list[str]:
    """The people or bodies that a byline names. Handles and addresses are not names."""
    byline = byline[:_LONGEST_BYLINE]
    if with_email := _EMAIL_WITH_NAME.fullmatch(byline):
        byline = with_email[1]
    byline = _LEAD.sub("", byline)
    if _ADDRESS.search(byline):
        byline = ", ".join(part for part in byline.split(",") if not _ADDRESS.search(part.strip()))
    byline = _TAIL.split(_REMARK.sub("", byline), maxsplit=1)[0].strip(" ,;:-–/")
    parts = [part.strip() for part in _BETWEEN_NAMES.split(_SUFFIX.sub(" ", byline))]
    parts = parts[:1] + [part for part in parts[1:] if part and not _ROLE.search(part)]
    # "Varga, Nilo" and "Marks and Spencer" are one name each.
    if len(parts) == 2 and " " not in parts[0] and ";" not in byline and parts[0][:1].isupper():
        parts = [byline]
    return [part for part in parts if len(part) <= _LONGEST_NAME and not _NOBODY.fullmatch(part)]


def is_personal_name(name: str) -> bool:
    """Whether a text has the form of a full name: two to five words, each with a capital."""
    words = [word for word in name.split() if word not in _PARTICLES]
    return 2 <= len(words) <= 5 and all(
        word[0].isalpha() and not word[0].islower() for word in words
    )
