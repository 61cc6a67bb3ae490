"""What a check returns. These frozen types are public; renderers and later steps read nothing else."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.codes import Severity
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import Unit
from mlaudit._rules.target import Quality

from .decisions import Decision, DecisionKind

MOST_EVALUATIONS = 2000  # in a run's curve
MOST_DELAYS = 5  # of a run
MOST_TRACKED = 40  # figures of a run
NOT_AUDITED = (
    "Not audited: a record shows when a value was logged, but cannot prove what was trained, timed or edited."
)

SubjectKind: TypeAlias = Literal["run", "power", "result", "system", "package"]
ResultKind: TypeAlias = Literal["time", "throughput", "inference", "log"]
Standing: TypeAlias = Literal["valid", "invalid", "pending", "rejected"]


class Lowering(Struct, frozen=True):
    """Why a finding is less grave than its code usually is.

    `ruleset` and `rule` say that the round only warned of that code or key, and `circumstance` that this case
    does no harm. `lone-log` is for a fault that matters only in a whole result.
    """

    cause: Literal[
        "ruleset", "rule", "circumstance", "dropped-run", "lone-log", "bypass", "waiver", "decision"
    ]
    reason: str


class Finding(Struct, frozen=True, kw_only=True):
    """One thing to fix or to look at."""

    code: str
    severity: Severity
    path: str
    line: int | None
    message: str
    help: str
    key: str | None = None  #: the event or field that it is about
    logged_at: str | None = None  #: `file:line` in the training code
    excerpt: str | None = None  #: the event as the log has it
    result: str | None = None  #: the path of the result that it belongs to
    subject: SubjectKind = "package"  #: what it was found in
    organisation: str | None = None  #: whose that is
    lowered: Lowering | None = None
    waived: str | None = None  #: the reason that its waiver gives
    waiver_link: str | None = None
    waived_by: str | None = None

    @property
    def about(self) -> str:
        """The path of its result, or else of its own file."""
        return self.result or self.path


class Evaluation(Struct, frozen=True, gc=False):
    """A point of a run's quality curve."""

    minutes: float | None  #: since run_start
    amount: float | None  #: of training, in the benchmark's unit
    quality: Quality


class TimeSplit(Struct, frozen=True, kw_only=True):
    """Where a run's time went, in seconds. None is what its log cannot tell."""

    init_s: float | None = None  #: before the clock
    train_s: float | None = None  #: this and the next two add up to the run's time
    eval_s: float | None = None  #: where this or the next is None, its time is in `train_s`
    other_s: float | None = None
    samples_per_s: float | None = None  #: over `train_s`
    samples_per_accelerator_s: float | None = None
    samples: float | None = None  #: that it took to converge


class Delay(Struct, frozen=True, gc=False):
    """A place where a run lost time."""

    kind: Literal["stall", "slow-training", "slow-evaluation"]
    from_line: int
    to_line: int
    seconds: float
    lost_s: float  #: beyond what is usual in that run


class Stretch(Struct, frozen=True, gc=False):
    """The training from one evaluation or checkpoint to the next. The first begins at run_start."""

    from_line: int
    to_line: int
    amount: float  #: in the benchmark's unit
    seconds: float  #: without the time of evaluation


class Run(Struct, frozen=True, kw_only=True):
    """One training, from a log or from another tool's record."""

    file: str
    valid: bool
    minutes: float | None = None
    converged: bool = False
    kept: bool = False  #: counted in the result's mean
    start_ms: float | None = None
    stop_ms: float | None = None
    amount: float | None = None  #: of training until it converged
    quality: Quality | None = None  #: where it first met the target, or else its best
    joules: float | None = None
    evaluations: tuple[Evaluation, ...] = ()  #: thinned to MOST_EVALUATIONS
    settings: Mapping[str, Any] = {}  #: each key that was logged once with a value
    time: TimeSplit = TimeSplit()
    stretches: tuple[Stretch, ...] = ()  #: as few as the evaluations
    joules_estimated: bool = False  #: some power was not read from a meter for the whole node
    delays: tuple[Delay, ...] = ()  #: the worst, in the log's order
    tracked: Mapping[str, float] = {}  #: the medians of figures such as step time and memory
    record: str | None = None  #: the path of another tool's record, where `file` is the run's name


class Convergence(Struct, frozen=True, kw_only=True):
    """A closed result beside the reference's convergence at its batch size."""

    passed: bool
    factor: float
    batch_size: float
    mean: float
    reference_mean: float | None  #: None above the reference's largest batch size
    lowest_mean: float | None


class Significance(Struct, frozen=True, kw_only=True):
    """The mean of a result's runs beside a target that is on that mean."""

    mean: float
    p: float | None  #: None under a margin, and for one run
    passed: bool
    needed: float | None  #: the mean with which so many runs, so far apart, would just pass
    more_runs: int | None  #: like these, that would make it pass; None if it has, or if no number would


class System(Struct, frozen=True, kw_only=True):
    """A system of a package. `description` is empty where its file cannot be read."""

    name: str  #: of its folder
    path: str
    organisation: str  #: whose package it is in
    division: str | None = None
    nodes: int | None = None
    processors: int | None = None
    accelerators: int | None = None
    cost_per_hour: float | None = None
    description: Mapping[str, Any] = {}


class Inference(Struct, frozen=True, kw_only=True):
    """Serving one item at a time, at the target quality."""

    mean_ms: float | None = None
    median_ms: float | None = None
    p99_ms: float | None = None
    usd_per_10000: float | None = None


