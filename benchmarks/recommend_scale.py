"""Time the recommend commands on a million invented ratings of 200,000 items.

    python benchmarks/recommend_scale.py [--ratings 1000000] [--keep FOLDER]

Users favour two of 400 themes, and a few items and users have most of the ratings.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

THEMES = 400


def invent(count: int, folder: Path) -> None:
    random = np.random.default_rng(0)
    users, items = count // 10, count // 5
    activity = random.lognormal(0, 1.1, users)
    user = random.choice(users, 2 * count, p=activity / activity.sum())
    theme = random.integers(THEMES, size=(users, 2))[user, random.integers(2, size=len(user))]
    theme = np.where(random.random(len(user)) < 0.2, random.zipf(1.5, len(user)) % THEMES, theme)
    place = ((items // THEMES + 1) ** random.random(len(user))).astype(int) - 1
    item = place * THEMES + theme
    item[:items] = np.arange(items)  # Every item is rated.
    stars = 4 + random.normal(0, 0.5, users)[user] + random.normal(0, 0.5, items)[item]
    ratings = {
        "user": user,
        "item": item,
        "rating": random.normal(stars, 0.7).round().clip(1, 5).astype(int),
        "timestamp": random.integers(1_500_000_000, 1_700_000_000, len(user)),
    }
    table = pd.DataFrame(ratings).drop_duplicates(["user", "item"]).head(count)
    table.sample(frac=1, random_state=0).to_csv(folder / "ratings.csv", index=False)
    words = random.zipf(1.2, (items, 5)) % 50_000
    details = {
        "item": np.arange(items),
        "title": [" ".join(f"w{word}" for word in row) for row in words.tolist()],
        "author": [f"Maker {n % (items // 10)}" for n in range(items)],
        "category": [f"Theme {n % THEMES}" for n in range(items)],
    }
    pd.DataFrame(details).to_csv(folder / "items.csv", index=False)
    table[["user", "item"]].head(100_000).to_csv(folder / "pairs.csv", index=False)


def timed(*arguments: object) -> None:
    """Run a recommend command, and print its time and its peak of memory."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "reviewmine", "recommend", *map(str, arguments)]
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    print(
        f"== {arguments[0]}: {usage.ru_utime + usage.ru_stime:.1f} CPU-seconds, "
        f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss / 1e6:.2f} GB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--ratings", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="an existing folder for the tables and the model")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        invent(options.ratings, work)
        model, out = work / "model", work / "out.csv"
        timed("train", work / "ratings.csv", "--items", work / "items.csv", "-o", model)
        timed("for-user", model, 1, "-o", out)
        timed("for-user", model, *range(1_000), "-o", out)
        timed("similar", model, 1, "-o", out)
        timed("predict", model, work / "pairs.csv", "-o", out)


if __name__ == "__main__":
    main()
