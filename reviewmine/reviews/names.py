"""What exports call their columns.

Names are compared in lower case, without accents, spaces or punctuation, so `reviews.rating`,
`Review Rating` and `reviewRating` are one name. Each role lists its patterns, best first.
"""

import re
import unicodedata
from functools import lru_cache

# Levels of an API's answer that say nothing, as in `attributes.body` and `im:rating.label`.
_WRAPPER = r"(?:data|attributes|node|fields|source|service|im|commentsusercomment|reviews?|my)"
_LEAF = r"(?:label|value|number(?:int|long|double))"
_REVIEW = r"(?:customer|user|product|verified|full|original|written|buyer|guest)?reviews?"
_THING = (
    r"(?:product|item|business|app|package|place|hotel|listing|restaurant|book|movie|film|game|"
    r"clothing|course|drug|offering|property|produkt|artikel|produit|producto|prodotto|商品)"
)
_PERSON = r"(?:user|reviewer|customer|author|profile|consumer|member|buyer|guest|respondent)"
_BODY = r"(?:text|body|contents?|comments?|message)"

_NAMES = {
    "text": [
        rf"{_REVIEW}(?:full)?(?:{_BODY}|description|desc|details?|txt)(?:text)?",
        rf"{_REVIEW}|(?:full|original|text)?(?:text|body|contents?)(?:text|original)?",
        # Beside one of the names above, a comment is more often the shop's than the customer's.
        rf"(?:{_PERSON}s?)?(?:comments?|feedback|message){_BODY}?|verbatims?|testimonial|"
        rf"(?:{_PERSON}|survey|openended|(?:free|open)?text)responses?|opinion(?:e|es)?|"
        r"kommentare?|rezension(?:stext)?|bewertung(?:stext)?|inhalt|commentaires?|avis|texte|"
        r"contenu|comentarios?|resenas?|texto|contenido|recension[ei]|testo|comment[oi]|"
        r"レビュー(?:本文|内容)?|本文|コメント|口コミ|评论(?:内容)?|отзыв",
    ],
    "title": [
        rf"(?:{_REVIEW}|comment)(?:title|headline|heading|header|head|summary|subject)",
        r"headline|heading|summary|subject|uberschrift|betreff|レビュータイトル|"
        r"(?:bewertungs|rezensions)titel|titredelavis|titulodelaresena|titolodellarecensione",
        r"title|titel|titre|titulo|titolo|タイトル|标题",
    ],
    "stars": [
        rf"{_REVIEW}(?:star)?(?:ratings?|stars?|score|rate)|starratings?|ratingstars?|stars?|"
        rf"{_PERSON}(?:rating|score|stars)|(?:num|numberof|noof)stars",
        r"ratings?(?:value|overall|score|number|rating)?|overall(?:rating|score)?",
        r"score|rate|rated|grade|bubbles?|sterne|(?:sterne)?bewertung|note(?:sur5)?|notation|etoiles|"
        r"estrellas|puntuacion|valoracion|calificacion|nota|voto|stelle|valutazione|punteggio|"
        r"評価|星|评分|оценка|рейтинг",
    ],
    "date": [
        rf"{_REVIEW}(?:submit|creation|created|posted|published)?"
        r"(?:date|time|timestamp|dateandtime|datetime|at)(?:utc)?|"
        r"reviewed(?:at|on|date)|dateofreview|datereviewed",
        r"date|datetime|datum|fecha|data|日付|投稿日時?|日期|дата|"
        r"(?:dates?|time|timestamp)?(?:created?|creation|publish(?:ed)?|publication|post(?:ed)?|"
        r"submit(?:ted)?|submission|written)(?:at|on)?(?:date|time|datetime)?(?:utc)?",
        r"(?:unix)?(?:review)?time(?:stamp)?|at|when|(?:comment|recorded|end|completion)(?:date|time)",
        r"(?:last)?(?:updated?|modified)(?:at|date|time|seconds)?",
    ],
    "id": [
        r"(?:review|recommendation|comment|feedback|response)(?:id|uuid|key)|idreview",
        r"id|uuid|guid|uniq(?:ue)?id|idoid",
    ],
    "product": [
        rf"parentasin|{_THING}id",
        rf"asins?|{_THING}(?:asin|sku|handle|code|number|nummer)|sku|packagename|isbn|gmapid",
        rf"{_THING}(?:name|title|名)?|{_THING}info(?:name|title)|nomduproduit|model|"
        r"(?:company|location|store|airline)name|company|airline|handle",
    ],
    "variant": [
        r"(?:product)?(?:variation|variante?)s?(?:name|title)?|formatstrip|configuration",
        r"style(?:size|colou?r|format|flavou?r|style|name|scent|design|pattern)*",
        r"(?:app|reviewcreated)?version(?:name)?",
    ],
    "verified": [
        r"(?:is)?verified(?:purchased?|buyer|order|review)?|didpurchase|purchaseverified|"
        r"verifizierterkauf|achatverifie|compraverificada|acquistoverificato",
    ],
    "helpful": [
        r"(?:num|total|found)?helpful(?:ness)?(?:votes?|yes|numerator)?(?:count)?|"
        r"useful(?:count|votes)?|(?:total)?positivefeedbackcount|thumbsup(?:count)?|votesup|"
        r"upvotes?|utile|hilfreich",
        r"(?:num)?likes?(?:count)?|votes?(?:sum)?",
    ],
    "user": [
        rf"{_PERSON}(?:id|steamid)",
        rf"{_PERSON}(?:(?:user|nick|display|full)?name)?|nickname|displayname|yourname|autor|auteur",
    ],
    # Sites that ask for praise and complaints apart. Such columns are joined into the text.
    "part": [
        rf"(?:pros?|positives?|liked?|likes|advantages|vorteile)(?:{_REVIEW}|{_BODY})?|"
        r"whatdo(?:did)?youlike(?:best|most).*|textliked",
        rf"(?:cons?|negatives?|disliked?|dislikes|disadvantages|nachteile)(?:{_REVIEW}|{_BODY})?|"
        r"whatdoyou(?:dislike|likeleast).*|textdisliked",
    ],
}
ROLES = tuple(_NAMES)
BARE_TITLE = len(_NAMES["title"]) - 1
"""The rank of `title` itself, which may as well be the product's."""

