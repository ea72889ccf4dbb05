"""Language tags in their standard form, and the language of a text."""

from functools import lru_cache

from meta_crawler.patterns import pattern

_ISO_639_1 = """
aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv
dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie
ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv
mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm
rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts
tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
"""
_TWO_LETTER_CODES = frozenset(_ISO_639_1.split())
# The detector answers in three letters, and langcodes, which knows them too, is slow to load.
_SHORT_CODES = """
afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh dan:da deu:de ell:el
eng:en epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr hun:hu hye:hy ind:id ita:it jav:jv
jpn:ja kan:kn kat:ka khm:km kor:ko lat:la lav:lv lit:lt mal:ml mar:mr mkd:mk mya:my nep:ne nld:nl
nob:nb ori:or pan:pa pes:fa pol:pl por:pt ron:ro rus:ru sin:si slk:sk slv:sl sna:sn spa:es srp:sr
swe:sv tam:ta tel:te tgl:tl tha:th tuk:tk tur:tr ukr:uk urd:ur uzb:uz vie:vi yid:yi zul:zu
"""
_SHORT_CODE_OF = dict(pair.split(":") for pair in _SHORT_CODES.split())
_PLAIN_TAG = pattern(r"([a-z]{2})(?:-(hans|hant))?(?:-([a-z]{2}|419))?")
_ANY_TAG = pattern(
    r"[a-z]{2,3}(?:-[a-z0-9]{2,8}(?:-[a-z0-9]{1,8}){0,5}|-[a-z](?:-[a-z0-9]{1,8}){1,5})?"
)
_NO_LANGUAGE = frozenset({"und", "mul", "mis", "zxx"})
_NO_LANGUAGE_TAG = pattern(rf"(?:{'|'.join(sorted(_NO_LANGUAGE))}|x(?=-))(?:-[a-z0-9]{{1,8}})*")
_SAMPLE_LENGTH = 500
_SHORTEST_SAMPLE_BYTES = 30
_LEAST_CONFIDENCE = 0.5


@lru_cache(maxsize=256)
def language_tag(written: str) -> str | None:
    """The BCP 47 form of a language tag or a locale such as pt_BR.UTF-8; None if it is neither."""
    tag = written.partition(".")[0].partition("@")[0].replace("_", "-").lower()
    plain = _PLAIN_TAG.fullmatch(_SHORT_CODE_OF.get(tag, tag))
    if plain and plain[1] in _TWO_LETTER_CODES:
        language, script, region = plain.groups("")
        return "-".join(filter(None, (language, script.title(), region.upper())))
    if not _ANY_TAG.fullmatch(tag) or tag[:3] in _NO_LANGUAGE:
        return None
    import langcodes  # Slow to load, and few pages get this far.

    return langcodes.standardize_tag(tag, macro=True) if langcodes.tag_is_valid(tag) else None


def names_no_language(written: str) -> bool:
    """Whether it is a valid tag that stands for no one language: zxx, mul, or x-klingon."""
    tag = written.lower()
    return tag != "x-default" and bool(_NO_LANGUAGE_TAG.fullmatch(tag))


def primary_language(tag: str | None) -> str:
    return (tag or "").replace("_", "-").partition("-")[0].lower()


def language_of(text: str) -> str | None:
    """The language that a text is written in, if there is enough of it to be sure."""
    from turbohtml.detect import detect_language

    sample = text[:_SAMPLE_LENGTH]
    if len(sample.encode()) < _SHORTEST_SAMPLE_BYTES:
        return None
    match = detect_language(sample)
    if match.language is None or match.confidence < _LEAST_CONFIDENCE:
        return None
    return language_tag(match.language)
