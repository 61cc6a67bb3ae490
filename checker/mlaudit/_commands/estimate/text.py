"""Estimates in the terminal."""

from collections.abc import Iterable

from mlaudit._commands.history.text import print_notice
from mlaudit._output.terminal import Terminal

from . import tables
from .choices import Choices, Limits
from .estimate import Estimate
from .grounds import Grounds


def print_estimate(estimate: Estimate, limits: Limits, grounds: Grounds, terminal: Terminal) -> None:
    terminal.line((f"{tables.system_name(estimate)} on {tables.title(grounds)}", "bold underline"))
    for name, figure, remark in tables.facts(estimate, limits):
        terminal.line(f"  {name:<11} ", (figure, "bold"), f" ({remark})")
    _print_cautions(estimate.cautions, terminal)
    terminal.line()
    terminal.line(("It rests most on", "bold cyan"))
    terminal.table(*tables.supports_table(estimate.rests_on))
    terminal.line((tables.WEIGHT_MEANING, "dim"))
    print_notice(tables.notice(grounds), terminal)


def print_choices(choices: Choices, grounds: Grounds, terminal: Terminal) -> None:
    terminal.line((tables.title(grounds), "bold underline"))
    terminal.line((tables.choices_headline(choices), "bold cyan" if choices.within_limits else "bold red"))
    terminal.table(*tables.choices_table(choices))
    _print_cautions(tables.choices_cautions(choices), terminal)
    terminal.line(
        (f"Of {len(choices.considered)} considered. Name one for the results that it rests on.", "dim")
    )
    print_notice(tables.notice(grounds), terminal)


def _print_cautions(cautions: Iterable[str], terminal: Terminal) -> None:
    for caution in cautions:
        terminal.line(("caution", "bold yellow"), f": {caution}")
