"""Parts of queries that several topics use. The tables are in records/site_file/selection.py."""

from meta_crawler.auditing.rules.standing import STANDING

# Made once for all the rules: the pages that were read, with what is known of their URLs.
# `indexable` is how they are judged (see standing.py). An alias is such as /index.html.
READ_PAGES = f"""{STANDING};
    CREATE TABLE read_pages AS
    SELECT id, pages.url, pages.key, pages.status, found_by, title, description, h1, words,
        content_hash, if(found_by = 'sitemap', referrer, NULL) AS referrer,
        canonical_id, inlinks, depth, in_sitemap, family, language, followed_inlinks, score,
        own_words, copied_words, own_hash, content_kind, alike_group, likeness,
        site, hidden_by, is_alias, is_later_page, list_key,
        standing.indexable AND NOT is_alias AS indexable
    FROM pages JOIN urls USING (id) JOIN standing USING (id)
"""

# The ids of the pages that are hidden together with their site, which is a fault of its own.
HIDDEN_WITH_SITE = "(SELECT id FROM read_pages WHERE hidden_by IS NOT NULL)"

# In a key: well-known places that are meant for one visitor at a time, and search results.
PRIVATE_PATH = (
    r"(?i)/([a-z]+[-_])?(admin(istrator|istration)?|back[-_]?(end|office)|dashboard|cms|typo3"
    r"|umbraco|ghost|log[-_]?(in|out|on)|sign[-_]?(in|out|up)|register|password([-_]\w+)?|accounts?"
    r"|customer|user|cart|basket|checkout|wishlist|compare|orders?|search|cgi-bin|cdn-cgi"
    r"|anmelden|konto|warenkorb|kasse|suche|connexion|compte|panier|cuenta|carrito)([/.?]|$)"
)

# Where `last` is the URL on which some redirects end: it is a login, or not meant for search. The
# way there is no concern of a search engine, and often depends on who is asking.
ENDS_IN_PRIVATE = rf"""coalesce(
    (last.noindex OR last.disallowed) AND last.id NOT IN {HIDDEN_WITH_SITE}
    OR regexp_matches(last.key, '(?i)/.*(log|sign)[-_]?in(\.\w+|/)?([?&]|$)')
    OR regexp_matches(last.key, '(?i)[?&](next|return\w*|redirect\w*|continue|destination)='),
    false
)"""

# Where `target` redirects to `last` for the time being, and rightly so: a random or latest page
# is another one each time, and a feed or a download is served from wherever it is.
RIGHTLY_TEMPORARY = f"""(coalesce(target.status, 0) IN (302, 303, 307) AND (
    {ENDS_IN_PRIVATE} OR last.kind IS NOT DISTINCT FROM 'file'
    OR regexp_matches(target.key, '(?i)[/:?=](random[a-z-]*|latest|today)(/|=1)?$')
))"""

# Where a page's URL came from, in a query on `pages`.
LED_FROM = "if(found_by = 'sitemap', 'listed in ', 'linked from ') || referrer"

# Why a URL is broken, where `last` is the one on which its redirects end, if they do.
ENDLESS = "'redirects without end'"
LAST_ERROR = f"if(last.id IS NULL, {ENDLESS}, last.error)"

# In a query with a `status`: others may well get an answer that the crawler did not.
TURNED_AWAY = "coalesce(status IN (401, 403, 407, 429), false)"


def counted(number: str, noun: str) -> str:
    return f"format('{{:,}} {noun}{{}}', {number}, if({number} = 1, '', 's'))"
