import json

import pytest

import mlaudit
from generated import BENCHMARK, RULESET, power_events, valid_events, write_log


def test_from_init_through_select_and_pack_to_the_checked_archive(cli, tmp_path):
    made = cli("init", "ExampleOrg", "--ruleset", RULESET, "--system", "box", "--benchmark", BENCHMARK)
    assert made.status == 0
    for index in range(12):
        write_log(tmp_path / f"runs/job{index}.log", valid_events(index=index, minutes=10 + index / 100))
        write_log(tmp_path / f"runs/power/job{index}/node_0.txt", power_events(index, every=5))
    assert (
        cli("select", "runs", "--ruleset", RULESET, "-o", f"ExampleOrg/results/box/{BENCHMARK}").status == 0
    )

    refused = cli("pack", "ExampleOrg", "--ruleset", RULESET)
    assert refused.status == 1
    assert "FILL IN" in refused.out
    assert not (tmp_path / "ExampleOrg.tar.gz").exists()

    file = tmp_path / "ExampleOrg/systems/box.json"
    filled = json.loads(file.read_text().replace("FILL IN", "")) | {"status": "Preview"}
    file.write_text(json.dumps(filled))
    assert cli("pack", "ExampleOrg", "--ruleset", RULESET).status == 0

    checked = cli("check", "ExampleOrg.tar.gz", "--format", "json")
    assert checked.status == 0
    assert "manifest" in checked.json["ruleset_reason"]
    (result,) = checked.json["results"]
    assert result["path"] == f"ExampleOrg/results/box/{BENCHMARK}"
    assert result["minutes"] == pytest.approx(10.055)
    assert result["joules"] == pytest.approx(1000 * 60 * result["score"])


def test_detects_the_machine_and_takes_what_is_given(cli, tmp_path):
    cli(
        "init", "Org", "--system", "box", "--division", "open", "--framework", "JAX", "--cost-per-hour", "2.5"
    )
    description = json.loads((tmp_path / "Org/systems/box.json").read_text())
    given = {"submitter": "Org", "division": "open", "framework": "JAX", "cost_per_hour": 2.5}
    assert description.items() >= {**given, "status": "FILL IN", "cooling": "FILL IN"}.items()
    assert int(description["host_processor_vcpu_count"]) > 0


