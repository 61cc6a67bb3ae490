"""Invented histories, whose right answers are known."""

import csv

COLUMNS = ("round", "organisation", "system", "benchmark", "division", "accelerator", "accelerators", "score")
LORA = "llama2_70b_lora"


def row(accelerator, size, score, round="5.1", benchmark=LORA, **more):
    name = round if "-" in round else f"training-{round}"
    values = (name, "Acme", f"{size}x{accelerator}", benchmark, "closed", accelerator, size, score)
    return {**dict(zip(COLUMNS, values, strict=True)), "published": "true", **more}


def scaling(accelerator, minutes_on_8, sizes=(8, 16, 64, 128), exponent=0.9, **more):
    return [row(accelerator, size, minutes_on_8 * (8 / size) ** exponent, **more) for size in sizes]


def write_history(file, rows):
    columns = list(dict.fromkeys([*COLUMNS, *(column for each in rows for column in each)]))
    with file.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, columns)
        writer.writeheader()
        writer.writerows(rows)
    return file


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))
