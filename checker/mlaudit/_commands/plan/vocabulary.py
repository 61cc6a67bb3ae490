"""What frameworks call the rules' keys, and what their values mean. The facts are in config-names.yaml."""

import functools
from collections.abc import Collection, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from mlaudit._base.numbers import int_if_whole, is_number, round_significant
from mlaudit._rules.bundled import DATA
from mlaudit._rules.formula import Formula, Settings

OPTIMISER = "opt_name"
_DIGITS = 12  # beyond which a product has only noise


class _DecouplingAdam(Struct, frozen=True):
    words: list[str]
    plain_under: list[str]
    switches: list[str]


class Vocabulary(Struct, frozen=True):
    names: dict[str, list[str]]  # by the log's key
    formulas: dict[str, dict[str, str]]
    overriding: list[str]
    zero_if_unused: list[str]
    only_by_name: list[str]
    only_beside: dict[str, list[str]]
    other_sections: list[str]
    adapter_sections: list[str]
    placeholders: list[str | int]
    words: dict[str, dict[str, list[str]]]
    decoupling_adam: _DecouplingAdam

    def formula_for(self, key: str, entry_name: str) -> Formula | None:
        """That of the longest name that fits."""
        formulas = self.formulas.get(key, {})
        fitting = [name for name in formulas if ends_in(entry_name, name)]
        return Formula(formulas[max(fitting, key=len)], {}) if fitting else None

    def in_the_logs_words(self, key: str, text: str) -> str:
        if key not in self.words:
            return text
        name = text.rpartition(".")[2].lower()  # Hydra names the class, with its module
        meanings = (word for word, others in self.words[key].items() if name.replace("_", "") in others)
        return next(meanings, name)

    def optimiser_named(self, word: str, name: str, flat: Mapping[str, Any], allowed: Collection[Any]) -> str:
        """`word` stands under `name`. Where the rules allow that optimiser, it is spelt as they do."""
        adam = self.decoupling_adam
        meanings = [word]
        if word.replace("_", "") in adam.words or (word == "adam" and name in adam.plain_under):
            switches = [value for entry, value in flat.items() if entry.rpartition(".")[2] in adam.switches]
            meanings = ["adam"] if False in switches else ["adamw", "adam"]
        spelt = {str(each).lower(): each for each in allowed}
        return str(next((spelt[each] for each in meanings if each in spelt), meanings[0]))


@functools.cache
def vocabulary() -> Vocabulary:
    return msgspec.yaml.decode((DATA / "config-names.yaml").read_bytes(), type=Vocabulary)


def ends_in(dotted_name: str, name: str) -> bool:
    return f".{dotted_name}".endswith(f".{name}")


def worked_out(formula: Formula, value: Any, known: Settings) -> Any:
    """None while an input is unknown. What is no number stays, for the rules to refuse."""
    if not is_number(value):
        return value
    result = formula({**known, "value": value})
    return None if result is None else int_if_whole(round_significant(result, _DIGITS))
