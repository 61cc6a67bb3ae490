"""Values, numbers and lists as messages write them."""

import difflib
import json
import re
from collections.abc import Iterable, Sequence

_LONGEST_VALUE = 80

MOST_WORDS_JOINED = 6


def format_value(value: object) -> str:
    """A value as JSON has it, cut to a length that fits a message."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 3] + "..."


def format_number(number: float) -> str:
    """A number that we worked out, without the noise in its last digits."""
    return f"{number:.12g}"


def format_amount(amount: float) -> str:
    """A mean amount of training, which may be a fraction of an epoch or millions of samples."""
    return format_number(round(amount, 1 if amount > 1000 else 4))


def format_count(count: int, noun: str) -> str:
    """For example `1 run` or `2 runs`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def join_words(words: Iterable[str], conjunction: str = "and", most: int = MOST_WORDS_JOINED) -> str:
    """For example `a, b and c`. A longer list than `most` ends in `and 4 more`."""
    items = list(words)
    if len(items) > most:
        named = items[: most - 1]
        items = [*named, f"{len(items) - len(named)} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def letters_of(name: str) -> str:
    """What is left of a name without its case and its punctuation."""
    return "".join(filter(str.isalnum, name.lower()))


def is_same_name(one: object, other: object) -> bool:
    """Of an organisation. One may have more words, such as `Inc.`, another order, or only initials."""
    shorter, longer = sorted((letters_of(str(one)), letters_of(str(other))), key=len)
    if shorter and shorter in longer:
        return True
    words, other_words = (re.findall(r"[^\W_]+", str(name).lower()) for name in (one, other))
    if not words or not other_words:
        return False
    return (
        set(words) == set(other_words)
        or _initials(words) == other_words[0]
        or _initials(other_words) == words[0]
    )


def _initials(words: Sequence[str]) -> str | None:
    return "".join(word[0] for word in words) if len(words) > 1 else None


def respelt_name(word: str, known: Iterable[str]) -> str | None:
    """The known name that differs from the word only in case or punctuation."""
    letters = letters_of(word[:1000])
    return next((name for name in known if letters_of(name) == letters), None)


def closest_name(word: str, known: Sequence[str], cutoff: float = 0.6) -> str | None:
    if respelt := respelt_name(word, known):
        return respelt
    matches = difflib.get_close_matches(word[:100], known, n=1, cutoff=cutoff)
    return matches[0] if matches else None


def suggest(word: str, known: Sequence[str]) -> str:
    """The end of a message about an unknown name: the one that was meant, or else all of them."""
    close = closest_name(word, known)
    return f"did you mean {close}?" if close else f"use {join_words(known, 'or', most=25)}"
