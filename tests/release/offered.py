"""Describes what today's code offers. The files in surface/ are this description of the last release.

Write them again only at a release, once the tests pass: `cd tests && python -m release.offered`.
"""

import argparse
import contextlib
import dataclasses
import importlib
import inspect
import json
import os
import tempfile
from pathlib import Path
from unittest import mock

import mlaudit
import mllog
from mlaudit._cli.main import main
from release.examples import run, write_examples

SURFACE = Path(__file__).parent / "surface"
MODULES = (
    "mlaudit",
    "mlaudit_reference",
    "mllog",
    "mllog.constants",
    "mllog.keras",
    "mllog.lightning",
    "mllog.mllog",
    "mllog.transformers",
)
JSON_COMMANDS = {
    "check": ["check round", "check dawnbench", "check hpc --ruleset hpc-2.0", "check too-fast"],
    "diff": ["diff old new", "diff new old"],
    "select": ["select spare"],
    "summary": [
        "summary round",
        "summary too-few",
        "summary dawnbench",
        "summary hpc --ruleset hpc-2.0",
        "summary submissions_example --ruleset mini-1.0 --baseline epyc-pytorch",
    ],
}
CSV_COMMANDS = ("summary round --output", "summary round --csv", "summary dawnbench --output")
_MADE_BY_THE_LOADER = (mlaudit.Benchmark, mlaudit.ReferenceCurve, mlaudit.Ruleset, mlaudit.Target)
_PROTOCOLS = ("__call__", "__enter__", "__exit__")


def python_names(module_name):
    """Each public name and member, with its signature, its value, or "" where it only has to exist."""
    module = importlib.import_module(module_name)
    names = {}
    for name in getattr(module, "__all__", None) or filter(_is_public, vars(module)):
        value = getattr(module, name)
        if inspect.isclass(value):
            has_constructor = value not in _MADE_BY_THE_LOADER and not issubclass(value, BaseException)
            names[name] = _signature(value) if has_constructor else ""
            names |= {f"{name}.{member}": text for member, text in _members(value).items()}
        elif inspect.isfunction(value):
            names[name] = _signature(value)
        else:
            names[name] = f" = {value!r}" if isinstance(value, str) else ""
    return dict(sorted(names.items()))


def _is_public(name):
    return not name.startswith("_") or name in _PROTOCOLS


def _members(kind):
    """What a class inherits from a framework or from Python is not ours to keep."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith(("mlaudit", "mllog"))]
    names = [name for base in ours for name in vars(base)]
    if dataclasses.is_dataclass(kind):
        names += [field.name for field in dataclasses.fields(kind)]
    if kind in (instances := _instances()):
        names += getattr(instances[kind], "__dict__", ())
    members = {name: getattr(kind, name, None) for name in filter(_is_public, names)}
    return {
        name: _signature(member) if inspect.isfunction(member) else "" for name, member in members.items()
    }


def _instances():
    """Of the classes that set attributes in their constructor."""
    ruleset = mlaudit.load_ruleset("mini-1.0")
    benchmark = ruleset.benchmark("translation")
    checker = (ruleset, benchmark, benchmark.target(), benchmark.reference_curve)
    logger = (mllog.MLLogger(), mllog.Run("translation", org="Acme", platform="box"))
    return {type(each): each for each in (*checker, *logger)}


def _signature(function):
    """Without annotations. A default that is no plain value, such as a factory, is written as Ellipsis."""
    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        default = parameter.default
        if default is not parameter.empty and not isinstance(default, str | int | float | tuple | None):
            default = ...
        parameters.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(parameters))


def parser_of(*command):
    with mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as print_help:
        with contextlib.suppress(SystemExit):
            main([*command, "--help"])
        return print_help.call_args.args[0]


def commands():
    (subparsers,) = (action for action in parser_of()._actions if action.nargs == argparse.PARSER)
    return list(subparsers.choices)


def arguments(command):
    """A positional is named by its place, because that is all that a user types."""
    described, first_spellings = {}, {}
    actions = parser_of(command)._actions
    positionals = [action for action in actions if not action.option_strings]
    for action in actions:
        for name in action.option_strings or [f"positional {positionals.index(action) + 1}"]:
            facts = {"values": 1 if action.nargs is None else action.nargs}
            if first_spellings.setdefault(action.dest, name) != name:
                facts["same as"] = first_spellings[action.dest]
            # argparse marks a positional that takes any number of values as required before Python 3.12.
            if action.required and action.nargs != "*":
                facts["required"] = True
            if isinstance(action, argparse._AppendAction):
                facts["repeatable"] = True
            if action.choices:
                facts["choices"] = list(action.choices)
            if action.default not in (None, argparse.SUPPRESS):
                facts["default"] = str(action.default) if isinstance(action.default, Path) else action.default
            described[name] = facts
    return described


def codes():
    """Each finding code with its usual severity."""
    _header, *rows = run("explain").out.splitlines()
    return [" ".join(row.split()[:2]) for row in rows]


def json_fields(name):
    """Lines such as `.results[].score: number`, over all the examples of that command."""
    fields = set()
    for command in JSON_COMMANDS[name]:
        if name == "summary":
            run(f"{command} --output out/summary.json")
            text = Path("out/summary.json").read_text(encoding="utf-8")
        else:
            text = run(f"{command} --format json").out
        fields.update(_fields(json.loads(text), ""))
    return sorted(fields)


def _fields(value, path):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fields(item, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path}: array"
        for item in value:
            yield from _fields(item, f"{path}[]")
    else:
        kinds = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}
        yield f"{path}: {kinds[type(value)]}"


def csv_header(command):
    run(f"{command} out/table.csv")
    return Path("out/table.csv").read_text(encoding="utf-8").splitlines()[0]


def record():
    files = {"codes.txt": codes(), "rulesets.txt": mlaudit.ruleset_names()}
    for module in MODULES:
        files[f"python/{module}.txt"] = [name + text for name, text in python_names(module).items()]
    for command in commands():
        files[f"commands/{command}.txt"] = [
            f"{name}: {json.dumps(facts)}" for name, facts in arguments(command).items()
        ]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_examples(Path(folder))
        Path("out").mkdir()
        files |= {f"json/{name}.txt": json_fields(name) for name in JSON_COMMANDS}
        files["csv.txt"] = [f"{command}: {csv_header(command)}" for command in CSV_COMMANDS]
    for name, lines in files.items():
        (SURFACE / name).parent.mkdir(parents=True, exist_ok=True)
        (SURFACE / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    record()
