"""The arguments that every command which checks has in common."""

import argparse
from collections.abc import Callable, Iterable
from typing import Any

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike
from mlaudit._base.numbers import as_non_negative
from mlaudit._base.words import join_words
from mlaudit._check.api import check
from mlaudit._check.records.question import Question
from mlaudit._check.rulesets import load_ruleset
from mlaudit._model.report import Report
from mlaudit._readers import Proof, proof_of
from mlaudit._rules.loading import full_name
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import DIVISIONS

from .collecting import without_collecting
from .outputs import write_text_report
from .progress import progress_bar

_SWITCHES = {
    "werror": "treat warnings as errors",
    "rcp-bypass": "make a failed convergence check a warning",
    "seed-checker-bypass": "make faults in seeds warnings",
    "rcp-bert-train-samples": "take the amount of training from train_samples",
}


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a log (- for standard input), a folder of logs, a system description, a package, an archive, "
        "a round, or runs that another tool recorded",
    )


def add_ruleset_arguments(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    default = "" if required else " (default: chosen from the evidence)"
    help_text = f"a ruleset such as training-5.1, or a rule file{default}"
    parser.add_argument("--ruleset", metavar="R", required=required, help=help_text)
    parser.add_argument(
        "--usage", choices=("training", "hpc"), help="the suite, with a bare version as --ruleset"
    )


def add_check_arguments(parser: argparse.ArgumentParser) -> None:
    """Everything that `run_check` reads. mlperf-logging's spellings work too."""
    add_ruleset_arguments(parser)
    for name, help_text in _SWITCHES.items():
        parser.add_argument(f"--{name}", action="store_true", help=help_text)
        if "-" in name:
            parser.add_argument(f"--{name.replace('-', '_')}", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument(
        "--custom-rcps",
        "--custom_rcps",
        metavar="FILE",
        help="reference points that replace the ruleset's, for each benchmark in the file",
    )
    add_waivers(parser)
    parser.add_argument(
        "--previous", metavar="PATH", help="the round before, to find old or copied runs, and Preview results"
    )
    add_jobs(parser)
    parser.add_argument("-q", "--quiet", action="store_true", help="show errors only")
    parser.add_argument(
        "--log-output", "--log_output", metavar="FILE", help="also write the findings here, as text"
    )


def add_waivers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--waivers", metavar="FILE", help="a committee's waivers; see `mlaudit waive`")


def add_question_arguments(parser: argparse.ArgumentParser) -> None:
    """Everything that `question_of` reads."""
    group = parser.add_argument_group(
        "any recorded run", "TensorBoard, MLflow, trainer_state.json, tables, text, or mllog's logs."
    )
    group.add_argument("--metric", metavar="NAME", help="as the record spells it; `check` lists the names")
    bound = group.add_mutually_exclusive_group()
    for flag, better in (("--at-least", "higher"), ("--at-most", "lower")):
        bound.add_argument(flag, type=_target, metavar="X", help=f"the target, where {better} is better")
    group.add_argument("--step", metavar="NAME", help="the column for the step (default: step or epoch)")
    group.add_argument("--seconds", metavar="NAME", help="the column for the time since the start")
    group.add_argument(
        "--pattern", metavar="REGEX", help="finds evaluations in text, by groups named step, seconds and NAME"
    )


def _target(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.95") from None


def question_of(args: argparse.Namespace) -> Question | None:
    given = {name: getattr(args, name, None) for name in Question.__struct_fields__}
    return Question(**given) if any(value is not None for value in given.values()) else None


def add_repeated(
    parser: argparse.ArgumentParser, flag: str, metavar: str, parse: Callable[[str], object], help_text: str
) -> None:
    help_text += "; may be repeated"
    parser.add_argument(flag, action="append", default=[], type=parse, metavar=metavar, help=help_text)


def add_division(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--division", type=str.lower, choices=DIVISIONS, default="closed", help="default: closed"
    )


def add_verbose(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="show notes, every warning and every run"
    )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=positive, metavar="N", help="processes to read with (default: one a core)"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def not_negative(text: str) -> float:
    value = as_non_negative(text)
    if value is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 12.5")
    return value


def assignment(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not name or not value:
        raise argparse.ArgumentTypeError(f"{text!r} is not two things joined by =")
    return name, value


def setting(text: str) -> tuple[str, Any]:
    from mlaudit._rules.yaml_parser import parse_value  # a check does without PyYAML

    key, value = assignment(text)
    try:
        return key, parse_value(value)
    except MlauditError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def require_logs(ruleset: Ruleset, purpose: str) -> None:
    if proof_of(ruleset) != Proof.EVENTS:
        raise MlauditError(f"{ruleset.name} has no logs {purpose}")


def named_ruleset(args: argparse.Namespace) -> Ruleset | None:
    return load_ruleset(full_name(args.ruleset, args.usage)) if args.ruleset else None


def run_check(
    args: argparse.Namespace,
    paths: Iterable[PathLike],
    amend: Callable[[Report], Report] | None = None,
    *,
    code: bool = False,
) -> Report:
    """Checks those paths as the arguments of `add_check_arguments` say. `amend` adds more findings."""
    with progress_bar() as progress, without_collecting():
        report = check(
            paths,
            named_ruleset(args),
            werror=args.werror,
            rcp_bypass=args.rcp_bypass,
            seed_checker_bypass=args.seed_checker_bypass,
            rcp_bert_train_samples=args.rcp_bert_train_samples,
            custom_rcps=args.custom_rcps,
            jobs=args.jobs,
            progress=progress,
            waivers=args.waivers,
            previous=args.previous,
            question=question_of(args),
            code=code,
        )
    if amend:
        report = amend(report)
    if args.log_output:
        write_text_report(args.log_output, report)
    return report


def require_one_ruleset(report: Report, action: str) -> None:
    """For the commands that set results against one another."""
    if len(report.rulesets) > 1:
        rounds = join_words(f"{part.ruleset} ({part.path})" for part in report.parts)
        raise MlauditError(
            f"results under different rules cannot be {action}, and these are of {rounds}; "
            "name one round at a time, or one --ruleset for all"
        )


def require_all_checked(report: Report) -> None:
    """For the commands that show no findings, and whose answer changes if runs are left out."""
    for finding in report.findings:
        if finding.code == "unchecked-path":
            raise MlauditError(f"{finding.message}; {finding.help}")
