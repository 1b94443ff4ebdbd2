"""Print each recommender's figures on held-out ratings, as the mean of several splits.

python benchmarks/recommend.py ratings.csv [--items items.csv] [--split time] [--seeds 3]
"""

import argparse
import time
from types import SimpleNamespace

import pandas as pd

from reviewmine import recommend
from reviewmine.encoders import FAST_MODEL, Embedder, TransformerEncoder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ratings")
    parser.add_argument("--items")
    parser.add_argument("--split", default="random")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    # The default encoder for English, which here embeds each item once for all the seeds.
    encoder = SimpleNamespace(encode=Embedder(TransformerEncoder(FAST_MODEL)))
    results = []
    for seed in range(options.seeds):
        start = time.process_time()
        model = recommend.train(
            options.ratings, items=options.items, split=options.split, seed=seed, encoder=encoder
        )
        blend, seconds = model.results.loc["blend"], time.process_time() - start
        print(
            f"Seed {seed}: Recall@10 {blend['recall']:.4f}, RMSE {blend['rmse']:.4f}, "
            f"trained in {seconds:.0f} CPU-seconds",
            flush=True,
        )
        results.append(model.results)
    print(pd.concat(results).groupby("model", sort=False).mean().round(4).to_string())
    start = time.process_time()
    model.for_user(model.users)
    print(
        f"Suggested to {len(model.users):,} users in {time.process_time() - start:.1f} CPU-seconds"
    )


if __name__ == "__main__":
    main()
