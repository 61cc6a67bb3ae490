"""Sentence pairs whose German side needs gender, case, agreement and a different word order."""

from random import Random

_PEOPLE = [
    ("man", "Mann", "m"),
    ("teacher", "Lehrer", "m"),
    ("dog", "Hund", "m"),
    ("baker", "Bäcker", "m"),
    ("woman", "Frau", "f"),
    ("cat", "Katze", "f"),
    ("aunt", "Tante", "f"),
    ("sister", "Schwester", "f"),
    ("child", "Kind", "n"),
    ("girl", "Mädchen", "n"),
    ("horse", "Pferd", "n"),
]
_THINGS = [
    ("table", "Tisch", "m"),
    ("chair", "Stuhl", "m"),
    ("key", "Schlüssel", "m"),
    ("lamp", "Lampe", "f"),
    ("bottle", "Flasche", "f"),
    ("bag", "Tasche", "f"),
    ("book", "Buch", "n"),
    ("car", "Auto", "n"),
    ("picture", "Bild", "n"),
]
_ADJECTIVES = [("small", "klein"), ("big", "groß"), ("old", "alt"), ("new", "neu"), ("beautiful", "schön")]
# English base, present and past; German infinitive, present and participle
_VERBS = [
    ("see", "sees", "saw", "sehen", "sieht", "gesehen"),
    ("buy", "buys", "bought", "kaufen", "kauft", "gekauft"),
    ("find", "finds", "found", "finden", "findet", "gefunden"),
    ("paint", "paints", "painted", "malen", "malt", "gemalt"),
    ("carry", "carries", "carried", "tragen", "trägt", "getragen"),
    ("hide", "hides", "hid", "verstecken", "versteckt", "versteckt"),
    ("need", "needs", "needed", "brauchen", "braucht", "gebraucht"),
]
_MODALS = [("can", "kann"), ("must", "muss"), ("will", "wird")]
_DAYS = [
    ("Monday", "Montag"),
    ("Tuesday", "Dienstag"),
    ("Wednesday", "Mittwoch"),
    ("Thursday", "Donnerstag"),
    ("Friday", "Freitag"),
    ("Saturday", "Samstag"),
    ("Sunday", "Sonntag"),
]
# (English article, gender) -> (German article, adjective ending), in the nominative
_ARTICLES = {
    ("the", "m"): ("der", "e"),
    ("the", "f"): ("die", "e"),
    ("the", "n"): ("das", "e"),
    ("a", "m"): ("ein", "er"),
    ("a", "f"): ("eine", "e"),
    ("a", "n"): ("ein", "es"),
}
_ACCUSATIVE_ARTICLES = {**_ARTICLES, ("the", "m"): ("den", "en"), ("a", "m"): ("einen", "en")}


def _noun_phrase(
    rng: Random, nouns: list[tuple[str, str, str]], articles: dict[tuple[str, str], tuple[str, str]]
) -> tuple[str, str]:
    english, german, gender = rng.choice(nouns)
    article = rng.choice(["the", "a"])
    german_article, ending = articles[article, gender]
    if rng.random() < 0.6:
        adjective, stem = rng.choice(_ADJECTIVES)
        english, german = f"{adjective} {english}", f"{stem}{ending} {german}"
    if article == "a" and english[0] in "aeiou":
        article = "an"
    return f"{article} {english}", f"{german_article} {german}"


def _verb(rng: Random) -> tuple[str, str, str]:
    """The English verbs, the finite German verb, and the German verb that ends the clause."""
    base, present, past, infinitive, german_present, participle = rng.choice(_VERBS)
    modal, german_modal = rng.choice(_MODALS)
    return rng.choice(
        [
            (present, german_present, ""),
            (past, "hat", participle),
            (f"{modal} {base}", german_modal, infinitive),
        ]
    )


def sentence_pair(rng: Random) -> tuple[str, str]:
    subject, german_subject = _noun_phrase(rng, _PEOPLE, _ARTICLES)
    thing, german_thing = _noun_phrase(rng, _PEOPLE + _THINGS, _ACCUSATIVE_ARTICLES)
    verb, finite, final = _verb(rng)
    day, german_day = rng.choice(_DAYS)
    clause = f"{subject} {verb} {thing}"
    english, german = rng.choice(
        [
            (clause, f"{german_subject} {finite} {german_thing} {final}"),
            (f"{clause} on {day}", f"{german_subject} {finite} am {german_day} {german_thing} {final}"),
            (f"on {day} {clause}", f"am {german_day} {finite} {german_subject} {german_thing} {final}"),
            (
                f"I know that {clause} on {day}",
                f"ich weiß , dass {german_subject} am {german_day} {german_thing} {final} {finite}",
            ),
        ]
    )
    return english, " ".join(german.split())
