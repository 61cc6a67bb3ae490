"""Stories of who brought what where, each with a question about one of its sentences."""

from random import Random
from typing import NamedTuple

_SENTENCES = 4
_NAMES = ["anna", "ben", "carla", "david", "emma", "felix", "greta", "hugo"]
_VERBS = ["brought", "carried", "moved", "sent"]
_COLOURS = ["", "", "", "red", "green", "blue", "black", "white"]
_THINGS = ["balls", "books", "lamps", "boxes", "cups", "keys", "coats", "maps"]
_QUARTERS = ["", "", "", "north", "south", "east", "west", "central"]
_TOWNS = ["paris", "london", "berlin", "madrid", "rome", "vienna", "oslo", "lisbon"]
_FORMS = ["WHO VERB WHAT to WHERE .", "WHAT got VERB to WHERE by WHO ."]
_QUESTIONS = [
    ("WHO", "who had the {thing} ?"),
    ("WHO", "who supplied {town} ?"),
    ("WHAT", "what did {name} have ?"),
    ("WHAT", "what is in {town} ?"),
    ("WHERE", "which place did {name} supply ?"),
    ("WHERE", "where are the {thing} ?"),
]


class Example(NamedTuple):
    story: tuple[str, ...]
    question: tuple[str, ...]
    first: int
    last: int


def example(rng: Random) -> Example:
    names, things, towns = (rng.sample(words, _SENTENCES) for words in (_NAMES, _THINGS, _TOWNS))
    story: list[str] = []
    spans: dict[tuple[int, str], tuple[int, int]] = {}
    for sentence in range(_SENTENCES):
        slots = {
            "WHO": names[sentence],
            "VERB": rng.choice(_VERBS),
            "WHAT": f"{rng.choice(_COLOURS)} {things[sentence]}",
            "WHERE": f"{rng.choice(_QUARTERS)} {towns[sentence]}",
        }
        for slot in rng.choice(_FORMS).split():
            words = slots.get(slot, slot).split()
            spans[sentence, slot] = (len(story), len(story) + len(words) - 1)
            story += words
    asked = rng.randrange(_SENTENCES)
    slot, template = rng.choice(_QUESTIONS)
    question = template.format(name=names[asked], thing=things[asked], town=towns[asked])
    return Example(tuple(story), tuple(question.split()), *spans[asked, slot])
