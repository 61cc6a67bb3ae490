"""DAWNBench's entries have neither divisions nor repeated runs, and their times read h:mm:ss."""

from mlaudit._families.family import Family, Ranking, Tables

from .entries import find_entries

DAWNBENCH = Family(
    find=find_entries,
    has_logs=False,
    has_divisions=False,
    tables=Tables(
        rankings={
            "time": Ranking("clock", ("clock", "speed_up", "quality")),
            "cost": Ranking("usd", ("usd", "clock")),
            "latency": Ranking("latency", ("latency", "quality")),
            "inference_cost": Ranking("inference_cost", ("inference_cost", "latency")),
        },
        time="clock",
        time_title="time",
        name="entry",
        brief_names=("organisation", "model", "system"),
        full_names=("organisation", "model", "system", "framework"),
        published_names=("organisation", "model", "system", "framework"),
        beside_time=(),
    ),
)
