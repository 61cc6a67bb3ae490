"""Describes this machine as a system description."""

import os
import platform
import re
from pathlib import Path
from typing import Any

from mlaudit._rules.bundled import load_schema

from .accelerators import describe_accelerators


def describe_system(
    *,
    submitter: str = "",
    system_name: str = "",
    division: str = "closed",
    status: str = "Research, Development, or Internal (RDI)",
    framework: str = "",
    undetected: str = "",
) -> dict[str, Any]:
    """Every required field of a system description. One that cannot be detected is set to `undetected`.

    Without that mark, a machine is taken to have one processor, and no accelerator unless it shows one.
    """
    given = {"submitter": submitter, "system_name": system_name, "division": division, "status": status}
    accelerators = describe_accelerators()
    found = {field: value for field, value in (_processors() | (accelerators or {})).items() if value}
    detected = {
        **given,
        **({} if undetected else _assumed(platform.processor() or platform.machine(), accelerators)),
        **found,
        "number_of_nodes": "1",
        "host_memory_capacity": _memory(),
        "framework": framework,
        "other_software_stack": f"Python {platform.python_version()}",
        "operating_system": _release() or platform.platform(terse=True),
    }
    return {field: detected.get(field) or undetected for field in _required_fields()}


def _required_fields() -> list[str]:
    return list(load_schema("system")["required"])


def _read_if_there(file: str) -> str:
    try:
        return Path(file).read_text(errors="replace")
    except OSError:
        return ""


def _values(text: str, name: str) -> list[str]:
    return re.findall(rf"(?m)^{name}\s*[:=]\s*(.+)$", text)


def _first_value(text: str, name: str) -> str:
    values = _values(text, name)
    return values[0] if values else ""


def _assumed(architecture: str, accelerators: dict[str, str] | None) -> dict[str, str]:
    assumed = {
        "host_processors_per_node": "1",
        "host_processor_model_name": architecture,
        "host_processor_core_count": str(os.cpu_count() or ""),
    }
    if accelerators == {}:
        not_applicable = [field for field in _required_fields() if field.startswith("accelerator_")]
        assumed |= {**dict.fromkeys(not_applicable, "N/A"), "accelerators_per_node": "0"}
    return assumed


def _processors() -> dict[str, str]:
    """Linux on Arm tells none of these but the number of threads."""
    info = _read_if_there("/proc/cpuinfo")
    return {
        "host_processors_per_node": str(len(set(_values(info, "physical id"))) or ""),
        "host_processor_model_name": _first_value(info, "model name"),
        "host_processor_core_count": _first_value(info, "cpu cores"),
        "host_processor_vcpu_count": str(os.cpu_count() or ""),
        "host_processor_caches": _first_value(info, "cache size"),
    }


def _memory() -> str:
    if not hasattr(os, "sysconf"):
        return ""
    return f"{os.sysconf('SC_PAGE_SIZE') * os.sysconf('SC_PHYS_PAGES') / 2**30:.0f} GiB"


def _release() -> str:
    return _first_value(_read_if_there("/etc/os-release"), "PRETTY_NAME").strip('"')
