"""Invented runs whose timelines are known to the second, and ways to edit them.

training() is a LoRA run: 100 s for each 384 samples, and 10 s for each of its six evaluations.
"""

import itertools
import random
import time

from generated import event, line_of, log_text, start_ms, valid_events

AMOUNTS = range(1536, 3457, 384)
TRAIN_S, EVAL_S = 900, 60
STEP_S = 100 / 48  # at a batch of 8


def setup(index=0, **chosen):
    events = valid_events(index=index, **chosen)
    return events[: line_of(events, "run_start")]


def training(index=0, amounts=AMOUNTS, stats=None, **chosen):
    """`stats` is logged as tracked_stats at the end of each block."""
    events = setup(index, **chosen)
    now, done = start_ms(index), 0
    for amount in amounts:
        events.append(event(now, "block_start", samples_count=done))
        now += (amount - done) * 100_000 // 384
        done = amount
        if stats:
            events.append(event(now, "tracked_stats", stats))
        events += [event(now, key, samples_count=done) for key in ("block_stop", "eval_start")]
        now += 10_000
        quality = 0.92 if amount == amounts[-1] else round(0.93 + 0.0317 * (index + 1) / amount**0.5, 7)
        events += [event(now, "eval_accuracy", quality, samples_count=done)]
        events += [event(now, "eval_stop", samples_count=done)]
    return [*events, event(now, "run_stop", status="success", samples_count=done)]


def varied(index, evaluations=6, *, step=1, evaluation=1, pause_s=0, **chosen):
    """training(), with its times scaled, and with up to 0.3% of noise that follows from `index`."""
    chance = random.Random(index)
    step, evaluation, pause_s = (each * chance.uniform(0.997, 1.003) for each in (step, evaluation, pause_s))
    events = training(index, range(1536, 1536 + 384 * evaluations, 384), **chosen)
    first = line_of(events, "block_start") - 1
    now, work = events[first]["time_ms"] + 1000 * pause_s, []
    for before, each in itertools.pairwise(events[first - 1 :]):
        now += (each["time_ms"] - before["time_ms"]) * (evaluation if before["key"] == "eval_start" else step)
        work.append({**each, "time_ms": round(now)})
    return [*events[:first], *work]


def retimed(events, new_seconds):
    """`new_seconds` maps the seconds since run_start to others."""
    start = events[line_of(events, "run_start") - 1]["time_ms"]
    return [
        {**each, "time_ms": start + 1000 * new_seconds((each["time_ms"] - start) / 1000)} for each in events
    ]


def slow_clock(events, factor=0.8):
    return retimed(events, lambda seconds: min(seconds, seconds * factor))


def cut(events, at, seconds):
    """Takes that much time out from that second on."""
    return retimed(events, lambda now: now - min(max(now - at, 0), seconds))


def launched(events, began_ms, ended_ms, zone_hours=0, rank=""):
    def line(word, time_ms):
        moment = time.strftime("%Y-%m-%d %I:%M:%S %p", time.gmtime(time_ms / 1000 + 3600 * zone_hours))
        return f"{rank}{word} TIMING RUN AT {moment}\n"

    return line("STARTING", began_ms) + log_text(events) + line("ENDING", ended_ms)