class Result(Struct, frozen=True, kw_only=True):
    """The runs of one benchmark on one system, or a log or a folder of logs outside any package."""

    path: str
    benchmark: str | None
    division: str | None
    valid: bool
    kind: ResultKind = "time"
    minutes: float | None = None  #: before scaling; None where the score has another unit
    score: float | None = None
    unit: Unit = "minutes"  #: of the score
    provisional_minutes: float | None = None  #: from the runs so far, when there are too few
    no_score_because: str | None = None
    scaling_factor: float = 1.0
    joules: float | None = None
    joules_estimated: bool = False  #: as that of a kept run is
    usd: float | None = None
    models: int | None = None
    quality: Quality | None = None  #: the mean over the kept runs
    convergence: Convergence | None = None
    inference: Inference | None = None
    hyperparameters: Mapping[str, Any] = {}
    system: System | None = None
    runs: tuple[Run, ...] = ()
    ruleset: str = ""  #: the name of the one that judged it
    package: str | None = None  #: the path of its package
    system_folder: str = ""  #: the name of its system; outside a package, the folder that stands for one
    private_id: str = ""  #: what mlperf-logging's --generate_private_ids stored for that system
    time: TimeSplit = TimeSplit()  #: of the mean kept run; without a score, of the mean run that converged
    amount: float | None = None  #: of training until that run converged
    scaling_is_stored: bool = False  #: the factor is that of a scaling.json
    waived: tuple[str, ...] = ()  #: the codes of its own and its system's waived findings
    bypassed: tuple[str, ...] = ()  #: likewise
    is_audited: bool = True  #: false where only the runs' evaluations were read
    significance: Significance | None = None  #: where the target is on the mean
    code: tuple[str, ...] = ()  #: the paths of the folders of submitted code that it rests on
    decisions: tuple[Decision, ...] = ()  #: of a committee, where they are in force

    def decided(self, kind: DecisionKind) -> Decision | None:
        return next((each for each in self.decisions if each.decision == kind), None)

    @property
    def withheld(self) -> Decision | None:
        """The decision that keeps it from being valid, whatever its findings."""
        return self.decided("reject") or self.decided("pending")

    @property
    def standing(self) -> Standing:
        if self.withheld:
            return "rejected" if self.decided("reject") else "pending"
        return "valid" if self.valid else "invalid"

    @property
    def organisation(self) -> str | None:
        return self.system.organisation if self.system else None

    @property
    def marks(self) -> tuple[str, ...]:
        """What goes with its score: `waived`, `bypassed`, `moved`, `scaled` or `unaudited`."""
        marks = {
            "waived": self.waived,
            "bypassed": self.bypassed,
            "moved": self.decided("open"),
            "scaled": self.decided("scale") or (self.score is not None and self.scaling_factor != 1),
            "unaudited": not self.is_audited,
        }
        return tuple(mark for mark, holds in marks.items() if holds)

    @property
    def date_ms(self) -> float | None:
        """The start of its latest run."""
        return max((run.start_ms for run in self.runs if run.start_ms is not None), default=None)

    def path_of(self, run: Run) -> str:
        """The path of that run's file. A result that is itself a file has its runs beside it."""
        if run.record is not None:
            return run.record
        is_file = self.kind == "log" or (self.system is not None and self.system.path == self.path)
        folder = posixpath.dirname(self.path) if is_file else self.path
        return posixpath.normpath(posixpath.join(folder, run.file))

    @property
    def rests_on(self) -> tuple[str, ...]:
        """An error that is `about` one of these paths makes it invalid: its own, and its system's."""
        if self.system is None or self.system.path == self.path:
            return (self.path,)
        return self.path, self.system.path


class SourceFile(Struct, frozen=True):
    """A file of submitted code."""

    digest: bytes  #: the same whatever its line ends
    text: str | None  #: None for one that is not text, is for secrets, or is past a limit of size


class Implementation(Struct, frozen=True, kw_only=True):
    """A folder in a benchmark's `implementations/`, or what lies outside those, or beside a result's logs."""

    path: str
    package: str  #: the path of its package
    organisation: str
    benchmark: str | None  #: None for code that any benchmark may use
    files: Mapping[str, SourceFile]  #: by their paths in it, the outermost first


class Part(Struct, frozen=True):
    """A share of the checked paths, such as one round of several, and the ruleset that it got."""

    path: str
    ruleset: str
    reason: str | None  # why it was chosen, when the caller named none


class Report(Struct, frozen=True, kw_only=True):
    """Everything that was found under the checked paths."""

    ruleset: str  #: of several rounds, the first one's
    ruleset_reason: str | None  #: why it was chosen, when the caller named none
    root: Path  #: what every path in the report is relative to
    results: tuple[Result, ...]
    findings: tuple[Finding, ...]
    rulesets: Mapping[str, Ruleset] = {}  #: by name: the report's own, and that of each result
    is_archive: bool = False  #: `root` is an archive, and the paths are inside it
    parts: tuple[Part, ...] = ()
    systems: tuple[System, ...] = ()  #: whose descriptions were named by themselves, or by their folder
    implementations: tuple[Implementation, ...] = ()  #: where `check` was asked for the code
    earlier_implementations: tuple[Implementation, ...] = ()  #: likewise, of the previous round

    @property
    def rules(self) -> Ruleset:
        """The ruleset as it was applied, with any custom reference points."""
        return self.rulesets[self.ruleset]

    def benchmark_of(self, result: Result) -> Benchmark | None:
        return self.rulesets[result.ruleset].find_benchmark(result.benchmark)

    @property
    def caveat(self) -> str | None:
        """What the records cannot prove, if a result is not audited."""
        return None if all(result.is_audited for result in self.results) else NOT_AUDITED

    @property
    def passed(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)
