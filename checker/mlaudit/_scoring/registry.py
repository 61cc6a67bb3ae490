"""Every scoring method, and which one a result gets."""

from mlaudit._readers import Proof, proof_of
from mlaudit._rules.ruleset import Ruleset

from .interface import Method
from .mean import Mean
from .on_mean import OnMean
from .stated import Stated
from .throughput import Throughput
from .trimmed_mean import TrimmedMean

METHODS: list[Method] = [
    TrimmedMean(),
    Throughput(),
    Stated(),
    Mean(),
    OnMean(),
]
_USUAL = {Proof.EVENTS: TrimmedMean(), Proof.EVALUATIONS: Mean(), Proof.STATEMENT: Stated()}


def method_of(ruleset: Ruleset, kind: str | None = None) -> Method:
    """`kind` is a result's, or that of the mode in whose folder it lies."""
    if kind == Throughput.kind:
        return Throughput()
    if ruleset.has_target_on_mean:
        return OnMean()
    if ruleset.scoring:
        return next(method for method in METHODS if method.name == ruleset.scoring)
    return _USUAL[proof_of(ruleset)]
