"""Every model learns, is accepted by scikit-learn, and predicts the same after loading."""

import json
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from invented import WordEncoder
from rated import rated_reviews
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score

from reviewmine import ratings
from reviewmine.errors import InputError, ModelError
from reviewmine.ratings import RatingClassifier
from reviewmine.ratings.models.features import Terms
from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.models.recipes import RECIPES
from reviewmine.ratings.models.trees import Forest
from reviewmine.ratings.rows import Corpus
from reviewmine.ratings.settings import MODELS
from reviewmine.ratings.texts import tokens

pytestmark = pytest.mark.filterwarnings(
    "error::FutureWarning", "error::DeprecationWarning:reviewmine", "error::RuntimeWarning"
)
OLD, NEW = rated_reviews(), rated_reviews(80, seed=1, noise=0).drop(columns="title")


def rows_of(texts):
    return Corpus(pd.DataFrame({"title": "", "text": texts}), "none", None).rows


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(tokens(OLD["text"].sum())))]
    BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 128}
    body = BertModel(BertConfig(vocab_size=len(words), hidden_size=64, **sizes))
    body.embeddings.word_embeddings.weight.data *= 5  # Words outweigh positions, as if pretrained.
    body.save_pretrained(folder)
    return str(folder)


def test_every_model_has_a_recipe():
    assert set(MODELS) - set(RECIPES) == {"auto"}


@pytest.mark.parametrize("name", sorted(set(MODELS) - {"auto", "surface", "bert"}))
def test_a_model_learns_and_predicts_the_same_after_loading(name, tmp_path, request):
    is_tuned = name == "transformer"
    encoder = request.getfixturevalue("tiny_bert") if is_tuned else WordEncoder()
    source = (rated_reviews(2500) if is_tuned else OLD).drop(columns="title")
    model = ratings.train(source, tmp_path / "model", model=name, task="three", encoder=encoder)
    before = model.predict(NEW)
    assert (before["predicted"] == before["given"]).mean() > 0.85
    assert np.allclose(before.filter(like="p_").sum(axis=1), 1, atol=1e-5)
    loaded = ratings.load(tmp_path / "model", encoder="gone" if is_tuned else encoder)
    pd.testing.assert_frame_equal(loaded.predict(NEW), before)
    some = loaded.predict(
        NEW[::-7].assign(text=lambda t: t["text"].mask(t.index == 79, "So " * 300))
    )
    assert np.allclose(some["p_neutral"][1:], before["p_neutral"][::-7][1:], atol=1e-4)


def test_the_surface_model_reads_marks_and_no_words():
    reviews = OLD.assign(text=OLD["text"] + np.where(OLD["stars"] < 3, "??", "!"))
    scores = [ratings.train(t, model="surface", task="binary").scores for t in (reviews, OLD)]
    assert scores[0]["model"]["accuracy"] == 1
    assert scores[1]["model"]["roc_area"] < 0.65


def test_the_real_encoder_gives_a_review_the_same_answer_in_any_company(tmp_path):
    model = ratings.train(OLD[:90], tmp_path / "model", model="embedding", task="binary")
    said = pd.DataFrame({"text": ["Awful lamp, it broke at once.", "Wonderful lamp, I love it."]})
    found = ratings.load(tmp_path / "model").predict(pd.concat([said, NEW[["text"]][:5]]))
    assert found["p_negative"].iloc[0] > found["p_negative"].iloc[1]
    assert np.allclose(model.predict(said)["p_negative"], found["p_negative"][:2], atol=0.02)


def test_scikit_learn_can_clone_validate_and_search_it():
    classifier = RatingClassifier("bayes", features=[])
    assert is_classifier(classifier)
    with pytest.raises(NotFittedError):
        clone(classifier).predict(["Superb"])
    assert cross_val_score(classifier, OLD["text"].tolist(), OLD["stars"], cv=2).min() > 0.8
    grid = GridSearchCV(
        classifier, {"model": ["surface", "logistic"]}, scoring="neg_log_loss", cv=2
    )
    assert grid.fit(OLD, OLD["stars"]).best_params_ == {"model": "logistic"}


