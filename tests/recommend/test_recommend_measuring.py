"""The figures are right, and come from rows that nothing was fitted to."""

import bookshop
import numpy as np
import pandas as pd
import pytest

from reviewmine import ReviewmineError, recommend
from reviewmine.recommend import summary
from reviewmine.recommend.arrays import top
from reviewmine.recommend.measuring import hits
from reviewmine.recommend.models.neighbours import fit_together
from reviewmine.recommend.models.ridge import fit_ridge
from reviewmine.recommend.ratings import Ratings
from reviewmine.recommend.splitting import hold_out


def ratings_of(seen):
    user, item = np.nonzero(seen)
    return Ratings(user, item, np.full(len(user), 4.0), item * 0, *seen.shape, 1, 5)


def noise(users, items, each, seed=0):
    random = np.random.default_rng(seed)
    rows = [
        (f"u{user}", f"i{item}", random.integers(1, 6))
        for user in range(users)
        for item in random.choice(items, each, replace=False)
    ]
    return pd.DataFrame(rows, columns=["user", "item", "rating"])


def test_recall_counts_all_held_out_items():
    seen = np.zeros((2, 40))
    seen[0, :20] = seen[1, 31] = 1
    found = hits(ratings_of(seen), np.arange(2), np.array([range(10), range(30, 40)]))
    assert found.recall.tolist() == [0.5, 1]
    assert found.ndcg == pytest.approx([1, 1 / np.log2(3)])


def test_nothing_is_learnt_from_noise():
    model = recommend.train(noise(300, 200, 10))
    assert model.results["recall"].max() < 0.09  # Chance is 0.05.
    assert model.results["rmse"].min() > 1.35  # The ratings' spread is 1.41.
    assert "not clearly better" in summary.caveats(model.evaluation, "blend")[0]


def test_the_latest_fifth_is_held_out_and_then_learnt_from(shop):
    late = shop[:300].assign(user="late " + shop["user"], date="2026-06-01")
    model = recommend.train(pd.concat([late, shop]), model="graph")
    evaluation = model.evaluation
    assert (evaluation.split, evaluation.first_day, evaluation.rows) == ("time", "2026-06-01", 300)
    assert evaluation.new_users == evaluation.users == 30
    assert model.items["ratings"].sum() == 1500
    assert not model.for_user("late Sea-reader0")["reason"].str.startswith("Popular").any()


def test_a_split_shares_no_row():
    whole = ratings_of(np.random.default_rng(0).random((30, 50)) < 0.2)
    known, held = hold_out(whole, "random", 0)
    assert len(held) == round(len(whole) / 5)
    assert ((known.seen + held.seen) != whole.seen).nnz == 0


def test_the_order_of_the_rows_changes_nothing(shop):
    first, second = (
        recommend.train(table, items=bookshop.books(), encoder="none")
        for table in (shop, shop.sample(frac=1, random_state=1))
    )
    pd.testing.assert_frame_equal(first.results, second.results)
    pd.testing.assert_frame_equal(first.for_user(first.users), second.for_user(first.users))


@pytest.mark.parametrize("shape", [(40, 15), (15, 40)], ids=["among items", "among users"])
def test_the_ridge_equals_a_regression_for_each_item(shape):
    seen = (np.random.default_rng(0).random(shape) < 0.3).astype(float)
    ratings, expected = ratings_of(seen), np.zeros(shape)
    for item in range(shape[1]):
        others = np.delete(seen, item, axis=1)
        gram = others.T @ others + 5 * np.eye(shape[1] - 1)
        expected[:, item] = others @ np.linalg.solve(gram, others.T @ seen[:, item])
    scores = fit_ridge(ratings, 5, 0).scores(ratings, np.arange(shape[0]))
    assert scores[seen == 0] == pytest.approx(expected[seen == 0], abs=1e-4)


def test_shared_raters_are_counted():
    seen = (np.random.default_rng(0).random((60, 25)) < 0.2).astype(float)
    shared = seen.T @ seen * (1 - np.eye(25))
    assert (fit_together(ratings_of(seen)).toarray() == shared * (shared > 1)).all()


@pytest.mark.parametrize("width", [3, 100, 5_003])
def test_the_best_scores_are_found(width):
    scores = np.random.default_rng(width).random((20, width))
    assert (top(scores, 10) == np.argsort(-scores, axis=1)[:, :10]).all()


def test_a_large_catalogue_gets_no_dense_matrix(tmp_path):
    table = noise(6_000, 20_000, 2)
    with pytest.raises(ReviewmineError, match="at most 5,000"):
        recommend.train(table, model="ridge")
    recommend.train(table, tmp_path / "model", model="graph")
    assert (tmp_path / "model" / "arrays.npz").stat().st_size < 2e6


ODD_SHOPS = {
    "the fewest": noise(6, 8, 5),
    "all rate all": noise(10, 4, 4),
    "one mark": noise(10, 8, 4).assign(rating=5),
    "no item shared": noise(10, 8, 4).assign(item=[f"i{n}" for n in range(40)], date="2025-01-01"),
    "one rating": noise(10, 8, 4).assign(rating=["5"] + [""] * 39),
    "one review": noise(10, 8, 4).assign(review=["The plot drags"] * 2 + [""] * 38),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", ODD_SHOPS)
def test_odd_tables_give_sound_answers(name, tmp_path):
    table = ODD_SHOPS[name]
    model = recommend.train(table, tmp_path / "model", stars_column="rating")
    found = model.for_user([*model.users, "stranger"])
    assert found.merge(table, on=["user", "item"]).empty
    assert np.isfinite(found["score"]).all()
    assert (found["user"] == "stranger").sum() == min(10, table["item"].nunique())
    assert model.predict(table)["predicted"].between(1, 5).all()
