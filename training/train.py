"""Train the heads in reviewmine/mining/weights. See README.md beside this file.

python training/train.py polarity.csv.gz
"""

import argparse
import csv
import html
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from reviewmine.encoders import Embedder, TransformerEncoder, Vectors, text_key, unit
from reviewmine.mining.heads import MODELS, Heads, Lexicon, damp, path_of
from reviewmine.mining.sentiment import term_weights, terms

HERE = Path(__file__).parent
WORDING_DIRECTIONS = 192


def read_tsv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)


def read_public(polarity_csv: Path) -> pd.DataFrame:
    public = pd.read_csv(polarity_csv, keep_default_na=False)
    public["text"] = [" ".join(html.unescape(html.unescape(t)).split()) for t in public["text"]]
    return public[public["text"] != ""].drop_duplicates("text")


def read_rows(polarity_csv: Path, leave_out: list[str]) -> pd.DataFrame:
    """Return all training rows, with the weight of each for polarity and for neutrality."""
    paths = [p for p in sorted((HERE / "invented").glob("*.tsv")) if p.stem not in leave_out]
    invented = pd.concat(map(read_tsv, paths)).assign(sign_weight=1.0, neutral_weight=1.0)
    public = read_public(polarity_csv)
    # A 0 only means that no opinion was marked. Those rows take a model's label, or are left out.
    relabelled = pd.read_csv(HERE / "unmarked.tsv", sep="\t", index_col="key")["polarity"]
    marked = public["polarity"].where(public["polarity"] != 0)
    public["polarity"] = marked.fillna(public["text"].map(text_key).map(relabelled))
    public = public.dropna(subset="polarity").astype({"polarity": int})
    # The pros and cons are many, are lists rather than sentences, and hold no neutral rows.
    is_list = public["source"] == "pros-cons"
    public = public.assign(
        aspect="",
        sign_weight=np.where(is_list, 0.15, 1),
        neutral_weight=np.select([is_list, public["polarity"] == 0], [0, 4], 1),
    )
    return pd.concat([invented, public], ignore_index=True)


def logistic(inputs, targets, weights, strength: float, balanced: bool = False) -> Vectors:
    """Fit on the rows of non-zero weight. Return a column a class, with the intercept last."""
    rows = np.flatnonzero(weights)
    model = LogisticRegression(
        alpha=1 / strength, max_iter=500, class_weight="balanced" if balanced else None
    )
    model.fit(inputs[rows], np.asarray(targets)[rows], np.asarray(weights)[rows])
    return np.vstack([model.coef_.T, model.intercept_])


def sentiment(inputs, rows: pd.DataFrame) -> Vectors:
    has_opinion = rows["polarity"] != 0
    sign = logistic(inputs, rows["polarity"], rows["sign_weight"] * has_opinion, 10, balanced=True)
    return np.hstack([sign, logistic(inputs, ~has_opinion, rows["neutral_weight"], 3)])


def wording(vectors: Vectors, aspects: pd.Series) -> Vectors:
    """Whiten, softly, the scatter of sentences around their own aspect."""
    centres = pd.DataFrame(vectors).groupby(aspects.to_numpy()).transform("mean").to_numpy()
    variances, directions = np.linalg.eigh(np.cov((vectors - centres).T))
    floor = 2 * variances.mean()
    keep = np.sqrt((variances[-WORDING_DIRECTIONS] + floor) / (variances + floor))
    return (directions * np.sqrt(np.maximum(0, 1 - keep))).T[-WORDING_DIRECTIONS:]


def read_names(catalogue: pd.DataFrame) -> list[str]:
    lines = (HERE / "names.txt").read_text().splitlines()
    listed = {line for line in lines if line and not line.startswith("#")}
    return sorted(listed.union(*catalogue["labels"].str.split("|")))


def train_heads(embed: Embedder, rows: pd.DataFrame) -> Heads:
    vectors = embed(rows["text"].tolist())
    catalogue = read_tsv(HERE / "aspects.tsv")
    catalogue = catalogue[catalogue["aspect"].isin(rows["aspect"])]
    classes = pd.Index([*catalogue["aspect"], "+", "general", "none"])
    kind = classes.get_indexer(rows["aspect"].str.replace(r"^\+.*", "+", regex=True))
    labelled = kind >= 0
    evened = np.sqrt(150 / np.bincount(kind[labelled]))[kind] * labelled
    specific = labelled & ~rows["aspect"].isin(["general", "none"]).to_numpy()
    directions = wording(vectors[specific], rows["aspect"][specific])
    subjects = unit(damp(vectors - vectors[labelled].mean(axis=0), directions))
    names = read_names(catalogue)
    return Heads(
        sentiment=sentiment(vectors, rows),
        kinds=logistic(vectors, kind, evened, 10),
        wording=directions,
        anchors=unit(np.array([subjects[kind == k].mean(axis=0) for k in range(len(catalogue))])),
        labels=catalogue["labels"].to_numpy(str),
        names=np.array(names),
        name_vectors=embed([name.lower() for name in names]),
    )


def train_lexicon(rows: pd.DataFrame) -> Lexicon:
    counter = TfidfVectorizer(analyzer=terms, min_df=3).fit(rows["text"])
    vocabulary = counter.get_feature_names_out().astype(str)
    short = np.char.str_len(vocabulary) <= 28
    vocabulary, idf = vocabulary[short].astype("U28"), counter.idf_[short]
    return Lexicon(vocabulary, idf, sentiment(term_weights(rows["text"], vocabulary, idf), rows))


def save(name: str, trained) -> None:
    arrays = asdict(trained).items()
    small = {key: a.astype(np.float16) if a.dtype.kind == "f" else a for key, a in arrays}
    np.savez_compressed(path_of(name), **small)
    print("Wrote", path_of(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("polarity_csv", type=Path, help="columns: text, polarity, source")
    parser.add_argument("--leave-out", nargs="*", default=[], metavar="INVENTED_SET")
    arguments = parser.parse_args()
    rows = read_rows(arguments.polarity_csv, arguments.leave_out)
    save("lexicon", train_lexicon(rows))
    for model in MODELS:
        save(model, train_heads(Embedder(TransformerEncoder(model)), rows))


if __name__ == "__main__":
    main()
