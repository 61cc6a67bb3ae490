import dataclasses
import json
import warnings

import pytest

import mllog
from mllog._write import warning
from secret_examples import INNOCENT, PASSWORD, PRIVATE_KEY, SECRET_NAMES, SHAPES, TEXTS, TOKEN

pytestmark = pytest.mark.filterwarnings("ignore::mllog.LogWarning")


@pytest.fixture(autouse=True)
def as_in_a_new_process(monkeypatch):
    monkeypatch.setattr(warning.masker, "remembered", ())
    monkeypatch.setattr(warning, "_has_told_of_a_secret", False)


def logged(key, value=None, **metadata):
    with mllog.capture() as events:
        mllog.MLLogger(stdout=False).event(key, value, metadata)
    return events[0]


@pytest.mark.parametrize("name", SECRET_NAMES)
def test_a_secret_is_known_by_its_name(name):
    assert logged(name, "sesame").value == "***"
    assert logged("note", **{name: "sesame"}).metadata[name] == "***"
    assert logged("config", {"data": [{name: "sesame", "lr": 3}]}).value == {"data": [{name: "***", "lr": 3}]}


@pytest.mark.parametrize("secret", [*SHAPES, PRIVATE_KEY])
def test_a_secret_is_known_by_its_shape(secret):
    assert logged("note", f"with {secret} at last").value == "with *** at last"


@pytest.mark.parametrize("text", TEXTS)
def test_the_rest_of_a_text_stays(text):
    assert logged("note", text.format(PASSWORD)).value == text.format("***")


@pytest.mark.parametrize(("key", "value"), INNOCENT.items())
def test_what_is_no_secret_stays(key, value):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert logged(key, value).value == value
    assert not caught


def test_other_forms_of_a_secret():
    assert logged("password", 271828).value == "***"
    assert logged("argv", ["train.py", "--hub-token", "sesame", "x"]).value == [
        *("train.py", "--hub-token", "***", "x")
    ]
    assert logged("url", "https://me:p@ss/w0rd@store.example/a").value == "https://me:***@store.example/a"
    assert logged("url", "https://me:geheimöl@store.example").value == "https://me:***@store.example"
    assert logged("url", f"https://{'0a1b' * 10}@git.example").value == "https://***@git.example"
    assert logged(TOKEN).key == "***"
    assert TOKEN not in logged("raw", TOKEN.encode()).value


def test_a_secret_is_known_again_but_a_name_is_not():
    logged("password", PASSWORD)
    logged("cache_token", "llama2_70b_lora")
    assert logged("note", f"{PASSWORD} was refused").value == "*** was refused"
    assert logged("submission_benchmark", "llama2_70b_lora").value == "llama2_70b_lora"


def test_fields_without_a_repr_are_left_out(new_run, log):
    @dataclasses.dataclass
    class Settings:
        lr: float = 0.5
        login: str = dataclasses.field(default="sesame", repr=False)

    with new_run() as run:
        run.log_hyperparameters(Settings(), nested=Settings())
    assert run.hyperparameters == {"lr": 0.5, "nested": {"lr": 0.5}}
    assert "sesame" not in log.read_text()


def test_a_renamed_secret_stays_one(new_run):
    with new_run() as run:
        run.log_hyperparameters({"hub_token": "sesame"}, rename={"hub_token": "login"})
    assert run.hyperparameters == {"login": "***"}


@pytest.mark.parametrize("padding", [0, 470])
def test_an_exception_keeps_the_rest_of_its_message(new_run, log, read, monkeypatch, padding):
    monkeypatch.setenv("WANDB_API_KEY", "0a1b2c3d" * 5)
    with pytest.raises(OSError, match=TOKEN), new_run() as run, run.timed():
        raise OSError(f"403 {'.' * padding} {TOKEN} {'0a1b2c3d' * 5}")
    assert read(log)[-1]["metadata"]["error"] == f"403 {'.' * padding} *** ***"


def test_a_script_is_told_once_and_its_line_is_not_printed(python, log):
    done = python(f"""
        import mllog
        with mllog.Run("toy", "result_0.txt", org="Acme", platform="box") as run:
            run.log_hyperparameters(hub_token="{TOKEN}", odd=object(), url="s3://me:{PASSWORD}@host/a")
            mllog.get_mllogger().event("password", "sesame")
    """)
    everything = done.stdout + done.stderr + log.read_text()
    assert not any(secret in everything for secret in (TOKEN, PASSWORD, "sesame"))
    assert done.stderr.count("holds a secret") == 1
    assert "train.py:4: hub_token holds a secret" in done.stderr


def test_a_value_is_no_command_to_a_runner(capsys):
    mllog.MLLogger(stdout=True).event("note", "##[error]x")
    line = capsys.readouterr().out
    assert "##[" not in line
    assert json.loads(line.partition(" ")[2])["value"] == "##[error]x"
