"""Swap the stars of some 1- and 5-star reviews, train on the file, and see which are flagged."""

import argparse

import reviewmine
from reviewmine import ratings

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file")
parser.add_argument("--model", default="stack")
given = parser.parse_args()

reviews = reviewmine.convert(given.file).query("text != ''")[["title", "text", "stars"]]
swapped = reviews.query("stars in (1, 5)").sample(frac=0.02, random_state=0).index
reviews.loc[swapped, "stars"] = 6 - reviews.loc[swapped, "stars"]
flagged = ratings.train(reviews, model=given.model).predict(reviews)["disagrees"]
others = flagged.drop(swapped)
print(f"Flagged {flagged[swapped].mean():.1%} of the {len(swapped):,} swapped reviews,")
print(f"and {others.mean():.1%} of the {len(others):,} others.")