def test_a_second_call_adds_and_never_overwrites(cli, tmp_path):
    file = write_log(tmp_path / "Org/systems/box.json", "mine")
    outcome = cli("init", "Org", "--system", "box", "--ruleset", RULESET, "--benchmark", BENCHMARK)
    assert "kept Org/systems/box.json" in outcome.out
    assert file.read_text() == "mine"
    assert (tmp_path / "Org/results/box" / BENCHMARK).is_dir()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--ruleset", "hpc-3.0", "--benchmark", "oc20"], "results/box/strong/oc20"),
        (["--ruleset", "hpc-3.0", "--benchmark", "oc20", "--mode", "weak"], "results/box/weak/oc20"),
        (["--ruleset", "training-0.5"], "results/box/entry.json"),
        (["--benchmark", "gnmt"], "benchmarks/gnmt/implementations"),
    ],
)
def test_the_layout_is_the_rounds(cli, tmp_path, arguments, expected):
    assert cli("init", "Org", "--system", "box", *arguments).status == 0
    assert (tmp_path / "Org" / expected).exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--system", "../up"], "plain name"),
        (["--system", ""], "plain name"),
        (["--ruleset", RULESET, "--benchmark", "llama2_70b"], f"did you mean {BENCHMARK}"),
        (["--ruleset", RULESET, "--status", "onprem"], "Available on-premise"),
        (["--ruleset", RULESET, "--mode", "weak"], "leave out --mode"),
        (["--ruleset", "dawnbench-1.0"], "mlaudit export"),
    ],
)
def test_a_mistake_makes_nothing(cli, tmp_path, arguments, message):
    outcome = cli("init", "Org", *arguments)
    assert outcome.status == 2
    assert message in outcome.err
    assert not list(tmp_path.iterdir())


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Gives the machine these tools, by what each prints, and these devices on its bus."""

    def equip(tools=(), devices=()):
        for name, output in dict(tools).items():
            write_log(tmp_path / "bin" / name, f"#!/bin/sh\nprintf '%s\\n' '{output}'\n").chmod(0o755)
        for number, attributes in enumerate(devices):
            for name, value in attributes.items():
                write_log(tmp_path / f"bus/0000:0{number}:00.0" / name, f"{value}\n")

    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr("mlaudit._commands.init.accelerators._PCI_DEVICES", tmp_path / "bus")
    return equip


MI300X = "AMD Instinct MI300X"
ON_THE_BUS = {"vendor": "0x1002", "class": "0x120000"}
SERVER_DISPLAY = {"vendor": "0x1a03", "class": "0x030000"}


def of_amd_smi(size):
    return [{"gpu": number, "asic": {"market_name": MI300X}, "vram": {"size": size}} for number in range(2)]


def of_rocm_smi(series):
    card = {series: MI300X, "VRAM Total Memory (B)": str(196592 * 2**20)}
    in_the_processor = {series: "Raphael", "VRAM Total Memory (B)": "67108864"}
    return json.dumps({"card0": in_the_processor, "card1": card, "card2": card, "system": {}})


@pytest.mark.parametrize(
    ("tools", "devices"),
    [
        ({"amd-smi": json.dumps({"gpu_data": of_amd_smi({"value": 196592, "unit": "MB"})}, indent=4)}, []),
        ({"amd-smi": json.dumps(of_amd_smi("196592 MB")), "nvidia-smi": "No devices were found"}, []),
        ({"rocm-smi": f"WARNING: a low-power state\n\n{of_rocm_smi('Card Series')}", "amd-smi": "[3]"}, []),
        ({"rocm-smi": of_rocm_smi("Card series")}, []),
        ({}, 2 * [ON_THE_BUS | {"product_name": MI300X, "mem_info_vram_total": 196592 * 2**20}]),
    ],
)
def test_amds_gpus_are_found(cli, tmp_path, machine, tools, devices):
    machine(tools, [SERVER_DISPLAY, *devices])
    assert cli("init", "Org", "--system", "box").status == 0
    expected = {
        "accelerators_per_node": "2",
        "accelerator_model_name": MI300X,
        "accelerator_memory_capacity": "196592 MiB",
        "accelerator_frequency": "FILL IN",
    }
    assert json.loads((tmp_path / "Org/systems/box.json").read_text()).items() >= expected.items()
    assert mlaudit.describe_system()["accelerators_per_node"] == "2"


def test_a_card_for_the_display_is_not_counted(machine):
    machine({"nvidia-smi": "NVIDIA T400, 2048 MiB, [N/A]" + 2 * "\nNVIDIA H200, 143771 MiB, 1980 MHz"})
    described = mlaudit.describe_system()
    fields = ("s_per_node", "_model_name", "_memory_capacity", "_frequency")
    found = [described[f"accelerator{field}"] for field in fields]
    assert found == ["2", "NVIDIA H200", "143771 MiB", "1980 MHz"]


@pytest.mark.parametrize(
    "device",
    [ON_THE_BUS, {"vendor": "0x10de", "class": "0x030200"}, {"vendor": "0x1da3", "class": "0x120000"}],
)
def test_an_accelerator_without_its_tool_is_not_called_none(machine, device):
    machine(devices=[device])
    described = mlaudit.describe_system()
    assert (described["accelerators_per_node"], described["accelerator_model_name"]) == ("", "")


def test_what_cannot_be_detected_is_left_to_fill_in(cli, tmp_path, monkeypatch, machine):
    arm = "processor\t: 0\nBogoMIPS\t: 2000.00\nCPU implementer\t: 0x41\nCPU part\t: 0xd4f\n"
    monkeypatch.setattr("mlaudit._commands.init.machine._read_if_there", lambda file: arm)
    machine(devices=[SERVER_DISPLAY])
    assert cli("init", "Org", "--system", "box").status == 0
    description = json.loads((tmp_path / "Org/systems/box.json").read_text())
    fields = ["accelerators_per_node", "accelerator_model_name", "host_processors_per_node"]
    fields += ["host_processor_model_name", "host_processor_core_count"]
    assert {description[field] for field in fields} == {"FILL IN"}
    assert mlaudit.describe_system()["accelerators_per_node"] == "0"
