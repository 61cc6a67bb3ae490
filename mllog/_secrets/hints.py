"""A quick first look. Text without any of these pieces holds no secret that a name or a shape gives away."""

import re

# Words lack their first letter, which may be a capital. The checker seeks up to 64 pieces at once.
_OF_NAMES = (
    *("oken", "OKEN", "assw", "ASSW", "assphrase", "ASSPHRASE", "ecret", "ECRET", "redential", "REDENTIAL"),
    *("_key", "_KEY", "-key", ".key", "Key", "ikey", "IKEY", "auth", "Auth", "AUTH", "ookie", "OOKIE"),
    *("_pass", "_PASS", "-pass", ".pass", "Pass", "_pwd", "_PWD", "Pwd"),
)
OF_SHAPES = (
    *("hf_", "ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "sk-", "nvapi-", "wandb_v1_", "pypi-"),
    *("dckr_pat_", "AKIA", "ASIA", "AIza", "ya29.", "xox", "eyJ", "hooks.slack", "PRIVATE KEY", "Bearer "),
    *("wandb login", "://", "sig=", "ignature=", "?key=", "&key="),
)
HINTS = (*_OF_NAMES, *OF_SHAPES)
# What has to follow the pieces that training logs are full of.
_FOLLOWED_BY = {
    "oken": "(?![a-z]|_[a-z])",
    "OKEN": "(?![A-Z]|_[A-Z])",
    "_key": "(?!_[a-z])",
    "Key": "(?![A-Za-rt-z]|::)",
    "hf_": "[A-Za-z0-9]{30}",
    "://": r"\S{1,400}@",
}
_ANY_HINT = re.compile("|".join(re.escape(hint) + _FOLLOWED_BY.get(hint, "") for hint in HINTS))


def may_hold_a_secret(text: str) -> bool:
    return _ANY_HINT.search(text) is not None


def starts_with_a_hint(text: str) -> bool:
    return _ANY_HINT.match(text) is not None
