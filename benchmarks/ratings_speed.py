"""Time `ratings train` and `ratings predict` as whole processes, on few and on many reviews.

A size above the file's own is made of pairs of half reviews with the same stars. The reviews to
predict are made so too, so that none was trained on. Prints a Markdown table.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import reviewmine


def spliced(reviews, count, seed):
    first = reviews.sample(count, replace=True, random_state=seed).sort_values("stars")
    second = first.sample(frac=1, random_state=seed).sort_values("stars", kind="stable")
    pairs = zip(first["text"], second["text"], strict=True)
    return first.assign(text=[a[: len(a) // 2] + " " + b[len(b) // 2 :] for a, b in pairs])


def cost(*arguments):
    command = [sys.executable, "-m", "reviewmine", "ratings", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    return f"{used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss / 2**20:.1f} GB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("jobs", nargs="+", metavar="MODEL:REVIEWS")
    given = parser.parse_args()
    reviews = reviewmine.convert(given.file).query("text != ''")[["title", "text", "stars"]]
    reviews = reviews.iloc[np.random.default_rng(0).permutation(len(reviews))]
    print("| Model | Reviews | `train` | `predict` |\n|---|---|---|---|")
    for job in given.jobs:
        name, count = job.split(":")[0], int(job.split(":")[1])
        with tempfile.TemporaryDirectory() as folder:
            old, new, model, out = (Path(folder, n) for n in ("a.csv", "b.csv", "model", "c.csv"))
            training = reviews[:count] if count <= len(reviews) else spliced(reviews, count, 0)
            training.to_csv(old, index=False)
            spliced(reviews, count, 1).to_csv(new, index=False)
            costs = (
                cost("train", old, "-o", model, "--model", name),
                cost("predict", model, new, "-o", out),
            )
        print(f"| `{name}` | {count:,} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    main()
