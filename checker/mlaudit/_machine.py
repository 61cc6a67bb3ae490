"""Describes this machine as a system description."""

import os
import re
from pathlib import Path
from typing import Any

from ._result.system import named_schema


def describe_system(
    *,
    submitter: str = "",
    system_name: str = "",
    division: str = "closed",
    status: str = "Research, Development, or Internal (RDI)",
    framework: str = "",
    undetected: str = "",
) -> dict[str, Any]:
    """Every required field of a system description. One that cannot be detected is set to `undetected`."""
    import platform

    given = {"submitter": submitter, "system_name": system_name, "division": division, "status": status}
    detected = {
        **given,
        **_processors(platform.processor() or platform.machine()),
        **_accelerators(),
        "number_of_nodes": "1",
        "host_memory_capacity": _memory(),
        "framework": framework,
        "other_software_stack": f"Python {platform.python_version()}",
        "operating_system": _release() or platform.platform(terse=True),
    }
    return {field: detected.get(field) or undetected for field in named_schema("system")["required"]}


def _text(file: str) -> str:
    try:
        return Path(file).read_text(errors="replace")
    except OSError:
        return ""


def _values(text: str, name: str) -> list[str]:
    return re.findall(rf"(?m)^{name}\s*[:=]\s*(.+)$", text)


def _processors(fallback_name: str) -> dict[str, str]:
    info = _text("/proc/cpuinfo")
    return {
        "host_processors_per_node": str(len(set(_values(info, "physical id"))) or 1),
        "host_processor_model_name": next(iter(_values(info, "model name")), fallback_name),
        "host_processor_core_count": next(iter(_values(info, "cpu cores")), str(os.cpu_count() or "")),
        "host_processor_vcpu_count": str(os.cpu_count() or ""),
        "host_processor_caches": next(iter(_values(info, "cache size")), ""),
    }


def _memory() -> str:
    if not hasattr(os, "sysconf"):
        return ""
    return f"{os.sysconf('SC_PAGE_SIZE') * os.sysconf('SC_PHYS_PAGES') / 2**30:.0f} GiB"


def _release() -> str:
    return next(iter(_values(_text("/etc/os-release"), "PRETTY_NAME")), "").strip('"')


def _accelerators() -> dict[str, str]:
    import subprocess

    query = ["nvidia-smi", "--query-gpu=name,memory.total,clocks.max.sm", "--format=csv,noheader"]
    try:
        lines = subprocess.run(
            query, capture_output=True, text=True, timeout=20, check=True
        ).stdout.splitlines()
        name, memory, frequency = (part.strip() for part in lines[0].rsplit(",", 2))
    except (OSError, subprocess.SubprocessError, IndexError, ValueError):
        none = [field for field in named_schema("system")["required"] if field.startswith("accelerator_")]
        return {**dict.fromkeys(none, "N/A"), "accelerators_per_node": "0"}
    return {
        "accelerators_per_node": str(len(lines)),
        "accelerator_model_name": name,
        "accelerator_memory_capacity": memory,
        "accelerator_frequency": frequency,
    }
