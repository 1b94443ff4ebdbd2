"""Nothing gives the answer away, and the figures mean what they say."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rated import rated_reviews
from scipy import sparse
from scipy.special import softmax
from sklearn.metrics import f1_score

from reviewmine import ratings
from reviewmine.ratings import tasks
from reviewmine.ratings.balance import balanced
from reviewmine.ratings.calibration import calibrate
from reviewmine.ratings.measures import measure
from reviewmine.ratings.splits import folds, held_out
from reviewmine.ratings.texts import fair_title

NOISE = rated_reviews(500, noise=1, shares=(1, 0, 0, 0, 1))
"""The words say nothing of the stars."""


def area(reviews, model="logistic", **options):
    return ratings.train(reviews, model=model, task="binary", **options).scores["model"]["roc_area"]


def test_the_tasks_cut_the_stars_where_they_should():
    stars = np.array([1, 2, 2.5, 2.8, 3, 3.5, 4, 5])
    assert tasks.labels(stars, "stars").tolist() == [0, 1, 2, 2, 2, 3, 3, 4]
    assert tasks.labels(stars, "three").tolist() == [0, 0, 1, 1, 1, 2, 2, 2]
    assert tasks.labels(stars, "binary").tolist() == [0, 0, 0, 0, 1, 1, 1, 1]


def test_a_title_that_restates_the_stars_is_not_read():
    is_low = NOISE["stars"] == 1
    assert area(NOISE.assign(title=np.where(is_low, "One Star", "Five Stars"))) < 0.65
    assert area(NOISE.assign(title=np.where(is_low, "Bad lamp", "Good lamp"))) == 1
    assert [fair_title(t) for t in ("★★★★☆", "4/5", "5 stars!", ":)")] == ["", "", "", ":)"]


def test_another_column_is_read_only_when_asked_for(tmp_path):
    reviews = NOISE.assign(**{"Recommended IND": (NOISE["stars"] > 3).astype(int)})
    assert area(reviews, "stack") < 0.65
    asked = {"model": "stack", "task": "binary", "features": "recommended_ind"}
    model = ratings.train(reviews, tmp_path / "model", **asked)
    assert model.scores["model"]["accuracy"] == 1
    assert any("flatter" in caveat for caveat in model.about["caveats"])
    new = pd.DataFrame({"text": ["A lamp, and so on."] * 2, "Recommended IND": [0, 1]})
    found = ratings.load(tmp_path / "model").predict(new, stars_column="none")
    assert found["predicted"].tolist() == ["negative", "positive"]
    respelt = reviews.astype({"Recommended IND": float})
    pd.testing.assert_frame_equal(model.predict(respelt), model.predict(reviews))


@pytest.mark.parametrize("cells", [("North", "South"), ("$1,200.50", "4,5"), ("", "7")])
def test_a_feature_may_be_words_or_numbers_as_people_write_them(cells):
    reviews = NOISE.assign(kind=np.where(NOISE["stars"] == 1, *cells))
    assert area(reviews, "stack", features=["kind"]) == 1


@pytest.mark.parametrize("imbalance", ["none", "oversample", "smote"])
def test_neither_copies_nor_resampling_make_noise_look_learnable(imbalance):
    stars = np.where(np.random.default_rng(0).random(400) < 0.25, 1, 5)
    texts = [f"Order{number} came{number} today" for number in range(400)]
    copies = [pd.DataFrame({"text": texts, "stars": stars})] * 2
    copies.append(copies[0].assign(text=lambda table: table["text"].str.upper() + "!"))
    model = ratings.train(pd.concat(copies), model="logistic", task="binary", imbalance=imbalance)
    assert model.scores["model"]["roc_area"] < 0.65
    losses = model.leaderboard.set_index("model")["log_loss"]
    assert losses["logistic"] > 0.95 * losses["commonest class"]


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 4)), min_size=1), st.integers(2, 6))
@settings(derandomize=True, max_examples=60, deadline=None)
def test_no_group_straddles_a_split(rows, count):
    groups, labels = np.array(rows).T
    for sides in (folds(groups, labels, count, 0), held_out(groups, labels, count, 100, 0)):
        assert pd.Series(sides).groupby(groups).nunique().max() == 1


def test_folds_keep_the_shares_of_the_classes():
    labels = np.repeat([0, 1], [10, 90])
    assert np.bincount(folds(np.arange(100), labels, 5, 0)[:10]).tolist() == [2] * 5


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("how", ["weights", "oversample", "smote"])
def test_balancing_makes_the_classes_weigh_the_same(how, kind):
    labels = np.repeat([0, 2, 3], [20, 6, 1])
    points = np.random.default_rng(0).random((27, 2)) + 10 * labels[:, None]
    matrix, grown, weights = balanced(kind(points), labels, how, 0)
    totals = np.bincount(grown, weights)[[0, 2, 3]]
    assert np.allclose(totals, totals[0])
    dense = sparse.csr_array(matrix).toarray()
    assert (dense // 10 == grown[:, None]).all()
    assert (len(np.unique(dense.round(4), axis=0)) > 27) == (how == "smote")


def test_calibration_undoes_overconfidence_and_a_shifted_prior():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=(6000, 3)) + np.array([-2.5, -1, 1])
    labels = (truth + rng.gumbel(size=truth.shape)).argmax(axis=1)
    scores = 4 * truth + np.array([6, 0, -3])
    plain, leaning = (calibrate(scores, labels, metric) for metric in ("accuracy", "macro-f1"))
    found = plain.probabilities(scores)
    assert np.abs(found - softmax(truth, axis=1)).mean() < 0.01
    assert np.array_equal(leaning.probabilities(scores), found)
    f1 = [f1_score(labels, each.choose(found), average="macro") for each in (plain, leaning)]
    assert f1[1] > f1[0] + 0.02


def test_the_measures_of_a_small_case():
    first = np.array([0.9, 0.4, 0.6, 0.2, 0.1])
    probabilities = np.column_stack([first, np.zeros(5), 1 - first])
    found = measure(np.array([0, 0, 2, 2, 2]), probabilities, probabilities.argmax(axis=1))
    assert found.confusion.tolist() == [[1, 0, 1], [0, 0, 0], [1, 0, 2]]
    assert found.overall["accuracy"] == 0.6
    assert found.overall["mean_absolute_error"] == 0.8
    assert found.overall["macro_f1"] == pytest.approx((1 / 2 + 2 / 3) / 2)
    assert found.classes["roc_area"].tolist() == pytest.approx([5 / 6, np.nan, 5 / 6], nan_ok=True)


def test_wrong_stars_are_found_even_in_the_training_file():
    reviews = rated_reviews(600, noise=0)
    reviews["text"] += [f" Order {n} of lot {n}, ref {n}." for n in range(600)]
    wrong = reviews.index[reviews["stars"].isin([1, 5])][::30]
    reviews.loc[wrong, "stars"] = 6 - reviews.loc[wrong, "stars"]
    found = ratings.train(reviews, model="logistic").predict(reviews)
    assert found["trained_on"].all()
    flagged = set(found.index[found["disagrees"]])
    assert flagged <= set(wrong)
    assert len(flagged) >= 0.75 * len(wrong)


def test_a_rare_rating_is_not_flagged_merely_for_being_rare():
    reviews = rated_reviews(600, noise=1, shares=(1, 0, 0, 0, 20))
    found = ratings.train(reviews, model="logistic", task="binary").predict(reviews)
    assert found["disagrees"].sum() <= 1
