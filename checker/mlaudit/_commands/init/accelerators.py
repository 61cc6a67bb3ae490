"""Finds this machine's accelerators, through their makers' tools or on the PCI bus."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

_PCI_DEVICES = Path("/sys/bus/pci/devices")
_NVIDIA, _AMD = "0x10de", "0x1002"
_DISPLAY_CLASS, _ACCELERATOR_CLASS = "0x03", "0x12"
_MIB = 2**20


class _Card(NamedTuple):
    name: str
    mebibytes: int  # 0 where it is unknown
    frequency: str = ""


def describe_accelerators() -> dict[str, str] | None:
    """Fields of a system description: none if there is no accelerator, and None if one cannot be named."""
    for find in (_from_nvidia_smi, _from_amd_smi, _from_rocm_smi, _from_amd_driver):
        try:
            cards = [card for card in find() if card.name not in ("", "N/A")]
        except (OSError, subprocess.SubprocessError, ValueError, LookupError, TypeError, AttributeError):
            continue  # the tool is absent, or answers in a form that we do not know
        if cards:
            return _fields(cards)
    return None if any(map(_may_be_accelerator, _PCI_DEVICES.glob("*"))) else {}


def _fields(cards: list[_Card]) -> dict[str, str]:
    """Of the model with the most memory. Another is there for the display, or is part of the processor."""
    largest = max(cards, key=lambda card: card.mebibytes)
    return {
        "accelerators_per_node": str(sum(card.name == largest.name for card in cards)),
        "accelerator_model_name": largest.name,
        "accelerator_memory_capacity": f"{largest.mebibytes} MiB" if largest.mebibytes else "",
        "accelerator_frequency": largest.frequency,
    }


def _from_nvidia_smi() -> Iterator[_Card]:
    output = _output_of("nvidia-smi", "--query-gpu=name,memory.total,clocks.max.sm", "--format=csv,noheader")
    for line in output.splitlines():
        name, memory, frequency = (part.strip() for part in line.rsplit(",", 2))
        yield _Card(name, _number_in(memory), frequency if _number_in(frequency) else "")  # or "[N/A]"


def _from_amd_smi() -> Iterator[_Card]:
    answer = _json_of("amd-smi", "static", "--asic", "--vram", "--json")
    listed = answer["gpu_data"] if isinstance(answer, dict) else answer
    for gpu in listed:
        # By release, a size is {"value": 196592, "unit": "MB"}, "196592 MB" or a number. Its MB are MiB.
        yield _Card(gpu["asic"]["market_name"], _number_in(gpu.get("vram", {}).get("size")))


def _from_rocm_smi() -> Iterator[_Card]:
    for card, fields in _json_of("rocm-smi", "--showproductname", "--showmeminfo", "vram", "--json").items():
        if card.startswith("card"):
            by_name = {name.lower(): value for name, value in fields.items()}  # releases differ in capitals
            yield _Card(by_name["card series"], _number_in(by_name.get("vram total memory (b)")) // _MIB)


def _from_amd_driver() -> Iterator[_Card]:
    """It names only cards for servers."""
    for device in _PCI_DEVICES.glob("*"):
        if _attribute(device, "vendor") == _AMD:
            memory = _number_in(_attribute(device, "mem_info_vram_total"))
            yield _Card(_attribute(device, "product_name"), memory // _MIB)


def _may_be_accelerator(device: Path) -> bool:
    kind, vendor = _attribute(device, "class")[:4], _attribute(device, "vendor")
    return kind == _ACCELERATOR_CLASS or (kind == _DISPLAY_CLASS and vendor in (_NVIDIA, _AMD))


def _attribute(device: Path, name: str) -> str:
    try:
        return (device / name).read_text(errors="replace").strip()
    except OSError:
        return ""


def _output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, timeout=20, check=True).stdout


def _json_of(*command: str) -> Any:
    """AMD's tools may print warnings around it."""
    output = _output_of(*command)
    start = re.search(r"(?m)^[\[{]", output)
    return json.JSONDecoder().raw_decode(output, start.start() if start else 0)[0]


def _number_in(value: object) -> int:
    digits = re.search(r"\d+", str(value))
    return int(digits[0]) if digits else 0
