"""Puts a mask in the place of each secret in a value."""

from collections.abc import Callable
from typing import Any

from .hints import may_hold_a_secret
from .names import is_doubtful_name, is_in_secret_section, is_secret_name, may_be_the_secret
from .text import looks_random, secrets_in

MASK = "***"
_MOST_REMEMBERED = 32
_SHORTEST_REMEMBERED = 12
_LONGEST_NAME = 200
_SMALLEST_PIN = 1000  # a smaller number under a secret's name is a count or a switch


class Masker:
    """Tells `on_secret` the name of each secret that it masks, and knows that secret when it comes again."""

    def __init__(self, on_secret: Callable[[str], object], *, is_code: bool = False) -> None:
        self._on_secret = on_secret
        self._is_code = is_code
        self.remembered: tuple[str, ...] = ()

    def value(self, name: str, value: Any) -> Any:
        """`value` is of JSON's types. Its `name` may be dotted, or empty."""
        if isinstance(value, dict):
            prefix = f"{name}."[-_LONGEST_NAME:] if name else ""
            return {self.text(name, key): self.value(prefix + key, item) for key, item in value.items()}
        if isinstance(value, list):
            earlier = [None, *value]
            return [self.value(_flag(flag) or name, item) for flag, item in zip(earlier, value, strict=False)]
        if _is_secret_by_name(name, value):
            self._found(name, str(value))
            return MASK
        return self.text(name, value) if isinstance(value, str) else value

    def text(self, name: str, text: str) -> str:
        """`name` is told for a secret that the text itself gives none."""
        if may_hold_a_secret(text):
            text = self._without_found(name, text)
        for secret in self.remembered:
            if secret in text:
                text = text.replace(secret, MASK)
                self._found(name, secret)
        return text

    def _without_found(self, name: str, text: str) -> str:
        pieces = []
        position = 0
        for found in secrets_in(text, is_code=self._is_code):
            if found.start >= position:
                pieces += [text[position : found.start], MASK]
                self._found(found.name or name, text[found.start : found.end])
            position = max(position, found.end)
        return "".join([*pieces, text[position:]])

    def _found(self, name: str, secret: str) -> None:
        # A word, or a name such as `llama2_70b_lora`, would be masked where it is no secret.
        is_a_name = "_" in secret and secret.islower()
        if looks_random(secret) and len(secret) >= _SHORTEST_REMEMBERED and not is_a_name:
            name = name.replace(secret, MASK)
            if secret not in self.remembered:
                self.remembered = (*self.remembered, secret)[-_MOST_REMEMBERED:]
        self._on_secret(name)


def _is_secret_by_name(name: str, value: object) -> bool:
    name = name[-_LONGEST_NAME:]
    is_in_secrets = is_in_secret_section(name)
    if not is_in_secrets and not is_secret_name(name):
        return False
    if type(value) is int:
        return value >= _SMALLEST_PIN and not is_in_secrets and not is_doubtful_name(name)
    return isinstance(value, str) and may_be_the_secret(name, value)


def _flag(item: object) -> str | None:
    """In a list of arguments, such a flag names the item after it."""
    if isinstance(item, str) and item.startswith("--") and "=" not in item and is_secret_name(item):
        return item.lstrip("-")
    return None
