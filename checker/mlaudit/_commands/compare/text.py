"""A comparison in the terminal, as Markdown and as GitHub's annotations."""

from mlaudit._output.changes import format_change
from mlaudit._output.ci import workflow_command
from mlaudit._output.markdown import markdown_table, markdown_text
from mlaudit._output.runners import without_commands
from mlaudit._output.terminal import Span, Terminal, escape_controls, plain_text

from .model import Comparison, ComparisonReport
from .tables import change_tables, parts_table
from .words import LEGEND, describe_side, gate, headline, notes, title, unaccounted

_STYLES = {"slower": "bold red", "faster": "bold green", "noise": "yellow", "unknown": "yellow"}


def print_comparisons(report: ComparisonReport, terminal: Terminal, *, quiet: bool) -> None:
    """`quiet` shows one line for each."""
    for comparison in report.comparisons:
        terminal.line((_name(comparison, report, quiet=quiet), "bold"), f": {headline(comparison)}")
        if not quiet:
            _print_details(comparison, report.margin, terminal)
    if not quiet:
        terminal.line((LEGEND, "dim"))
    for line in unaccounted(report):
        terminal.line((line, "yellow"))
    if verdict := gate(report):
        terminal.line(*verdict)


def _name(comparison: Comparison, report: ComparisonReport, *, quiet: bool = True) -> str:
    if not quiet or len(report.comparisons) == 1:
        return title(comparison)
    return f"{comparison.old.path} -> {comparison.new.path}"


def _print_details(comparison: Comparison, margin: float, terminal: Terminal) -> None:
    for name, side in (("old", comparison.old), ("new", comparison.new)):
        terminal.line(f"  {name}: {side.path}", (f"  ({describe_side(side)}, {side.ruleset})", "dim"))
    terminal.line()
    table = parts_table(comparison)
    if table.rows:
        rows: list[list[Span]] = [
            [*cells, (verdict, _STYLES.get(verdict, ""))] for *cells, verdict in table.rows
        ]
        terminal.table(table.headers, rows, table.right)
        terminal.line()
    for heading, changes in (("Settings", comparison.settings), ("System fields", comparison.system)):
        if changes:
            terminal.line((f"{heading} that differ", "bold"))
            for change in changes:
                terminal.line(f"  {format_change(change)}")
            terminal.line()
    lines = list(notes(comparison, margin))
    for line in lines:
        terminal.line(line)
    if lines:
        terminal.line()


def comparisons_markdown(report: ComparisonReport) -> str:
    blocks = []
    if verdict := gate(report):
        word, *rest = verdict
        blocks.append(f"**{plain_text(word)}**{markdown_text(plain_text(*rest))}")
    for comparison in report.comparisons:
        blocks += [
            f"### {markdown_text(title(comparison))}",
            markdown_text(headline(comparison).capitalize()),
        ]
        sides = (("Old", comparison.old), ("New", comparison.new))
        blocks.append(
            _list([f"{name}: {side.path} ({describe_side(side)}, {side.ruleset})" for name, side in sides])
        )
        tables = [parts_table(comparison), *change_tables(comparison)]
        blocks += [markdown_table(*table) for table in tables if table.rows]
        blocks.append(_list(list(notes(comparison, report.margin))))
    blocks += map(markdown_text, [*unaccounted(report), LEGEND])
    return "\n\n".join(block for block in blocks if block) + "\n"


def _list(lines: list[str]) -> str:
    return "\n".join(f"- {markdown_text(line)}" for line in lines)


def comparisons_for_github(report: ComparisonReport) -> str:
    """GitHub shows only the first few annotations, so the gravest come first."""
    annotations = []
    for comparison in report.comparisons:
        lines = [headline(comparison), *notes(comparison, report.margin)]
        lines += map(format_change, (*comparison.settings, *comparison.system))
        name = escape_controls(_name(comparison, report))
        kind = _gravity(comparison, report)
        annotations.append(workflow_command(kind, "\n".join(map(escape_controls, lines)), {"title": name}))
    kind = "error" if report.only_old and report.fail_above is not None else "warning"
    annotations += [
        workflow_command(kind, escape_controls(line), {"title": "compare"}) for line in unaccounted(report)
    ]
    annotations.sort(key=lambda line: (not line.startswith("::error"), not line.startswith("::warning")))
    if verdict := gate(report):
        annotations.append(without_commands(escape_controls(plain_text(*verdict))))
    return "".join(f"{line}\n" for line in annotations)


def _gravity(comparison: Comparison, report: ComparisonReport) -> str:
    if report.fails(comparison):
        return "error"
    is_in_doubt = comparison.verdict in ("slower", "unknown") or comparison.new.left_out
    return "warning" if is_in_doubt or comparison.is_slower_by(report.margin) else "notice"
