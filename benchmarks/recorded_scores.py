"""Compares the bundled history with MLCommons' own record of Training 1.0 to 3.0.

    git clone --depth 1 https://github.com/mlcommons/cm4mlperf-results
    python benchmarks/recorded_scores.py cm4mlperf-results

The status is 1 if a score differs, or if the history lacks a recorded result.
"""

import csv
import json
import math
import sys
from collections import Counter
from pathlib import Path

HISTORY = Path(__file__).parents[1] / "rules/mlaudit_rules/history/results.csv"
TOLERANCE = 1e-6  # the history has 7 digits


def key_of(round_name: str, organisation: str, system: str, benchmark: str) -> tuple[str, ...]:
    """The record spells organisations otherwise than their folders do, and keeps RetinaNet's old name."""
    return round_name, organisation[:3].lower(), system, benchmark.replace("retinanet", "ssd")


def recorded_scores(record: Path) -> dict[tuple[str, ...], float]:
    scores = {}
    for file in record.glob("experiment/mlperf-training--*/*/cm-result.json"):
        for result in json.loads(file.read_bytes()):
            system = result["details_url"].rpartition("/")[2].removesuffix(".json")
            key = key_of(f"training-{result['version']}", result["Organization"], system, result["Model_ID"])
            scores[key] = result["Result"]
    return scores


def main() -> int:
    with HISTORY.open(encoding="utf-8", newline="") as file:
        rows = {
            key_of(row["round"], row["organisation"], row["system"], row["benchmark"]): row
            for row in csv.DictReader(file)
        }
    outcomes = Counter()
    for key, recorded in sorted(recorded_scores(Path(sys.argv[1])).items()):
        row = rows.get(key, {})
        if not row:
            outcome = "absent"
        elif not row["score"]:
            outcome = "unscored"
        else:
            outcome = (
                "equal" if math.isclose(float(row["score"]), recorded, rel_tol=TOLERANCE) else "different"
            )
        outcomes[outcome] += 1
        if outcome != "equal":
            print(
                f"{outcome}: {' '.join(key)}: recorded {recorded:.7g}; {row.get('score') or row.get('note')}"
            )
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    return int(not outcomes["equal"] or outcomes["absent"] + outcomes["different"] > 0)


if __name__ == "__main__":
    sys.exit(main())
