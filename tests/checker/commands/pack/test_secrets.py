import gzip
import json

import pytest

import mlaudit
from generated import (
    BENCHMARK,
    RULESET,
    as_round_0_6,
    changed,
    event,
    line_of,
    log_text,
    power_files,
    valid_events,
    write_log,
    write_package,
)
from secret_examples import INNOCENT, PASSWORD, PRIVATE_KEY, SECRET_NAMES, SHAPES, TEXTS, TOKEN

CODE = f"benchmarks/{BENCHMARK}/implementations"
EVENTS = valid_events()


def secrets_of(path, ruleset=RULESET):
    report = mlaudit.check(path, ruleset)
    assert PASSWORD not in repr((report.findings, report.results))
    return [(each.severity, each.key, each.line) for each in report.findings if each.code == "secret"]


@pytest.mark.parametrize("name", SECRET_NAMES)
def test_check_names_the_key_and_the_line(tmp_path, name):
    events = valid_events(**{name: PASSWORD})
    assert secrets_of(write_log(tmp_path / "a.txt", events)) == [("warning", name, line_of(events, name))]


@pytest.mark.parametrize("text", [*SHAPES, PRIVATE_KEY, *(text.format(PASSWORD) for text in TEXTS)])
def test_check_finds_one_in_a_value_and_in_other_output(tmp_path, text):
    events = valid_events(note=text)
    assert [line for *_, line in secrets_of(write_log(tmp_path / "a.txt", events))] == [
        line_of(events, "note")
    ]
    output = f"step 1\n 0: {text}\n{log_text(EVENTS)}"
    assert [line for *_, line in secrets_of(write_log(tmp_path / "b.txt", output))] == [2]


def test_check_lets_the_rest_be(tmp_path):
    output = "".join(f"{key}: {value}\n" for key, value in INNOCENT.items())
    masked = valid_events(**INNOCENT, password="***", url="s3://me:***@store.example")
    assert secrets_of(write_log(tmp_path / "a.txt", output + log_text(masked))) == []


def test_wherever_it_stands_in_a_log(tmp_path):
    wrong = changed(EVENTS, "lora_rank", value=32)
    named = event(0, "password", PASSWORD)
    cases = {
        "metadata": log_text(changed(wrong, "lora_rank", metadata={"password": PASSWORD})),
        "after an event": log_text(wrong).replace("}}\n", f"}}}} --password {PASSWORD}\n"),
        "cut short": log_text(wrong) + log_text([named])[:-40],
        "sorted": f":::MLLOG {json.dumps(named, sort_keys=True)}\n{log_text(wrong)}",
        "said again": log_text([*changed(EVENTS, "lora_rank", value=PASSWORD), named]),
        "far down": "step\n" * 500_000 + log_text([*wrong, named]),
    }
    for case, text in cases.items():
        assert secrets_of(write_log(tmp_path / "a.txt", text)), case
    assert secrets_of(write_log(tmp_path / "a.txt", as_round_0_6([*EVENTS, named])), "training-0.6")


def test_in_a_description_and_a_power_log(tmp_path):
    files = power_files()
    files["power/result_0/node_0.txt"].append(event(0, "meter", f"http://admin:{PASSWORD}@meter.example"))
    package = write_package(tmp_path, files=files, sw_notes=f"DB_PASSWORD={PASSWORD}")
    assert [key for _, key, _ in secrets_of(package)] == ["meter", "DB_PASSWORD"]


def test_no_output_repeats_one(cli, tmp_path):
    def runs(index):
        return valid_events(index=index, hub_token=TOKEN, opt_base_learning_rate=f"s3://me:{PASSWORD}@host")

    old = write_package(tmp_path / "old", runs, sw_notes=TOKEN)
    new = write_package(tmp_path / "new", lambda index: valid_events(index=index + 10))
    log = old / f"results/box/{BENCHMARK}/result_0.txt"
    commands = [
        *(["check", old, "-v", "--format", form] for form in ("text", "json", "github", "junit", "markdown")),
        ["compare", old, new, "-o", "out.html", "-o", "out.md", "-o", "out.json"],
        ["report", old, "-o", "out-report.html"],
        ["summary", old, "-o", "out.csv", "--csv", "out-official.csv"],
        ["diff", old, new],
        ["pack", old],
        ["select", log.parent],
        *(["export", log, "--format", form] for form in ("trace", "csv", "jsonl")),
    ]
    outcomes = [cli(*command) for command in commands]
    assert all(outcome.status in (0, 1) for outcome in outcomes)
    everything = repr(outcomes) + "".join(file.read_text() for file in tmp_path.glob("out*"))
    assert "hub_token" in everything
    assert TOKEN not in everything
    assert PASSWORD not in everything


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        (".env", "A=1\n", ".env\n"),
        (".ssh/id_ed25519", "anything", "id_ed25519\n"),
        (".aws/credentials", "anything", "credentials\n"),
        ("server.pem", PRIVATE_KEY, "server.pem:1"),
        ("train.py", f"import hub\nhub.login({TOKEN!r})\n", "train.py:2"),
        ("run.sh", "export DB_PASSWORD=opensesame\n", "run.sh:1"),
        ("config.yaml", f"wandb:\n  api_key: {'0a1b2c3d' * 5}\n", "config.yaml:2"),
        ("arguments.bin", b"\x80\x04\x8c%" + TOKEN.encode() + b"\x94", "arguments.bin:1"),
        ("job.log.gz", gzip.compress(b"a\n+ train --password sesame\n", mtime=0), "job.log.gz:2"),
    ],
)
def test_pack_refuses_and_names_a_secret(cli, tmp_path, name, content, place):
    package = write_package(tmp_path)
    write_log(package / CODE / name, content)
    status, out, _ = cli("pack", package, "--quiet")
    assert (status, out.count("error[secret]")) == (1, 1)
    assert place in out
    assert TOKEN not in out
    assert not (tmp_path / "ExampleOrg.tar.gz").exists()


def test_pack_takes_code_that_only_speaks_of_secrets(cli, tmp_path):
    package = write_package(tmp_path)
    files = {
        ".env.example": "HF_TOKEN=hf_" + "x" * 34,
        "id_rsa.pub": "ssh-rsa AAAA",
        "run.sh": 'HF_TOKEN=$HF_TOKEN train --password "${PASSWORD}" --token <token> https://user:pass@host',
        "a.py": "login(token=args.hf_token2, password=password)\ntoken = tokens[0]\napi_key: str = None\n",
        "b.py": f"KNOWN = {TOKEN!r}  # pragma: allowlist secret\n",
    }
    for name, content in files.items():
        write_log(package / CODE / name, content)
    assert cli("pack", package).status == 0


def test_pack_refuses_a_log_unless_it_is_waived(cli, tmp_path):
    package = write_package(tmp_path, lambda index: valid_events(index=index, cache_token="not-one"))
    assert cli("check", package).status == 0
    assert cli("pack", package).status == 1
    waivers = "--waivers", "waivers.yaml"
    cli("waive", package, "secret", f"results/box/{BENCHMARK}", "--reason", "A name", *waivers)
    assert cli("pack", package, *waivers).status == 0
