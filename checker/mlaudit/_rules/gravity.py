"""The order in which a reviewer should look at warnings."""

from .codes import CODES

# What cannot wait, whose runs these are, and whether the score is right.
_FIRST = (
    "secret",
    "lapsed-waiver",
    "resubmitted-edited",
    "resubmitted-other-system",
    "shared-runs",
    *(code for code, entry in CODES.items() if entry.severity == "error"),  # lowered, or bypassed
    "scaling-differs",
    "fast-stretch",
    "clock-disagrees",
    "training-before-clock",
    "implausible-clock",
    "gap-before-clock",
    "late-clock-start",
    "stop-mismatch",
    "evaluated-after-stop",
    "seed-reused",
    "far-faster",
    "config-differs",
    "script-differs",
    "script-missing",
    "missing-code",
    "empty-code",
    "hyperparameter-differs",
    "platform-differs",
    "pace-differs",
    "system-size",
    "system-accelerator",
    "preview-not-available",
    "written-rule",
    "evaluation-schedule",
    "resubmitted-description",
    "power-copied",
    "power-implausible",
    "power-value",
    "power-estimate",
    "power-coverage",
)
# Paperwork. Any code that neither list has comes between them.
_LAST = (
    "system-value",
    "system-submitter",
    "system-blank",
    "entry-incomplete",
    "power-names",
    "large-file",
    "dangling-link",
    "repeated-event",
    "unused-waiver",
)
HARMLESS = ("other-organisation",)

_PLACES = {code: place for place, code in enumerate((*_FIRST, None, *_LAST, *HARMLESS))}


def place_of(code: str) -> int:
    """0 is the gravest."""
    return _PLACES.get(code, _PLACES[None])