_PATTERNS = {
    role: [re.compile(rf"{_WRAPPER}{{0,3}}(?:{name}){_LEAF}?") for name in names]
    for role, names in _NAMES.items()
}

# A name that is not listed may still hint at a role, or rule it out whatever its column holds.
_HINTS = {
    "text": r"(?:review|comment|feedback|text|opinion)s?$",
    "stars": r"rating|stars?$|(?:review|nps|csat)score|yourate|rate(?:your|our|the|this|us)|"
    r"howlikely|howsatisfied|satisfaction|^nps$|^csat$|^review$",
    "date": r"date|time|datum|fecha",
}
_REPLY = (
    r"repl(?:y|ies|ied)|respon(?!dent)|answer(?:ed|from)|owner|seller|merchant|developer|vendor|"
    r"management|antwort|reponse|respuesta|risposta|返信"
)
_NOT = {
    "text": rf"{_REPLY}|^{_THING}(?!review|feedback|comment)|descrip|beschreibung|synopsis|about"
    r"(?:this|me|$)|^(?:bio|plot|overview|specs?|details|keys|brand|publisher)$|features$|name$|"
    rf"^{_PERSON}s?$|title|headline|address|location|categor|url|email$|tags$",
    "stars": rf"{_REPLY}|av(?:era)?ge?|mean|total|count|num|weighted|predict|sentiment|helpful",
    "date": rf"{_REPLY}|scrap|crawl|fetch|export|seen|birth|join|since$|release|launch|play|"
    rf"^{_THING}|^{_PERSON}",
}


@lru_cache(maxsize=4096)
def squash(name: str) -> str:
    """Reduce a name to its letters and digits, leaving out a remark in brackets at its end."""
    bare = re.sub(r"(?<=\S)\s*\([^()]*\)$", "", name[:200].strip())
    return re.sub(r"[\W_]", "", folded(bare))


def folded(text: str) -> str:
    """Return a text in lower case, without accents or full-width forms."""
    if not text.isascii():
        bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", bare)
    return text.casefold()


def rank(role: str, name: str) -> int | None:
    """Return how well a name suits a role, from 0 for the best, or None if it is not listed."""
    key = squash(name)
    return next((n for n, pattern in enumerate(_PATTERNS[role]) if pattern.fullmatch(key)), None)


def is_named(role: str, name: str) -> bool:
    return len(name) < 200 and rank(role, name) is not None


def hints_at(role: str, name: str) -> bool:
    return bool(re.search(_HINTS[role], squash(name)))


def rules_out(role: str, name: str) -> bool:
    """Tell whether a name is that of a seller's reply, a product's average rating or the like."""
    return bool(re.search(_NOT[role], squash(name)))
