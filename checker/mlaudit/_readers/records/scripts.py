"""Tells the source code that a log quotes from its output, which has the same words."""

import hashlib
from collections.abc import Iterable, Iterator

from mlaudit._rules.spec import ScriptSpec

from .searching import Search, Text

_LONGEST_SCRIPT = 4 << 20  # in characters
_DIGEST_LENGTH = 12


def with_scripts_marked(search: Search, script: ScriptSpec) -> Iterator[Text]:
    """What begins like a script and never ends is output."""
    held: list[Text] = []
    size = 0
    for rest in search.texts():
        while rest.content:
            bound = search.first(script.ends if held else script.begins, rest)
            if bound is None and not held:
                yield rest
                break
            if bound is None:
                held.append(rest)
                size += len(rest.content)
                break
            # Both of the lines that bound a script are part of it.
            before, rest = rest.split_at(rest.content.rfind("\n", 0, bound.match.start()) + 1)
            line, rest = rest.split_at(rest.content.find("\n") + 1 or len(rest.content))
            if held:
                yield from (text._replace(is_script=True) for text in (*held, before, line))
                held, size = [], 0
            else:
                yield before
                held = [line]
        if size > _LONGEST_SCRIPT:
            yield from held
            held, size = [], 0
    yield from held


def digest_of(texts: Iterable[Text], script: ScriptSpec, search: Search) -> str:
    """Blank lines, and spaces at the end of a line, make no difference."""
    digest = hashlib.sha256()
    for text in texts:
        content = search.without(script.ignoring, text) if script.ignoring else text.content
        lines = filter(None, map(str.rstrip, content.split("\n")))
        digest.update("".join(f"{line}\n" for line in lines).encode(errors="replace"))
    return f"sha256:{digest.hexdigest()[:_DIGEST_LENGTH]}"
