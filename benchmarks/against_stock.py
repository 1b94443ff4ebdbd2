"""Time reviewmine beside the stock recipe: whole process, models on disk, every output written.

    python benchmarks/against_stock.py reference.py reviews.csv --text-column content

Run it on a quiet machine. Both sides first run on a few reviews, so that their models are on
disk and numba's cache is warm; then they take turns.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

OURS = [sys.executable, "-m", "reviewmine"]


def timed(command: list) -> tuple[float, float]:
    """Return a command's wall time in seconds, and its peak memory in GB."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read()[-2000:]}")
    return seconds, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def processor() -> str:
    about = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", about.read_text() if about.exists() else "")
    return f"{named[1] if named else platform.processor()}, {os.cpu_count()} cores"


def commands(arguments: argparse.Namespace, reviews: Path, out: Path) -> dict[str, list]:
    source = [reviews, "--text-column", arguments.text_column]
    analyze = [*OURS, "analyze", *source]
    return {
        "stock recipe": [sys.executable, arguments.reference, *source, "-o", out / "stock"],
        "analyze": [*analyze, "-o", out / "default"],
        "analyze --precision int8": [*analyze, "--precision", "int8", "-o", out / "int8"],
        "analyze --fast": [*analyze, "--fast", "-o", out / "fast"],
        "relabel": [*OURS, "relabel", out / "default"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("reference", type=Path, help="the stock recipe's script")
    parser.add_argument("reviews", type=Path, help="a CSV file of reviews")
    parser.add_argument("--text-column", default="text")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        few, out = Path(folder, "few.csv"), Path(folder, "out")
        pd.read_csv(arguments.reviews, nrows=60).to_csv(few, index=False)
        for reviews in (few, *[arguments.reviews] * arguments.rounds):
            for case, command in commands(arguments, reviews, out).items():
                measured = timed(command)
                rows += [] if reviews == few else [(case, *measured)]
            shutil.rmtree(out)
    table = pd.DataFrame(rows, columns=["case", "seconds", "GB"])
    table = table.groupby("case", sort=False).median()
    print(f"{arguments.reviews.name}; {processor()}; median of {arguments.rounds}")
    table["times as fast"] = table.loc["stock recipe", "seconds"] / table["seconds"]
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
