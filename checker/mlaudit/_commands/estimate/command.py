"""Estimate the time to train on a system that has no result, from those that have. With a deadline or a
budget, list the systems that no other beats. Exits with 1 if those limits are missed, and with 2 where there
are no grounds. An estimate is not an MLPerf result."""

import argparse
import re
import sys
from collections.abc import Sequence

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import unique
from mlaudit._base.numbers import as_non_negative
from mlaudit._base.words import join_words
from mlaudit._commands.common import options
from mlaudit._commands.common.outputs import add_outputs, by_suffix, write_outputs
from mlaudit._commands.history import (
    accelerator_named,
    add_history_arguments,
    load_history,
    refuse_replacing_history,
    system_size,
)
from mlaudit._output.terminal import Terminal

from .choices import Limits, choose
from .estimate import Estimator
from .grounds import Grounds
from .records import choices_json, estimate_json
from .view import choices_view, estimate_page, estimate_view

EXAMPLES = [
    "estimate llama2_70b_lora --accelerator H100 --accelerators 48",
    "estimate llama31_8b --deadline 30m",
]
_FORMATS = {".html": "html", ".json": "json"}
_DURATION = re.compile(r"(.*?)\s*([a-z]*)")
_MINUTES_IN = {
    **dict.fromkeys(("s", "sec", "seconds"), 1 / 60),
    **dict.fromkeys(("", "m", "min", "minute", "minutes"), 1),
    **dict.fromkeys(("h", "hour", "hours"), 60),
    **dict.fromkeys(("d", "day", "days"), 24 * 60),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("benchmark", metavar="BENCHMARK", help="such as llama2_70b_lora")
    parser.add_argument(
        "--accelerator",
        action="append",
        default=[],
        metavar="A",
        help="a model in any spelling, such as H100; may be repeated with a deadline or a budget",
    )
    parser.add_argument("--accelerators", type=system_size, metavar="N", help="how many, in all")
    options.add_repeated(
        parser, "--price", "[A=]USD", _price, "of one accelerator for an hour, for that model or for any"
    )
    parser.add_argument("--deadline", type=_minutes, metavar="TIME", help="in minutes, or such as 90s or 2h")
    parser.add_argument("--budget", type=_usd, metavar="USD", help="for one run; needs a --price")
    parser.add_argument(
        "--round", metavar="R", help="whose software to expect (default: the benchmark's latest)"
    )
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    add_outputs(parser, "also write an .html page with a plot, or a .json file")
    add_history_arguments(parser)


def _usd(text: str) -> float:
    usd = as_non_negative(text.strip().removeprefix("$"))
    if not usd:
        raise argparse.ArgumentTypeError(f"{text!r} is not an amount above 0, such as 2.50")
    return usd


def _price(text: str) -> tuple[str, float]:
    model, _, usd = text.rpartition("=")
    return model.strip(), _usd(usd)


def _minutes(text: str) -> float:
    found = _DURATION.fullmatch(text.strip().lower())
    number = as_non_negative(found[1]) if found else None
    if not found or not number or found[2] not in _MINUTES_IN:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 30, 90s, 30m, 1.5h or 2d")
    return number * _MINUTES_IN[found[2]]


def run(args: argparse.Namespace) -> int:
    formats = {path: by_suffix(path, _FORMATS) for path in args.output}
    limits = Limits(args.deadline, args.budget)
    is_one_system = len(args.accelerator) == 1 and args.accelerators is not None
    if not is_one_system and limits == Limits():
        raise MlauditError("give one --accelerator and --accelerators, or a --deadline or a --budget")
    refuse_replacing_history(args)
    grounds = Grounds(load_history(args), args.benchmark, args.round)
    models = unique(accelerator_named(text, grounds.history) for text in args.accelerator)
    estimator = Estimator(grounds, _prices(args.price, models, grounds))
    if args.budget and not estimator.prices:
        raise MlauditError("--budget needs a --price, such as --price H100=2.50")
    if is_one_system:
        estimate = estimator.estimate(models[0], args.accelerators)
        is_met = limits.are_met_by(estimate)
        question = "How long would it take?"
        view, record = estimate_view(estimate, limits, estimator), estimate_json(estimate, limits, grounds)
    else:
        choices = choose(estimator, limits, models, args.accelerators)
        is_met = bool(choices.within_limits)
        question = "Which system?"
        view, record = choices_view(choices, grounds), choices_json(choices, grounds)
    page = estimate_page(view, question, grounds) if "html" in formats.values() else ""
    write_outputs({path: page if form == "html" else record for path, form in formats.items()})
    if args.format == "json":
        sys.stdout.write(record)
    else:
        terminal = Terminal()
        if formats:
            terminal.line(f"Wrote {join_words(map(str, formats))}")
        terminal.show(view)
    return 0 if is_met else 1


def _prices(given: Sequence[tuple[str, float]], models: Sequence[str], grounds: Grounds) -> dict[str, float]:
    """By model. One without a name is for those that have no other."""
    named = {accelerator_named(text, grounds.history): usd for text, usd in given if text}
    general = {model: usd for text, usd in given if not text for model in models or grounds.by_model}
    prices = general | named
    if prices and models and prices.keys().isdisjoint(models):
        raise MlauditError(f"--price is for {join_words(prices)}, but --accelerator is {join_words(models)}")
    return prices
