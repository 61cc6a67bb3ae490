"""Pieces of text with their styles, and the escaping that every medium gives users' text."""

import re
from typing import TypeAlias

Span: TypeAlias = str | tuple[str, str]  # text, or text and its rich style, such as "bold red"

_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def escape_controls(text: str) -> str:
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda found: ascii(found[0])[1:-1], text)


def text_and_style(span: Span) -> tuple[str, str]:
    return (span, "") if isinstance(span, str) else span


def plain_text(*spans: Span) -> str:
    return "".join(text_and_style(span)[0] for span in spans)
