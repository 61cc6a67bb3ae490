"""Whatever is logged becomes one line of strict JSON."""

import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import json
import math
from pathlib import PurePosixPath

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from mlperf_logging.compliance_checker.mlp_parser import ruleset_510

import mllog


class Precision(enum.Enum):
    HALF = "bf16"


class Level(enum.IntEnum):
    HIGH = 3


@dataclasses.dataclass
class Schedule:
    steps: int
    folder: PurePosixPath


class Unprintable:
    def __str__(self):
        raise RuntimeError("no text")


def circular():
    items = [1]
    items.append(items)
    return items


@pytest.fixture
def logger(log):
    logger = mllog.MLLogger(filename=log, stdout=False)
    yield logger
    logger.close()


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (torch.tensor(0.5, requires_grad=True), 0.5),
        (torch.tensor([[1, 2]]), [[1, 2]]),
        (torch.tensor(0.5, dtype=torch.bfloat16), 0.5),
        (torch.Size([2, 3]), [2, 3]),
        (np.float32(0.25), 0.25),
        (np.float64(0.1), 0.1),
        (np.longdouble(0.5), 0.5),
        (np.int64(2**40), 2**40),
        (np.bool_(True), True),
        (np.array([1.0, np.nan]), [1.0, "NaN"]),
        (PurePosixPath("/data/x"), "/data/x"),
        (Precision.HALF, "bf16"),
        (Level.HIGH, 3),
        (decimal.Decimal("0.0001"), 0.0001),
        (decimal.Decimal("NaN"), "NaN"),
        (fractions.Fraction(1, 4), 0.25),
        (math.nan, "NaN"),
        (math.inf, "Infinity"),
        (-math.inf, "-Infinity"),
        ({3, 1}, [1, 3]),
        (collections.OrderedDict({1: 2, Precision.HALF: None}), {"1": 2, "bf16": None}),
        (Schedule(5, PurePosixPath("a")), {"steps": 5, "folder": "a"}),
        (datetime.date(2025, 1, 2), "2025-01-02"),
        ("é\n\r\u2028\udcff", "é\n\r\u2028\udcff"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_becomes_plain_json(logger, log, read, recwarn, value, expected):
    logger.event("x", value, {"also": value})
    [event] = read(log)
    assert json.dumps(event["value"]) == json.dumps(event["metadata"]["also"]) == json.dumps(expected)
    assert not [warning for warning in recwarn if warning.category is mllog.LogWarning]


@pytest.mark.parametrize(
    ("value", "text"),
    [(b"\xff", "\\xff"), (1j, "1j"), (Unprintable(), "Unprintable"), (circular(), "..."), (10**5000, "int")],
    ids=["bytes", "complex", "unprintable", "circular", "huge"],
)
def test_what_has_no_json_form_is_text_with_a_warning(logger, log, read, value, text):
    with pytest.warns(mllog.LogWarning, match="config: .* logged as text") as caught:
        logger.event("config", {"good": 1, "bad": value})
    [event] = read(log)
    assert event["value"]["good"] == 1
    assert text in str(event["value"]["bad"])
    assert caught[0].filename == __file__


def test_warnings_as_errors_do_not_stop_the_training(python, read):
    done = python("import mllog; mllog.get_mllogger().event('x', object)", options=["-W", "error"])
    assert read(done.stdout)[0]["value"] == "<class 'object'>"
    assert "logged as text" in done.stderr


def test_the_peer_reads_a_marker_inside_a_value_whole(logger, log):
    text = 'saw ::::MLLOG {"key": "run_stop"} and :::MLL 1.0 and :::MLPv0.5.0'
    logger.event(text, text, {text: text}, namespace=text)
    [line], errors = ruleset_510.parse_file(log)
    assert (line.key, line.value["value"], line.value["metadata"][text], errors) == (text, text, text, [])
    assert log.read_text().count(":::ML") == 1


def test_metadata_that_is_no_mapping_is_kept(logger, log, read):
    with pytest.warns(mllog.LogWarning, match="should be a mapping"):
        logger.event("x", 1, ["a"])
    assert read(log)[0]["metadata"]["metadata"] == ["a"]


def test_a_key_that_is_no_string_is_still_logged(logger, log, read):
    for key in (Precision.HALF, ["a"], 1, True):
        logger.event(key)
    assert json.dumps([event["key"] for event in read(log)]) == '["bf16", ["a"], 1, true]'


TEXT = st.lists(st.sampled_from([":", ":::MLLOG ", "\\", '"', "\n"]) | st.text(max_size=3)).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(key=TEXT, value=JSON, metadata=st.dictionaries(TEXT | st.just("file"), JSON, max_size=3))
def test_any_json_reads_back_as_it_was(key, value, metadata):
    with mllog.capture() as events:
        mllog.MLLogger(stdout=False).event(key, value, metadata)
    [event] = events
    assert (event.key, event.value) == (key, value)
    assert {name: event.metadata[name] for name in metadata} == metadata
