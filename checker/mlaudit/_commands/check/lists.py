"""Each submitter's findings as a Markdown list that is ready to post."""

import re
from collections.abc import Collection, Iterable, Sequence

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count
from mlaudit._model.grouping import Level, count_by_level, group_repeats, level_of
from mlaudit._model.report import Finding, Report
from mlaudit._model.triage import Selection, organisations_of
from mlaudit._output.decisions import decisions_table
from mlaudit._output.document import Document
from mlaudit._output.findings import count_worded, other_places, waiver_reason, with_line
from mlaudit._output.markdown import as_markdown, markdown_code, markdown_link, markdown_text
from mlaudit._output.report_text import left_out_worded, results_table, ruleset_list, verdict
from mlaudit._output.spans import plain_text

_TITLES = {"error": "To fix", "warning": "To look at", "waived": "Waived", "note": "Notes"}
_LONGEST_FILE_NAME = 60


def submitter_lists(report: Report, selection: Selection, levels: Collection[Level]) -> dict[str, str]:
    """By organisation, with or without findings. What is nobody's has the name of the checked folder."""
    findings = group_by(report.findings, lambda finding: finding.organisation or "")
    results = group_by(report.results, lambda result: result.organisation or "")
    names = organisations_of(report)
    if "" in findings or "" in results:
        names.append("")
    lists = {}
    for name in filter(selection.has_organisation, names):
        own = findings.get(name, [])
        chosen = [each for each in own if selection.has(each) and level_of(each) in levels]
        valid = [result.valid for result in results.get(name, ())]
        counts = count_by_level(group_repeats(own))
        state = f"{sum(valid)} of {format_count(len(valid), 'result')} valid; " if valid else ""
        state += ", ".join(count_worded(counts[level], level) for level in ("error", "warning"))
        title = name or f"{report.root.name} as a whole"
        head = [
            f"## {markdown_text(title)}: findings under {markdown_text(ruleset_list(report))}",
            f"{state}.",
        ]
        if (decisions := decisions_table(results.get(name, ()))).rows:
            head.append(as_markdown(Document([decisions])).strip())
        lists[title] = "\n\n".join([*head, *_sections(group_repeats(chosen))]) + "\n"
    return lists


def as_withdrawn(text: str) -> str | None:
    """What takes the place of a list whose organisation is gone. None if the text is no such list."""
    heading = re.match(r"## (.*): findings under .*\n", text)
    return f"## {heading[1]}: withdrawn\n\nThe latest check found no such package.\n" if heading else None


def report_markdown(report: Report, selection: Selection, levels: Collection[Level]) -> str:
    parts = list(submitter_lists(report, selection, levels).values())
    if report.caveat and (results := selection.results_of(report)):  # records have no other list of scores
        parts.append(as_markdown(Document([results_table(report, results)])))
    closing = (left_out_worded(report, selection), report.caveat, plain_text(*verdict(report)))
    parts += [f"{markdown_text(line)}\n" for line in closing if line]
    return "\n".join(parts)


def file_names(titles: Iterable[str]) -> list[str]:
    """A title may come from a submitter's own text. No two are alike, even where case is ignored."""
    names: dict[str, str] = {}
    for number, title in enumerate(titles, 1):
        name = re.sub(r"[^\w+-]+", "-", title).strip("-")[:_LONGEST_FILE_NAME] or "unnamed"
        while name.lower() in names:
            name += f"-{number}"
        names[name.lower()] = f"{name}.md"
    return list(names.values())


def _sections(groups: Sequence[list[Finding]]) -> Iterable[str]:
    for level, own in group_by(groups, lambda group: level_of(group[0])).items():
        yield f"### {_TITLES[level]}"
        yield "\n".join(map(_item, own))


def _item(group: list[Finding]) -> str:
    first = group[0]
    place = markdown_code(with_line(first.path, first.line))
    if len(group) > 1:
        place += f" ({markdown_text(other_places(group))})"
    if first.waived is None:
        box, ending = " ", f"Fix: {_with_commands(first.help)}"
    else:
        link = f" ({markdown_link('decision', first.waiver_link)})" if first.waiver_link else ""
        box, ending = "x", f"Reason: {markdown_text(waiver_reason(first))}{link}"
    return f"- [{box}] **{first.code}**: {markdown_text(first.message)}\n  - {place}\n  - {ending}"


def _with_commands(text: str) -> str:
    """Our own commands stay code."""
    parts = re.split(r"(`mlaudit [a-z -]+`)", text)
    return "".join(part if index % 2 else markdown_text(part) for index, part in enumerate(parts))
