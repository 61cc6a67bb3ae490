"""The factor by which a result's time becomes its score."""

import math
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_number, format_value
from mlaudit._model.faults import Circumstance, Faults
from mlaudit._model.report import Convergence
from mlaudit._packages.layout import ResultFolder
from mlaudit._packages.names import SCALING_FILE
from mlaudit._packages.scope import Scope

_ROUNDING = 1e-9
_DECIMALS = (3, 4, 5)  # to which a factor may have been rounded


class Scaling(NamedTuple):
    factor: float = 1.0
    is_stored: bool = False


def scaling_of(place: ResultFolder, convergence: Convergence | None, scope: Scope, faults: Faults) -> Scaling:
    """A stored one lies in the submitter's folder, so it can only raise one that the rules compute."""
    least = convergence.factor if convergence and scope.ruleset.scaling == "computed" else 1.0
    if SCALING_FILE not in place.listing.files:
        return Scaling(least)
    file = place.folder / SCALING_FILE
    about_file = faults.about(replace(faults.subject, path=scope.relative(file)))
    stored = _read_factor(file, about_file)
    if stored is None:
        return Scaling(least)
    applies = stored >= least * (1 - _ROUNDING)
    if convergence and not _is_rounded_from(convergence.factor, stored):
        _report_difference(stored, convergence.factor, about_file, applies=applies)
    return Scaling(stored, is_stored=True) if applies else Scaling(least)


def _read_factor(file: Path, faults: Faults) -> float | None:
    stored = faults.read_json(file, "scaling-unreadable")
    if stored is None:
        return None
    value = stored.fields.get("scaling_factor")
    factor = as_finite(value)
    line = stored.line_of("scaling_factor")
    if factor is None:
        faults.add(
            "scaling-unreadable", f"scaling_factor is {format_value(value)}, but must be a number", line=line
        )
        return None
    if factor < 1 - _ROUNDING:
        message = f"scaling_factor is {format_value(value)}, but must be at least 1, so it is not applied"
        faults.add("scaling-unreadable", message, line=line)
        return None
    return factor


def _report_difference(stored: float, computed: float, faults: Faults, *, applies: bool) -> None:
    effect = "applies" if applies else "is too low, and does not apply"
    faults.add(
        "scaling-differs",
        f"the stored factor {format_number(stored)} {effect}; the logs give {format_number(computed)}",
        circumstance=Circumstance.STORED_FACTOR_IS_LARGER if stored > computed else None,
    )


def _is_rounded_from(computed: float, stored: float) -> bool:
    if math.isclose(stored, computed, rel_tol=1e-6):
        return True
    # Committees have also cut digits off.
    return any(
        stored == round(stored, places) and abs(stored - computed) < 10**-places for places in _DECIMALS
    )
