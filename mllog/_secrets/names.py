"""Which names stand for a secret, and which values under such a name are none."""

import re
from functools import lru_cache

from .hints import may_hold_a_secret

# A name counts by its last words, so that `password_file` and `max_tokens` do not.
_ENDINGS = (
    *("password", "passwords", "passwd", "passphrase", "secret", "secrets", "credential", "credentials"),
    *("apikey", "apikeys", "authorization", "cookie"),
)
_AFTER_AN_OWNER = {"key", "keys", "pass", "pwd"}  # unlike in `metric_key` and `forward_pass`
_OWNERS = {
    *("access", "account", "admin", "api", "auth", "client", "db", "encryption", "license", "private"),
    *("proxy", "secret", "signing", "smtp", "ssh", "storage", "subscription", "user"),
    *("anthropic", "aws", "azure", "comet", "hf", "kaggle", "mysql", "neptune", "ngc", "openai", "redis"),
    "wandb",
}
# Before `token`, these speak of a vocabulary or of a rate. Any other word may be the name of a service.
_KINDS_OF_TOKEN = {
    *("audio", "begin", "blank", "boi", "bos", "class", "cls", "continuation", "delimiter", "end", "eod"),
    *("eoi", "eol", "eos", "eot", "first", "image", "lang", "last", "mask", "max", "middle", "next", "pad"),
    *("padding", "per", "placeholder", "prefix", "sentinel", "sep", "separator", "sos", "special", "start"),
    *("stop", "suffix", "unk", "unknown", "video", "vision"),
}
_WORDS_FOR_NOTHING = {"", "auto", "false", "none", "null", "true", "n/a", "no", "yes", "redacted"}
_SHORTEST_TOKEN = 4


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    words = _words_of(name)
    if not words:
        return False
    *earlier, last = words
    before = earlier[-1] if earlier else ""
    if last in _AFTER_AN_OWNER:
        return before in _OWNERS
    if last.endswith("token"):
        kind = last.removesuffix("token") or before
        return kind not in _KINDS_OF_TOKEN
    return last == "auth" or last.endswith(_ENDINGS)


@lru_cache(maxsize=4096)
def is_in_secret_section(dotted_name: str) -> bool:
    """As `credentials.login` is."""
    *sections, _ = dotted_name.split(".")
    return any(is_secret_name(section) and not is_doubtful_name(section) for section in sections)


def is_doubtful_name(name: str) -> bool:
    """A secret's name that other things have too: a word of a text, or a method of logging in."""
    return "".join(_words_of(name)).endswith(("token", "auth"))


def _words_of(name: str) -> list[str]:
    """Without a number at the end, as of `HF_TOKEN_2`."""
    if not may_hold_a_secret(name):
        return []
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def may_be_the_secret(name: str, value: str) -> bool:
    """Under a secret's name. It may stand for one that is elsewhere, or be masked already."""
    if value.strip().lower() in _WORDS_FOR_NOTHING or is_stand_in(value):
        return False
    is_path = value.startswith(("/", "./", "../", "~/")) and ("." in value or value.islower())
    if is_path:
        return False
    if is_doubtful_name(name):
        is_figure = re.fullmatch(r"-?\d[\d.]{0,14}[a-z%]{0,2}", value) is not None
        return len(value) >= _SHORTEST_TOKEN and not is_figure
    return True


def is_stand_in(value: str) -> bool:
    """Such as `***`, `$TOKEN`, `<your token>`, `{password}` or `%s`."""
    pattern = r"[*?.]+|<.*>.*|\[.*\]|\{.*\}|%\(?\w*\)?s|\$[{(].*|\$[A-Z_\d]+|\$[a-z_]+"
    return re.fullmatch(pattern, value, re.DOTALL) is not None
