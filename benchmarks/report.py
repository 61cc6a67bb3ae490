"""The time to write a round's report, beside the time to check it; its size; and the time to open it.

    python benchmarks/report.py PATH [--ruleset R]

Each time is the best of several tries. Opening needs playwright, and Chromium on PATH or in MLAUDIT_CHROMIUM.
The exit status is 1 if writing takes 15 s or more, or the file has 15 MB or more.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TRIES, MOST_SECONDS, MOST_MEGABYTES = 3, 15, 15
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]


def command_seconds(*arguments: str) -> float:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "mlaudit", *arguments], capture_output=True, text=True)
    if done.returncode > 1 or done.stderr:
        sys.exit(done.stderr)
    return time.perf_counter() - started


def opening_seconds(file: Path, chromium: str) -> list[tuple[float, float]]:
    """For each try: until the leaderboard can be used, and from a click on a result to its plots."""
    from playwright.sync_api import sync_playwright

    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        for _ in range(TRIES):
            page = browser.new_page(offline=True)
            started = time.perf_counter()
            page.goto(file.as_uri())
            page.locator("#shown", has_text="shown").wait_for()
            opened = time.perf_counter()
            page.locator("td.system a").first.click()
            page.locator("dialog .trace path").first.wait_for(state="attached")
            times.append((opened - started, time.perf_counter() - opened))
            page.close()
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path")
    args, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "report.html"
        commands = (["check"], ["report", "--output", str(file)])
        tries = [[command_seconds(*each, args.path, *flags) for each in commands] for _ in range(TRIES)]
        checking, writing = map(min, zip(*tries, strict=True))
        megabytes = file.stat().st_size / 1e6
        print(f"check   {checking:.2f} s")
        print(f"report  {writing:.2f} s, {writing / checking:.1f} times the check")
        print(f"size    {megabytes:.1f} MB")
        if chromium := os.environ.get("MLAUDIT_CHROMIUM") or shutil.which("chromium"):
            opening, plotting = map(min, zip(*opening_seconds(file, chromium), strict=True))
            print(f"open    {opening:.2f} s, and {plotting:.2f} s more for the first result's plots")
        else:
            print("open    not measured: no Chromium")
    return int(writing >= MOST_SECONDS or megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
