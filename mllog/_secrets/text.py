"""Finds the secrets in free text: by their shape, or by the name that they are given to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .hints import OF_SHAPES
from .names import is_doubtful_name, is_secret_name, is_stand_in, may_be_the_secret


class Found(NamedTuple):
    start: int
    end: int
    name: str | None  # None where only the shape gives it away


# As the services' own documents describe them. Each has a piece among the hints.
_SHAPES = r"""
    (?<![A-Za-z0-9])
    (?:
        (?P<token>
            hf_[A-Za-z0-9]{30,}                                    # Hugging Face
          | gh[pous]_[A-Za-z0-9]{30,} | github_pat_\w{30,}
          | (?:glpat-|nvapi-|wandb_v1_|dckr_pat_|ya29\.)[\w-]{20,}  # GitLab, NVIDIA, W&B, Docker, Google
          | pypi-AgE[\w-]{40,}
          | sk-[\w-]{0,40}?[A-Za-z0-9]{20}[\w-]*                   # OpenAI, Anthropic
          | (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])               # AWS
          | AIza[\w-]{35}(?![\w-])                                 # Google
          | xox[abprs]-[A-Za-z0-9-]{20,}                           # Slack
          | eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]*           # a JSON Web Token
          | -----BEGIN\ [A-Z ]{0,20}PRIVATE\ KEY[A-Z ]*-----(?=\s|\\n|\Z)(?s:.*?)(?:-----END[A-Z ]+-----|\Z)
        )
      | hooks\.slack\.com/services/(?P<webhook>[\w/]{20,})
      | Bearer\ (?P<bearer>[\w.~+/=-]{16,})
      | wandb\ login\ (?:--relogin\ )?(?P<login>[0-9a-f]{40})
    )
    | ://[^\s/:@"'\[]{0,200}:(?!(?:\d+|port)[/,?])
      (?P<password>[!#-&(-~\xa1-\ufffc]{1,200})@(?!sha256:)(?=[\w\[])
    | ://(?P<user>[A-Za-z0-9]{20,200})@                            # a token in the user's place
    | [?&](?:sig|(?:X-Amz-|X-Goog-)?[Ss]ignature|key)=(?P<signature>[\w%+/=.-]{16,})
"""
_NAMED = r"""
    (?<![\w.-]) (?P<name>[\w.-]{3,100})
    (?P<sign>
        ",\ ?"value":\ ?                      # an event that was cut short
      | (?:\\?["'])? \]? \ {0,3} (?:=|:(?!:)) \ {0,3}
      | \ \.{3,}\ | ["'],\ ? | \ +            # Megatron's table of arguments; the value of a flag
    )
"""
_SCHEME = r"(?:(?:Bearer|Basic|Token)\ )?"
_VALUE = rf"""
      \\?" {_SCHEME} (?P<in_double_quotes> [^"\\]+ )
    | '    {_SCHEME} (?P<in_single_quotes> [^']+ )
    |      {_SCHEME} (?P<bare> \$?[{{(]\S* | (?![\[=]) [^\s"'`&,;)}}\]\\]+ )
"""
_FLAGS = re.VERBOSE | re.ASCII
_LONGEST_VALUE = 4096
# What examples and tests put in a secret's place.
_EXAMPLE = ("xxxx", "example", "dummy", "fake", "your", "placeholder", "changeme", "12345678", "...")
_SHORTEST_RANDOM = 8


def secrets_in(text: str, *, is_code: bool) -> list[Found]:
    """In their order. Code mostly gives such names a variable or an example, so more has to speak for it."""
    found = [*_named(text, is_code=is_code), *_shaped(text)]
    if is_code:
        found = [each for each in found if not _is_example(text[each.start : each.end])]
    return sorted(found, key=lambda each: each.start)


def looks_random(value: str) -> bool:
    """Unlike a word, a number or a sentence."""
    has_both = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return len(value) >= _SHORTEST_RANDOM and has_both and " " not in value


def _shaped(text: str) -> Iterator[Found]:
    if not any(map(text.__contains__, OF_SHAPES)):
        return
    for match in re.finditer(_SHAPES, text, _FLAGS):
        group = match.lastgroup or 0
        if not is_stand_in(match[group]):
            yield Found(*match.span(group), name=None)


def _named(text: str, *, is_code: bool) -> Iterator[Found]:
    end = 0  # of the last value
    for named in re.finditer(_NAMED, text, _FLAGS):
        name, sign = named["name"], named["sign"]
        is_assignment = "=" in sign or ":" in sign or "..." in sign or name.startswith("--")
        if named.start() < end or not is_assignment or not is_secret_name(name):
            continue
        match = re.compile(_VALUE, _FLAGS).match(text, named.end(), named.end() + _LONGEST_VALUE)
        if match is None:
            continue
        group = match.lastgroup or 0
        value = match[group]
        is_quoted = group != "bare"
        if value.startswith("--"):  # the next flag
            continue
        if not is_quoted:
            end = match.end()
        if not may_be_the_secret(name, value):
            continue
        is_secret = _is_literal(name, value, is_quoted) if is_code else _is_setting(sign, value, is_quoted)
        if is_secret:
            yield Found(*match.span(group), name=name.lstrip("-"))


def _is_setting(sign: str, value: str, is_quoted: bool) -> bool:
    """Unlike the rest of a sentence, as in `invalid token: expected a number`."""
    return is_quoted or ":" not in sign or looks_random(value)


def _is_literal(name: str, value: str, is_quoted: bool) -> bool:
    is_expression = re.search(r"[$({\[]", value) or re.fullmatch(r"[a-z_][a-z\d]*([._][\w.]*)+", value)
    if is_expression:
        return False
    is_password = "passw" in name.lower() and "passw" not in value.lower()
    if is_password and (is_quoted or name.isupper()):
        return len(value) >= _SHORTEST_RANDOM and " " not in value
    return looks_random(value) and (len(value) >= 2 * _SHORTEST_RANDOM or not is_doubtful_name(name))


def _is_example(value: str) -> bool:
    start = value[:200].lower()
    return start in ("pass", "password", "pwd", "token") or any(word in start for word in _EXAMPLE)
