"""The family of MLPerf Training, MLPerf HPC and the suites that follow their method."""

from mlaudit._families.family import Family, Ranking, Tables

from .discovery import find_logs

MLPERF = Family(
    find=find_logs,
    has_logs=True,
    has_divisions=True,
    tables=Tables(
        rankings={
            "time": Ranking("minutes", ("chips", "minutes", "spread", "too_close", "speed_up")),
            "throughput": Ranking("models_an_hour", ("chips", "models", "minutes", "models_an_hour")),
            "latency": Ranking("latency", ("latency", "median_latency", "p99_latency", "inference_cost")),
        },
        time="minutes",
        time_title="score, minutes",
        name="label",
        brief_names=("organisation", "system", "chips"),
        full_names=("organisation", "system", "availability", "accelerator"),
        published_names=(
            "organisation",
            "system",
            "processor",
            "described_accelerator",
            "chips",
            "framework",
        ),
        beside_time=("usd", "energy", "power"),
    ),
)
