"""Knows a secret by its name or its shape, and masks it. The checker reads logs and code with this too."""

from .hints import HINTS, may_hold_a_secret, starts_with_a_hint
from .masker import MASK, Masker
from .names import is_secret_name

__all__ = ["HINTS", "MASK", "Masker", "is_secret_name", "may_hold_a_secret", "starts_with_a_hint"]
