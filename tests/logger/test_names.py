"""The logger loads its names late, so type checkers read them from a stub."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

import mllog


def test_the_stub_has_the_names_that_a_program_gets():
    stub = ast.parse(Path(mllog.__file__).with_suffix(".pyi").read_text())
    declared = {
        alias.name: getattr(import_module(f".{line.module or ''}", "mllog"), alias.name)
        for line in stub.body
        for alias in line.names
    }
    assert declared == {name: getattr(mllog, name) for name in [*mllog.__all__, "mllog"]}
    assert set(mllog.__all__) <= set(dir(mllog))


def test_a_misspelt_name_is_no_attribute():
    with pytest.raises(AttributeError, match="Rnu"):
        _ = mllog.Rnu
