"""The ids by which pages and tables link to a result, a system or a finding."""

import base64
import hashlib
import json
from collections.abc import Sequence


def id_from(prefix: str, names: Sequence[str | None]) -> str:
    """From names alone, so that no other result has a say. The letter keeps it text in a spreadsheet."""
    digest = hashlib.sha256(json.dumps(names).encode()).digest()
    return prefix + base64.b32encode(digest).decode().lower()[:7]