def test_the_classifier_takes_any_labels_and_kind_of_frame():
    labels = np.where(OLD["stars"] < 3, "sad", "glad")
    fitted = RatingClassifier("stack").fit(pl.from_pandas(OLD), labels, stars=OLD["stars"])
    assert fitted.classes_.tolist() == ["glad", "sad"]
    said = ["She finds the lamp useless.", "She finds the lamp superb.", "", None]
    assert fitted.predict(said)[:2].tolist() == ["sad", "glad"]
    assert fitted.predict_proba([]).shape == (0, 2)
    with pytest.raises(InputError, match="column 'text'"):
        fitted.predict(OLD.drop(columns="text"))


@pytest.mark.parametrize("normalise", ["stem", "lemma"])
def test_base_forms_carry_over_to_other_endings(normalise):
    things = OLD["text"].str.rsplit(n=1).str[0]
    texts = things + np.where(OLD["stars"] < 3, " cracked", " shines")
    gaps = []
    for how in (normalise, "none"):
        fitted = RatingClassifier("logistic", normalise=how).fit(texts, OLD["stars"] < 3)
        gaps.append(np.subtract(*fitted.predict_proba(["cracks", "shine"])[:, 1]))
    assert gaps[0] > 0.5
    assert gaps[1] == 0


def test_text_without_spaces_is_learnt():
    endings = np.where(OLD["stars"] < 3, "质量很差", "质量很好")
    texts = [f"第{chr(0x4E00 + number)}次购买{ending}" for number, ending in enumerate(endings)]
    fitted = RatingClassifier("logistic").fit(texts, OLD["stars"] < 3)
    assert fitted.predict(["这盏灯很差", "这盏灯很好"]).tolist() == [True, False]


@pytest.mark.parametrize("name", ["logistic", "bayes", "svd", "stack"])
def test_texts_with_nothing_in_common_do_no_harm(name):
    reviews = pd.DataFrame({"text": [f"word{n}" for n in range(40)], "stars": [1, 5] * 20})
    model = ratings.train(reviews, model=name, text_column="text")
    assert "hardly better than guessing" in model.about["caveats"][0]


def test_tfidf_agrees_with_scikit_learn():
    theirs = TfidfVectorizer(
        tokenizer=tokens, token_pattern=None, ngram_range=(1, 2), min_df=2, sublinear_tf=True
    )
    expected = theirs.fit(OLD["text"]).transform(NEW["text"])
    found = Terms.fit(rows_of(OLD["text"]), "text")(rows_of(NEW["text"]))
    assert np.allclose((found @ found.T).toarray(), (expected @ expected.T).toarray(), atol=1e-5)


def test_the_saved_forest_agrees_with_scikit_learn():
    matrix = sparse.random_array((200, 12), density=0.4, format="csr", dtype=np.float32, rng=0)
    labels = 2 * (matrix.toarray()[:, :3].sum(axis=1) > 0.5)
    ours = Forest.fit(matrix, Lesson(None, labels, 3, labels))(matrix)
    theirs = RandomForestClassifier(150, min_samples_leaf=3, random_state=0).fit(matrix, labels)
    assert np.allclose(np.exp(ours)[:, [0, 2]], theirs.predict_proba(matrix), atol=2e-4)


def test_a_missing_extra_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(ModelError, match=r"pip install '\.\[ratings\]'"):
        ratings.train(OLD, model="xgboost")


def test_a_saved_model_holds_no_pickle_and_no_review(tmp_path):
    folder = ratings.train(OLD, tmp_path / "model", model="stack").folder
    assert json.loads((folder / "model.json").read_text())["format"] == 1
    with np.load(folder / "arrays.npz", allow_pickle=False) as arrays:
        assert all(array.dtype.kind in "fiu" for array in arrays.values())
    assert "put it in" not in (folder / "parts.json").read_text()
    (folder / "arrays.npz").write_bytes(b"")
    with pytest.raises(ModelError, match="damaged"):
        ratings.load(folder)


def test_a_model_trained_with_an_encoder_object_asks_for_it(tmp_path):
    ratings.train(OLD, tmp_path / "model", model="embedding", encoder=WordEncoder())
    with pytest.raises(ModelError, match="encoder="):
        ratings.load(tmp_path / "model")
    with pytest.raises(ModelError, match="96"):
        ratings.load(tmp_path / "model", encoder=WordEncoder(8)).predict(NEW)
