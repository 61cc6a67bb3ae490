"""Finds the files, and the few lines of a long text, that may hold a secret. The logger knows what one is."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from mllog._secrets import HINTS, Masker, starts_with_a_hint

from .files import without_gzip

__all__ = ["Masker", "is_file_for_secrets", "is_output", "lines_to_search"]

_SECRET_FILES = (
    *(".env", ".env.*", ".netrc", "_netrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials"),
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "*.ppk", "*.p12", "*.pfx", "kaggle.json"),
    *(".aws/credentials", ".docker/config.json", ".kube/config", "huggingface/token", ".huggingface/token"),
)
_EXAMPLE_SUFFIXES = (".example", ".sample", ".template")
_OUTPUT_SUFFIXES = (".log", ".out", ".err")
_WINDOW_BYTES = 1 << 16  # which bounds the list of matches
_HINT_BYTES = 512  # with what has to follow it
# A search sifts by as many bytes as its shortest piece has, so these two take half the time of one for all.
_HINTS_BY_LENGTH = (
    tuple(hint for hint in HINTS if len(hint) < 4),
    tuple(hint for hint in HINTS if len(hint) >= 4),
)


def is_file_for_secrets(path: PurePosixPath) -> bool:
    return any(map(path.match, _SECRET_FILES)) and path.suffix not in _EXAMPLE_SUFFIXES


def is_output(path: PurePosixPath) -> bool:
    """Of a program. In its code, a secret's name may stand before an expression."""
    return without_gzip(path.name).endswith(_OUTPUT_SUFFIXES)


def lines_to_search(text: bytes, known: Sequence[str] = ()) -> Iterator[tuple[int, str]]:
    """With their indexes: those that may hold any secret, or that hold one which is `known`."""
    index = start = end = 0
    for offset in range(0, len(text), _WINDOW_BYTES):
        window = memoryview(text)[offset : offset + _WINDOW_BYTES + _HINT_BYTES]
        hinted = [
            at for pieces in _HINTS_BY_LENGTH for at in _places_of(pieces, window) if _is_hint(window, at)
        ]
        for place in sorted([*hinted, *_places_of(tuple(known), window)]):
            position = offset + place
            if position >= end:
                index += text.count(b"\n", start, position)
                start = text.rfind(b"\n", 0, position) + 1
                end = text.find(b"\n", position) + 1 or len(text)
                yield index, text[start:end].decode(errors="replace")


def _is_hint(window: memoryview, place: int) -> bool:
    return starts_with_a_hint(str(window[place : place + _HINT_BYTES], "latin-1"))


def _places_of(pieces: tuple[str, ...], window: memoryview) -> list[int]:
    if not pieces:
        return []
    return [place for _, place, _ in _search_for(pieces).find_matches_as_indexes(window)]


@functools.lru_cache(maxsize=8)
def _search_for(pieces: tuple[str, ...]) -> BytesAhoCorasick:
    """`re` would take longer over a round than all the checks together."""
    encoded = [piece.encode(errors="replace")[:_HINT_BYTES] for piece in pieces]
    return BytesAhoCorasick(encoded, matchkind=MatchKind.LeftmostFirst)
