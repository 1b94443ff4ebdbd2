"""Train the detectors in reviewmine/mining/weights. See README.md beside this file.

python training/train_detectors.py polarity.csv.gz
"""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neural_network import MLPClassifier
from train import HERE, logistic, read_public, read_tsv, save

from reviewmine.encoders import Embedder, TransformerEncoder, Vectors, text_key, unit
from reviewmine.mining.brands import OTHER, OWN, RIVAL, ROLES, Contexts, around
from reviewmine.mining.detectors import KINDS, Detectors, cues, present
from reviewmine.mining.heads import MODELS

MARKED = re.compile(r"\[([^\]]+)\]|<([^>]+)>|\{([^}]+)\}")
ROLE_OF_MARK = {"[": RIVAL, "<": OWN, "{": OTHER}
HIDDEN = 48
EXAMPLES = 256


def read_rows(polarity_csv: Path) -> pd.DataFrame:
    """Return each row's `text`, the same with its names `masked`, and 1, 0 or NaN for each kind."""
    flagged = [read_tsv(HERE / "flags" / f"{kind}.tsv").assign(kind=kind) for kind in KINDS[:-1]]
    tables = [
        table.assign(**{kind: (table["flag"] == kind) * 1.0})
        for kind, table in zip(KINDS, flagged, strict=False)
    ]
    statements = read_tsv(HERE / "statements.tsv")
    tables.append(statements.assign(statement=(statements["grade"] == 2) * 1.0))

    public = read_public(polarity_csv).query("source != 'pros-cons'")
    plain = pd.concat([*map(read_tsv, sorted((HERE / "invented").glob("*.tsv"))), public])
    plain = (
        plain[["text"]].drop_duplicates().assign(is_plain=True, **dict.fromkeys(KINDS[:-1], 0.0))
    )
    path = HERE / "flags" / "found.tsv"
    if path.exists():
        for (kind, label), found in read_tsv(path).groupby(["kind", "label"]):
            plain.loc[plain["text"].map(text_key).isin(found["key"]), kind] = label
    rows = pd.concat([*tables, plain], ignore_index=True)
    marked = rows["text"]
    return rows.assign(
        marked=marked,
        text=marked.str.replace(MARKED, lambda name: name[0][1:-1], regex=True),
        masked=marked.str.replace(MARKED, lambda name: ROLE_OF_MARK[name[0][0]], regex=True),
        is_plain=rows["is_plain"].notna(),
    )


def known_cues(items, read) -> np.ndarray:
    counter = CountVectorizer(analyzer=read, min_df=2).fit(items)
    return np.array([cue for cue in counter.get_feature_names_out() if len(cue) <= 28])


def train_contexts(rows: pd.DataFrame) -> Contexts:
    sides, roles = [], []
    for text in rows["marked"][rows["kind"] == "other-product"]:
        for name in MARKED.finditer(text):
            parts = text[: name.start()], text[name.end() :]
            sides.append(tuple(MARKED.sub(lambda other: other[0][1:-1], part) for part in parts))
            roles.append(ROLES.index(ROLE_OF_MARK[name[0][0]]))
    known = known_cues(sides, around)
    weights = logistic(present(sides, known, around), roles, np.ones(len(roles)), 1, balanced=True)
    return Contexts(known, weights)


def train_words(rows: pd.DataFrame) -> dict[str, np.ndarray]:
    known = known_cues(rows["masked"][~rows["is_plain"]], cues)
    used = present(rows["masked"], known, cues)
    weights, peaks = [], []
    for kind in KINDS:
        label = rows[kind].to_numpy()
        weights.append(logistic(used, label == 1, ~np.isnan(label), 1, balanced=True)[:, 0])
        with_kind, without = (np.asarray(used[label == k].sum(axis=0)).ravel() for k in (1, 0))
        peaks.append(np.maximum(0, np.log((with_kind + 0.1) / (without + 2)) + 3))
    return {"cues": known, "word_weights": np.array(weights), "peaks": np.array(peaks)}


def train_meaning(vectors: Vectors, rows: pd.DataFrame) -> dict[str, np.ndarray]:
    hidden, output, examples = [], [], []
    scale = 10  # Unit vectors are too short for the network to learn from quickly.
    for kind in KINDS:
        label = rows[kind].to_numpy()
        known = ~np.isnan(label)
        network = MLPClassifier([HIDDEN], alpha=0.1, max_iter=25, random_state=0)
        network.fit(scale * vectors[known], label[known])
        (first, second), (first_bias, second_bias) = network.coefs_, network.intercepts_
        hidden.append(np.vstack([scale * first, first_bias]))
        output.append(np.r_[second[:, 0], second_bias])
        groups = KMeans(EXAMPLES, random_state=0).fit(vectors[label == 1])
        examples.append(unit(groups.cluster_centers_))
    return {"hidden": np.array(hidden), "output": np.array(output), "examples": np.array(examples)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("polarity_csv", type=Path, help="columns: text, polarity, source")
    rows = read_rows(parser.parse_args().polarity_csv)
    save("contexts", train_contexts(rows))
    words = train_words(rows)
    for model in MODELS:
        vectors = Embedder(TransformerEncoder(model))(rows["text"].tolist())
        meaning = train_meaning(vectors, rows)
        save(f"{model}-detectors", Detectors(**words, **meaning, blend=np.zeros((4, 2, 5))))


if __name__ == "__main__":
    main()
