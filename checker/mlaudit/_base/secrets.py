"""Finds the few lines of a large text that are worth searching for a secret. The logger knows what one is."""

import functools
from collections.abc import Iterator, Sequence

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from mllog._secrets import HINTS, Masker, starts_with_a_hint

__all__ = ["Masker", "lines_to_search"]

_WINDOW_BYTES = 1 << 16  # which bounds the list of matches
_HINT_BYTES = 512  # with what has to follow it


def lines_to_search(text: bytes, known: Sequence[str] = ()) -> Iterator[tuple[int, str]]:
    """With their indexes: those that may hold any secret, or that hold one which is `known`."""
    search = _search_for(tuple(known)).find_matches_as_indexes
    index = start = end = 0
    for offset in range(0, len(text), _WINDOW_BYTES):
        for piece, position, _ in search(text[offset : offset + _WINDOW_BYTES + _HINT_BYTES]):
            position += offset
            if position < end:
                continue
            is_known = piece >= len(HINTS)
            if is_known or starts_with_a_hint(text[position : position + _HINT_BYTES].decode("latin-1")):
                index += text.count(b"\n", start, position)
                start = text.rfind(b"\n", 0, position) + 1
                end = text.find(b"\n", position) + 1 or len(text)
                yield index, text[start:end].decode(errors="replace")


@functools.lru_cache(maxsize=4)
def _search_for(known: tuple[str, ...]) -> BytesAhoCorasick:
    """`re` would take longer over a round than all the checks together."""
    pieces = [piece.encode(errors="replace")[:_HINT_BYTES] for piece in (*HINTS, *known)]
    return BytesAhoCorasick(pieces, matchkind=MatchKind.LeftmostFirst)
