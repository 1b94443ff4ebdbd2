"""Score rating models on a file of reviews, and time them. Prints a Markdown table.

Of the rows that have a text, every fifth is the test set. `train` gets the title,
text and stars of the others, and `predict` the title and text of the test set.
"""

import argparse
import gc
import sqlite3
import time

import numpy as np
from sklearn.metrics import f1_score

import reviewmine
from reviewmine import ratings
from reviewmine.encoders import text_key
from reviewmine.progress import Progress
from reviewmine.ratings import budget
from reviewmine.ratings.meaning import Meaning, prefix
from reviewmine.ratings.settings import ENCODER
from reviewmine.ratings.tasks import CLASSES, labels


class Kept:
    """The default encoder, with its vectors kept in a file from run to run."""

    def __init__(self, path):
        self.meaning = Meaning(ENCODER, None, "auto", Progress())
        self.file = sqlite3.connect(path, timeout=60)
        self.file.execute("create table if not exists vectors (key text primary key, vector blob)")
        self.known = dict(self.file.execute("select key, vector from vectors"))

    def encode(self, texts):
        keys = {text: text_key(prefix(ENCODER) + text) for text in texts}
        if new := [text for text in keys if keys[text] not in self.known]:
            found = {keys[t]: v.tobytes() for t, v in zip(new, self.meaning(new), strict=True)}
            self.known |= found
            with self.file:
                self.file.executemany("insert or replace into vectors values (?, ?)", found.items())
        return [np.frombuffer(self.known[keys[text]], np.float32) for text in texts]


def timed(job, *arguments, **settings):
    start = time.process_time()
    return job(*arguments, **settings), time.process_time() - start


def row(name, truth, predicted, *rest):
    each = f1_score(truth, predicted, average=None, zero_division=0)
    figures = (each.mean(), each[0], np.abs(truth - predicted).mean())
    cells = [name, f"{np.mean(truth == predicted):.1%}", *(f"{x:.3f}" for x in figures), *rest]
    print("| " + " | ".join(cells) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--task", default="stars", choices=CLASSES)
    for name in ("minutes", "imbalance", "normalise", "encoder", "out"):
        parser.add_argument(f"--{name}")
    parser.add_argument("--fifth", type=int, default=0, help="the first test row, from 0 to 4")
    parser.add_argument("--rows", type=int, help="train on a random sample of this many rows")
    parser.add_argument("--tested", type=int, help="test on only the first so many test rows")
    parser.add_argument("--vectors", help="keep the vectors in this file, and time no embedding")
    parser.add_argument(
        "--cpu-clock",
        action="store_true",
        help="count --minutes in CPU time: with OMP_NUM_THREADS=1, as on one idle core",
    )
    given = parser.parse_args()
    gc.set_threshold(200_000)  # As the command does.
    if given.cpu_clock:
        budget.clock = time.process_time

    reviews = reviewmine.convert(given.file).query("text != ''")[["title", "text", "stars"]]
    is_test = np.arange(len(reviews)) % 5 == given.fifth
    training, test = reviews[~is_test], reviews[is_test][: given.tested]
    training = training.sample(given.rows, random_state=0) if given.rows else training
    taught, truth = (labels(part["stars"].to_numpy(), given.task) for part in (training, test))
    names = ("task", "minutes", "imbalance", "normalise", "encoder", "out")
    settings = {name: getattr(given, name) for name in names}
    if given.vectors:
        settings["encoder"] = Kept(given.vectors)

    print(f"{len(training):,} training rows, {len(test):,} test rows. Times are CPU-seconds.\n")
    print("| Model | Accuracy | Macro F1 | Lowest class's F1 | MAE | Train | Predict |")
    print("|---" * 7 + "|")
    row("commonest class", truth, np.full(len(truth), np.bincount(taught).argmax()), "", "")
    for name in given.models:
        model, training_time = timed(ratings.train, training, model=name, **settings)
        found, predicting_time = timed(model.predict, test[["title", "text"]], stars_column="none")
        predicted = np.array([model.classes.index(str(one)) for one in found["predicted"]])
        if name == "auto":
            name = f"auto: {model.name}, {model.about['reviews']['embedded']:,} embedded"
        row(name, truth, predicted, f"{training_time:.0f}", f"{predicting_time:.1f}")


if __name__ == "__main__":
    main()
