"""The files of settings that lie beside a table or TensorBoard's events."""

from pathlib import Path

from mlaudit._base.errors import os_reason

from .recording import Recording
from .settings import read_yaml_map


def read_settings_beside(folder: Path, recording: Recording) -> None:
    """Lightning's, and those of Weights & Biases, which keeps each under `value`."""
    files = [folder / "hparams.yaml"]
    if (folder / "wandb-metadata.json").exists() or (folder / "wandb-history.jsonl").exists():
        files.append(folder / "config.yaml")
    for file in filter(Path.exists, files):
        try:
            settings = read_yaml_map(file)
        except (OSError, ValueError) as error:
            why = os_reason(error) if isinstance(error, OSError) else str(error)
            recording.add_flaw("incomplete-record", f"the settings in {file.name} are left out: {why}")
            continue
        if file.name == "config.yaml":
            own = {
                name: each for name, each in settings.items() if isinstance(each, dict) and name != "_wandb"
            }
            settings = {name: each.get("value") for name, each in own.items()}
        recording.add_settings(settings)
