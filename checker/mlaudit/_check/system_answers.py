"""Checks that a system description says something where it has to, and that it is the submitter's own."""

from mlaudit._base.json_files import JsonObject
from mlaudit._base.words import format_value, is_same_name, join_words, letters_of
from mlaudit._model.described import PREVIEW, availability_of
from mlaudit._model.faults import Circumstance, Faults
from mlaudit._model.report import System
from mlaudit._rules.spec import SystemSpec

UNFILLED = "FILL IN"  # what `mlaudit init` leaves in a field that it cannot detect

_NO_ANSWER = ("", "0", "na", "none", "null", "tbd", "todo", "unknown")


def check_answers(description: JsonObject, system: System, rules: SystemSpec, faults: Faults) -> None:
    _check_meaningful(description, system, rules, faults)
    submitter = description.fields.get("submitter")
    is_named = isinstance(submitter, str) and submitter.strip() not in ("", UNFILLED)
    if system.organisation and is_named and not is_same_name(submitter, system.organisation):
        message = f"submitter is {format_value(submitter)}, but the package is that of {system.organisation}"
        faults.add("system-submitter", message, key="submitter", line=description.line_of("submitter"))


def _check_meaningful(description: JsonObject, system: System, rules: SystemSpec, faults: Faults) -> None:
    stated = {
        field: value
        for field, value in description.fields.items()
        if system.accelerators != 0 or not field.startswith("accelerator_")
    }
    essential = rules.essential
    if availability_of(system) != PREVIEW:
        essential += rules.essential_unless_preview
    for wanted in essential:
        fields = [field for field in wanted.split(" or ") if field in stated]
        if fields and all(letters_of(str(stated[field])) in _NO_ANSWER for field in fields):
            found = join_words(f"{field} is {format_value(stated[field])}" for field in fields)
            message = f"{found}, but the rules want a meaningful response"
            if len(fields) > 1:
                message += " in one of them"
            faults.add("system-blank", message, key=fields[0], line=description.line_of(fields[0]))
    # "N/A" answers these, as in the rules' own examples.
    if blank := [
        field for field in rules.expected if field in stated and not str(stated[field] or "").strip()
    ]:
        message = f"the rules want a meaningful response in {join_words(blank, most=10)}"
        line = description.line_of(blank[0])
        faults.add("system-blank", message, key=blank[0], line=line, circumstance=Circumstance.SELDOM_FILLED)
