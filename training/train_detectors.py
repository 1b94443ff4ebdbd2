"""Train the detectors in reviewmine/mining/weights. See README.md beside this file.

python training/train_detectors.py polarity.csv.gz
"""

import argparse
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import MiniBatchKMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neural_network import MLPClassifier
from train import HERE, logistic, read_public, read_tsv, save

from reviewmine.encoders import Embedder, TransformerEncoder, Vectors, text_key, unit
from reviewmine.mining.brands import masked, names_in
from reviewmine.mining.detectors import KINDS, NAME, ByMeaning, ByWords, cues, present
from reviewmine.mining.heads import MODELS

FLAGS = KINDS[:3]
MARKED = re.compile(r"[\[<{]([^\]>}]+)[\]>}]")
NETWORKS, HIDDEN = 4, 40
EXAMPLES = 192


def read_rows(polarity_csv: Path) -> pd.DataFrame:
    """Return each row's `text`, the same with its names `masked`, and 1, 0 or NaN for each kind."""
    tables = []
    for kind in FLAGS:
        table = read_tsv(HERE / "flags" / f"{kind}.tsv")
        tables.append(table.assign(**{kind: (table["flag"] == kind) * 1.0}))
    tables[-1]["rival"] = (tables[-1]["flag"] != "none") * 1.0
    statements = read_tsv(HERE / "statements.tsv")
    tables.append(statements.assign(statement=(statements["grade"] == 2) * 1.0))

    public = read_public(polarity_csv).query("source != 'pros-cons'")
    plain = pd.concat([*map(read_tsv, sorted((HERE / "invented").glob("*.tsv"))), public])
    plain = plain[["text"]].drop_duplicates()
    plain = plain.assign(is_plain=True, **dict.fromkeys([*FLAGS, "rival"], 0.0))
    for kind, found in read_tsv(HERE / "flags" / "found.tsv").groupby("kind"):
        labels = plain["text"].map(text_key).map(found.set_index("key")["label"])
        plain[kind] = labels.fillna(plain.get(kind, np.nan)).replace(-1, np.nan)
    rows = pd.concat([*tables, plain], ignore_index=True)
    texts = rows["text"].str.replace(MARKED, r"\1", regex=True)
    names = names_in(texts.tolist())
    return rows.assign(
        text=texts,
        masked=[masked(MARKED.sub(NAME, text), names) for text in rows["text"]],
        is_plain=rows["is_plain"].notna(),
    )


def train_words(rows: pd.DataFrame) -> dict[str, np.ndarray]:
    counter = CountVectorizer(analyzer=cues, min_df=2).fit(rows["masked"][~rows["is_plain"]])
    known = np.array([cue for cue in counter.get_feature_names_out() if len(cue) <= 28])
    used = present(rows["masked"], known)
    weights, peaks = [], []
    for kind in KINDS:
        label = rows[kind].to_numpy()
        weights.append(logistic(used, label == 1, ~np.isnan(label), 1, balanced=True)[:, 0])
        with_kind, without = (np.asarray(used[label == k].sum(axis=0)).ravel() for k in (1, 0))
        peaks.append(np.maximum(0, np.log((with_kind + 0.1) / (without + 2)) + 3))
    return {"cues": known, "weights": np.array(weights), "peaks": np.array(peaks)}


def centres(vectors: Vectors) -> Vectors:
    return unit(MiniBatchKMeans(EXAMPLES, random_state=0).fit(vectors).cluster_centers_)


def train_meaning(vectors: Vectors, rows: pd.DataFrame) -> dict[str, np.ndarray]:
    hidden, output, examples = [], [], []
    scale = 10  # Unit vectors are too short for the network to learn from quickly.
    for kind in KINDS:
        label = rows[kind].to_numpy()
        known = ~np.isnan(label)
        networks = [
            MLPClassifier([HIDDEN], alpha=0.1, max_iter=15, random_state=seed)
            for seed in range(NETWORKS)
        ]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for network in networks:
                network.fit(scale * vectors[known], label[known])
        # Side by side they are one wider network, which gives the mean of their logits.
        hidden.append(
            np.hstack([np.vstack([scale * it.coefs_[0], it.intercepts_[0]]) for it in networks])
        )
        intercept = sum(it.intercepts_[1] for it in networks)
        output.append(np.r_[*(it.coefs_[1][:, 0] for it in networks), intercept] / NETWORKS)
        examples.append([centres(vectors[label == each]) for each in (1, 0)])
    return {"hidden": np.array(hidden), "output": np.array(output), "examples": np.array(examples)}


def train_brand(embed: Embedder) -> Vectors:
    names = read_tsv(HERE / "flags" / "names.tsv")
    vectors = embed(names["name"].str.lower().tolist())
    return logistic(vectors, names["brand"], np.ones(len(names)), 10, balanced=True)[:, 0]


def read_blend(encoder: str, signs: list[str]) -> np.ndarray:
    """Return a row of weights for each kind, for when there are only these signs."""
    table = pd.read_csv(HERE / "flags" / "blends.tsv", sep="\t").set_index("kind")
    has_these = (table.drop(columns=["encoder", "intercept"]).notna().sum(axis=1)) == len(signs)
    rows = table[has_these & (table["encoder"] == encoder.rpartition("/")[2])]
    return rows.loc[list(KINDS), [*signs, "intercept"]].to_numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("polarity_csv", type=Path, help="columns: text, polarity, source")
    rows = read_rows(parser.parse_args().polarity_csv)
    by_words, by_meaning = ["words", "peak"], ["network", "near"]
    save("cues", ByWords(**train_words(rows), blend=read_blend("none", by_words)))
    for model in MODELS:
        embed = Embedder(TransformerEncoder(model))
        trained = ByMeaning(
            **train_meaning(embed(rows["text"].tolist()), rows),
            blend=read_blend(model, by_meaning),
            with_words=read_blend(model, by_meaning + by_words),
            brand=train_brand(embed),
        )
        save(f"{model}-detectors", trained)


if __name__ == "__main__":
    main()
