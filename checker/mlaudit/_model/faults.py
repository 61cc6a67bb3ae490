"""What checks state. A fault has no severity: the policy makes a Finding of it."""

from enum import Enum
from pathlib import Path

from msgspec import Struct

from mlaudit._base.groups import unique
from mlaudit._base.json_files import JsonObject, UnreadableJsonError, read_json_object
from mlaudit._base.secrets import Masker
from mlaudit._rules.codes import CODES, Severity

from .event import UNREADABLE, Event
from .report import Result, SubjectKind

_LONGEST_EXCERPT = 600
_LONGEST_NAME = 200


class Subject(Struct, frozen=True):
    """What a fault was found in, and whose that is."""

    kind: SubjectKind
    path: str  # of its faults, unless they name a file within it
    organisation: str | None = None
    result: str | None = None  # the path of the result that it is, or is part of
    run: str | None = None  # the name of the run that it is or, for power logs, that they measure


def subject_of(result: Result) -> Subject:
    return Subject("result", result.path, result.organisation, result.path)


class Circumstance(Enum):
    """What makes one fault milder or graver than others of its code."""

    NO_RULES_APPLY = "without a benchmark, no rules were applied"
    MAY_BE_MADE_UP_FOR = "the run has not ended"
    NEARLY_ONCE_A_SECOND = "most meters are read slightly less often than once a second"
    STORED_FACTOR_IS_LARGER = "the stored factor does not improve the score"
    TIME_STANDS = "the run's time can still be read"
    CLOCKS_OF_RANKS = "the clocks of two nodes may differ by that much"
    PACE_UNKNOWN = "the run has too few evaluations for its pace to bear this out"
    ONLY_ALIKE = "not all of the values are exactly the same"
    MAY_BE_A_REPEAT = "a deterministic program gives the same values from the same seed"
    OUTSIDE_A_PACKAGE = "these logs are not being submitted"
    LESSER_MODEL = "the log names a lesser model, as one whose settings were carried over does"
    SELDOM_FILLED = "many published descriptions leave it blank"
    NO_MANIFEST = "nothing shows that a file was changed"
    BENCHMARK_GONE = "this round has no such benchmark to show it with"
    MOST_LINES_FIT = "most of the script's lines fit, so it may have been edited a little"
    WORKLOAD_OF_THE_HARNESS = "`mlaudit run` leaves a workload's file where it is"
    NO_RIVAL = "no other organisation has a like result in this round"
    NAMES_THE_MAKER = "that is the accelerator's maker, whose code the submitter ran"
    ONLY_NOTES = "only the notes changed"
    NOTHING_ELSE_STANDS = "every result that was checked is rejected"
    MAY_MEAN_ANOTHER = "the result that it was meant for would pass without it"


class Waiver(Struct, frozen=True, kw_only=True):
    """A committee's decision to accept the findings of one code in one result."""

    code: str
    result: str  # or the path of a finding that is in no result
    reason: str
    key: str | None = None
    by: str | None = None
    link: str | None = None
    digest: str | None = None
    line: int | None = None  # in its file

    def covers(self, fault: "Fault") -> bool:
        """For a fault of its result."""
        return self.code == fault.code and self.key in (None, fault.key)


class Fault(Struct, frozen=True, kw_only=True):
    code: str
    subject: Subject
    path: str
    line: int | None
    message: str
    help: str
    key: str | None
    logged_at: str | None
    excerpt: str | None
    rule_severity: Severity  # what the broken rule asks for in place of an error
    circumstance: Circumstance | None
    waiver: Waiver | None = None

    @property
    def about(self) -> str:
        return self.subject.result or self.path


class Faults:
    """Collects the faults of one subject."""

    def __init__(self, subject: Subject, items: list[Fault] | None = None) -> None:
        self.subject = subject
        self.items = [] if items is None else items

    def has(self, *codes: str) -> bool:
        return any(fault.code in codes for fault in self.items)

    def about(self, subject: Subject) -> "Faults":
        """For another subject, whose faults go into the same list."""
        return Faults(subject, self.items)

    def add(
        self,
        code: str,
        message: str,
        event: Event | None = None,
        *,
        key: str | None = None,
        path: str | None = None,
        line: int | None = None,
        help: str | None = None,
        rule_severity: Severity = "error",
        circumstance: Circumstance | None = None,
    ) -> Fault:
        """An `event` gives the line, the key, and the place in the training code."""
        logged_at = excerpt = None
        if event:
            line = event.line
            key = key or (None if event.key == UNREADABLE else event.key)
            logged_at = event.logged_at
            excerpt = event.raw[:_LONGEST_EXCERPT].decode(errors="replace").strip()
        fault = Fault(
            code=code,
            subject=self.subject,
            path=path or self.subject.path,
            line=line or None,
            message=message,
            help=help or CODES[code].fix,
            key=key or None,
            logged_at=logged_at,
            excerpt=excerpt or None,
            rule_severity=rule_severity,
            circumstance=circumstance,
        )
        self.items.append(fault)
        return fault

    def add_secret(
        self, name: str, event: Event | None = None, *, line: int | None, help: str | None = None
    ) -> None:
        name = name[-_LONGEST_NAME:]
        self.add(
            "secret", f"{name} holds a password, a token or a key", event, key=name, line=line, help=help
        )

    def read_json(self, file: Path, code: str) -> JsonObject | None:
        """Without its secrets. None after a fault with that code."""
        try:
            document = read_json_object(file)
        except UnreadableJsonError as error:
            self.add(code, error.message, line=error.line)
            return None
        names: list[str] = []
        fields = Masker(names.append).value("", document.fields)
        for name in unique(names):
            self.add_secret(name or "a field", line=document.line_of(name.rpartition(".")[2]))
        return document._replace(fields=fields)
