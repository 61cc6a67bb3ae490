"""Works out the variables that a shell script sets, with the files that it sources, without running any.

A variable that the script does not set is taken to be unset, so that `${NAME:-default}` gives its default.
"""

import functools
import operator
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_LONGEST_SCRIPT = 1 << 15  # in characters; the parser may take their square to get past errors
_LONGEST_VALUE = 1000
_MOST_FILES = 32
_MOST_DEPTH = 40
_GROUPS = ("program", "declaration_command", "variable_assignments", "redirected_statement")
_AS_WRITTEN = ("word", "number", "string_content")
_SETTING_BY_NAME = ("eval", "let", "read", "readarray", "printf")
_CHANGING = ("=", "+=", "-=", "*=", "/=", "++", "--", ":=")
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
_WHOLE_NUMBER = re.compile(r"0|[1-9]\d{0,17}")
_NAME = re.compile(r"[A-Za-z_]\w*")

# From the script that sources and the end of a path, to that file's path and text.
Finder: TypeAlias = Callable[[str, str], tuple[str, str] | None]


class Value(NamedTuple):
    text: str | None  # None if only running the script would tell
    file: str
    line: int


class Variables:
    def __init__(self, file: str, text: str, find: Finder) -> None:
        self.files: list[str] = []
        self.gap: Value | None = None  # the last place that cannot be read, and so may have set anything
        self._values: dict[str, Value] = {}
        self._find = find
        self._read(file, text, is_certain=True)

    def get(self, name: str) -> Value | None:
        """None if it is surely unset."""
        return self._values.get(name) or self.gap

    def first_set(self, names: tuple[str, ...]) -> tuple[str, Value] | None:
        return next(((name, self._values[name]) for name in names if name in self._values), None)

    def mention(self, pattern: str) -> bool:
        return any(re.search(pattern, f"{name}={value.text}") for name, value in self._values.items())

    def _read(self, file: str, text: str, *, is_certain: bool) -> None:
        self.files.append(file)
        tree = _parsed(text) if len(text) <= _LONGEST_SCRIPT and len(self.files) <= _MOST_FILES else None
        if tree is None or tree.has_error:
            self._lose_track(Value(None, file, 1))
        elif is_certain:
            self._run(tree, file)
        else:
            self._may_run(tree, file)

    def _lose_track(self, place: Value) -> None:
        self.gap = place
        self._values = dict.fromkeys(self._values, place)

    def _run(self, node: Node, file: str) -> None:
        command = _command_name(node)
        if node.type in _GROUPS:
            for child in node.named_children:
                if _command_name(child) in ("exit", "return"):
                    break
                self._run(child, file)
        elif node.type == "variable_assignment" and _text(node.children[1]) == "=":
            value = node.child_by_field_name("value")
            self._set(_text(node.children[0]), self._word(value, file) if value else "", node, file)
        elif node.type == "unset_command":
            for name in node.named_children:
                self._values.pop(_text(name), None)
        elif command in ("source", "."):
            self._source(node, file, is_certain=True)
        elif command == ":":
            for argument in node.children_by_field_name("argument"):
                self._word(argument, file)
        else:
            self._may_run(node, file)

    def _may_run(self, statement: Node, file: str) -> None:
        """A branch, a loop or a function. Whatever it may set is no longer known."""
        for node in _descendants(statement):
            command = _command_name(node)
            if command in ("source", "."):
                self._source(node, file, is_certain=False)
            elif command in _SETTING_BY_NAME:
                for name in _NAME.findall(_text(node)):
                    self._set(name, None, node, file)
            elif node.type == "variable_name" and _is_changed(node):
                self._set(_text(node), None, node, file)

    def _source(self, command: Node, file: str, *, is_certain: bool) -> None:
        argument = command.child_by_field_name("argument")
        found = self._find(file, self._known_end(argument, file)) if argument else None
        if found:
            self._read(*found, is_certain=is_certain)
        else:
            self._lose_track(Value(None, file, command.start_point.row + 1))

    def _set(self, name: str, text: str | None, node: Node, file: str) -> None:
        is_known = text is not None and len(text) <= _LONGEST_VALUE
        self._values[name] = Value(text if is_known else None, file, node.start_point.row + 1)

    def _known_end(self, node: Node, file: str) -> str:
        """A path mostly begins with the script's own folder, which a command gives."""
        end = ""
        for part in _parts(node):
            text = self._word(part, file)
            end = "" if text is None else end + text
        return posixpath.normpath(end).lstrip("/")

    def _word(self, node: Node, file: str) -> str | None:
        if node.type in _AS_WRITTEN:
            return _text(node)
        if node.type == "raw_string":
            return _text(node)[1:-1]
        if node.type in ("string", "concatenation"):
            return self._joined(node.named_children, file)
        if node.type in ("simple_expansion", "expansion"):
            return self._expanded(node, file)
        if node.type == "arithmetic_expansion" and node.named_child_count == 1:
            number = self._number(node.named_children[0], file)
            return None if number is None else str(number)
        return None

    def _joined(self, nodes: list[Node], file: str) -> str | None:
        texts = [self._word(node, file) for node in nodes]
        return None if None in texts else "".join(filter(None, texts))

    def _expanded(self, node: Node, file: str) -> str | None:
        name, *rest = [child for child in node.children if child.type not in ("$", "${", "}")] or [node]
        value = self.get(_text(name))
        sign = _text(rest[0]) if rest else ""
        if name.type != "variable_name" or sign not in ("", "-", ":-", "=", ":=", "?", ":?"):
            return None
        if value and (value.text != "" or not sign.startswith(":")):
            return value.text
        if not sign.endswith(("-", "=")):
            return None  # it comes from the environment
        default = self._joined(rest[1:], file)
        if sign.endswith("="):
            self._set(_text(name), default, node, file)
        return default

    def _number(self, node: Node, file: str) -> int | None:
        parts = node.named_children
        if node.type == "parenthesized_expression" and len(parts) == 1:
            return self._number(parts[0], file)
        if node.type == "binary_expression" and len(parts) == 2:
            left, right = (self._number(part, file) for part in parts)
            sign = _text(node.children[1])
            if left is None or right is None or sign not in _OPERATORS or (sign == "/" and not right):
                return None
            text: str | None = str(_OPERATORS[sign](left, right))
        elif node.type in ("variable_name", "word") and (value := self.get(_text(node))):
            text = value.text
        else:
            text = self._word(node, file)
        return int(text) if text and _WHOLE_NUMBER.fullmatch(text) else None


@functools.lru_cache(maxsize=256)
def _parsed(text: str) -> Node | None:
    """None if it is nested too deeply."""
    root = Parser(Language(tree_sitter_bash.language())).parse(text.encode(errors="replace")).root_node
    level = [root]
    for _ in range(_MOST_DEPTH):
        level = [child for node in level for child in node.named_children]
    return None if level else root


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _command_name(node: Node) -> str | None:
    name = node.child_by_field_name("name") if node.type == "command" else None
    return _text(name) if name else None


def _descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in node.named_children:
        yield from _descendants(child)


def _parts(word: Node) -> Iterator[Node]:
    if word.type in ("string", "concatenation"):
        for child in word.named_children:
            yield from _parts(child)
    else:
        yield word


def _is_changed(name: Node) -> bool:
    assert name.parent
    is_assigned = name.next_sibling is not None and name.next_sibling.type in _CHANGING
    return is_assigned or name.parent.type in ("unset_command", "for_statement", "unary_expression")
