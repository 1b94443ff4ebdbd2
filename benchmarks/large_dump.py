"""Time `convert` with --sample and --product on a generated JSON Lines dump, plain and gzipped.

    python benchmarks/large_dump.py --gigabytes 2

The dump has the keys of the Amazon Reviews 2023 set, with texts put together from the invented
example's sentences. It is written to a temporary folder, which is removed afterwards.
"""

import argparse
import gzip
import json
import os
import random
import re
import shutil
import tempfile
from pathlib import Path

import pandas as pd
from against_stock import OURS, processor, timed

EXAMPLE = Path(__file__).parents[1] / "examples" / "invented-espresso-machine.csv"
PRODUCTS = 2_000
CASES = [
    "--sample 5000",
    "--sample 100000",
    "--product B000000042",
    "--product B000000042 --sample 500",
    "--since 2022-01-01 --verified-only --sample 5000",
]


def generate(path: Path, size: float) -> int:
    """Write reviews that all differ until the file has this many bytes, and return their number."""
    rng = random.Random(0)
    sentences = re.findall(r"\w[^.!?]+[.!?]", " ".join(pd.read_csv(EXAMPLE)["text"].dropna()))
    texts = [
        json.dumps(" ".join(rng.choices(sentences, k=rng.randint(1, 14)))) for _ in range(9973)
    ]
    rows = 0
    with path.open("wb") as file:
        while file.tell() < size:
            lines = (
                f'{{"rating": {n % 5 + 1}.0, "title": "Order {n}", "text": '
                f'{texts[n % len(texts)][:-1]} Order {n}.", "images": [], '
                f'"asin": "B{rng.randrange(PRODUCTS):09}", '
                f'"user_id": "AG{rng.getrandbits(104):026X}", '
                f'"timestamp": {1_400_000_000_000 + n * 7_919_003 % 290_000_000_000}, '
                f'"helpful_vote": {n % 7}, "verified_purchase": {"true" if n % 9 else "false"}}}\n'
                for n in range(rows, rows + 10_000)
            )
            file.write("".join(lines).encode())
            rows += 10_000
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--gigabytes", type=float, default=2)
    size = parser.parse_args().gigabytes * 1e9
    with tempfile.TemporaryDirectory() as folder:
        plain, packed, out = (Path(folder, n) for n in ("dump.jsonl", "dump.jsonl.gz", "out.csv"))
        rows = generate(plain, size)
        with plain.open("rb") as source, gzip.open(packed, "wb", compresslevel=1) as target:
            shutil.copyfileobj(source, target, 2**20)
        print(f"{processor()}; {rows:,} rows\n")
        print(
            "| File | Options | Reviews | Wall time | CPU time | Peak memory |",
            "|---" * 6 + "|",
            sep="\n",
        )
        for dump, cases in ((plain, CASES), (packed, CASES[:3:2])):
            for options in cases:
                before = os.times()
                wall, memory = timed([*OURS, "convert", dump, *options.split(), "-o", out])
                cpu = sum(os.times()[2:4]) - sum(before[2:4])  # Of the child processes.
                print(
                    f"| {dump.name}, {dump.stat().st_size / 1e9:.1f} GB | `{options}` | "
                    f"{len(pd.read_csv(out)):,} | {wall:.1f} s | {cpu:.1f} s | {memory:.2f} GB |"
                )


if __name__ == "__main__":
    main()
