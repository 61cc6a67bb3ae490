"""What is known of a run before its log is read, and what is kept of it afterwards."""

from msgspec import Struct

from mlaudit._base.dates import format_seconds
from mlaudit._base.words import format_amount
from mlaudit._model.faults import Fault, Waiver
from mlaudit._model.report import Run, Stretch


class Expectation(Struct, frozen=True):
    """What a log's place in a package says. It stands in where the log itself does not say."""

    benchmark: str | None = None
    division: str | None = None
    accelerators: int | None = None
    waivers: tuple[Waiver, ...] = ()  # in force for its result
    wants_tracked: bool = False  # only `compare` shows those figures, so a check does not spend time on them
    wants_places: bool = False  # likewise, where there is no code to hold them against
    is_moved_to_open: bool = False  # by a committee, whatever the log says


class Seed(Struct, frozen=True):
    value: int | str  # as text where the log has no integer
    logged_at: str | None
    line: int


class Place(Struct, frozen=True):
    """A line of the training code, and the first line of the log that names it."""

    file: str
    lineno: int
    log_line: int


class Ranks(Struct, frozen=True):
    """The most processes that the log shows, and the first line that shows one."""

    count: int
    line: int


class Launch(Struct, frozen=True):
    """The seconds that the launcher's own lines leave before a log's first event, and after its last."""

    before_s: float
    after_s: float
    start_line: int
    end_line: int
    is_around_container: bool  # which may take many minutes to close


class FastStretch(Struct, frozen=True):
    """A stretch that is too fast for its own run. The other runs of a result may yet bear it out."""

    stretch: Stretch
    axis: str
    usual_s: float  # for its amount, at the run's usual pace
    saved_s: float

    def worded(self) -> str:
        stretch = self.stretch
        return (
            f"{self.axis} rises by {format_amount(stretch.amount)} in {format_seconds(stretch.seconds)} "
            f"from line {stretch.from_line} to line {stretch.to_line}, "
            f"but that takes {format_seconds(self.usual_s)} elsewhere in the run"
        )


class TimelineFacts(Struct, frozen=True):
    """What a log's timeline leaves to be judged beside the other runs."""

    fast_stretches: list[FastStretch] = []
    launch: Launch | None = None


class RunFacts(Struct, frozen=True, kw_only=True):
    """The small summary that a worker returns in place of the log."""

    path: str
    run: Run
    faults: list[Fault]
    benchmark: str | None = None  # whose rules were applied
    division: str | None = None
    lines: dict[str, int] = {}  # of the run's settings, and of run_start
    seeds: list[Seed] = []
    places: list[Place] = []
    ranks: Ranks | None = None
    timeline: TimelineFacts = TimelineFacts()

    @property
    def seconds(self) -> float:
        """0 where the run has no time."""
        return 60 * (self.run.minutes or 0)
