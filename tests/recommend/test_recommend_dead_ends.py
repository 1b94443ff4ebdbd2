"""Where a model has little to go by, it still answers or says what would help."""

from dataclasses import replace

import pandas as pd
import pytest

from reviewmine import recommend
from reviewmine.errors import InputError
from reviewmine.recommend.summary import caveats


@pytest.fixture(scope="module")
def small():
    rows = [(f"u{u}", f"i{(u + n) % 9}", 1 + u * n % 5) for u in range(20) for n in range(4)]
    table = pd.DataFrame(rows, columns=["user", "item", "rating"])
    items = pd.DataFrame({"item": [f"i{n}" for n in range(9)], "title": "Red kettle"})
    return recommend.train(table, items=items, model="content", encoder="none")


def test_pairs_of_new_users_need_no_header(small, tmp_path):
    (pairs := tmp_path / "pairs.csv").write_text("ann,i1\nbob,i2\n")
    found = small.predict(pairs)[["user", "item", "known"]]
    assert found.to_numpy().tolist() == [["ann", "i1", "item"], ["bob", "i2", "item"]]


def test_a_description_like_no_item_asks_for_other_words(small):
    with pytest.raises(InputError, match="other words"):
        small.similar("zzzqq", new=True)


@pytest.mark.parametrize("excess", [-0.1, 0.1])
def test_predictions_worse_than_the_mean_are_called_so(small, excess):
    figures = small.evaluation.figures
    own = figures["content"] | {"rmse": figures["popular"]["rmse"] + excess}
    said = caveats(replace(small.evaluation, figures=figures | {"content": own}), "content")
    assert any("worse than the mean" in caveat for caveat in said) == (excess > 0)


def test_guarded_ids_in_our_own_file_come_back_as_they_were(tmp_path):
    rows = [(f"-u{u}", f"=i{(u + n) % 9}", 1 + n) for u in range(20) for n in range(4)]
    model = recommend.train(pd.DataFrame(rows, columns=["user", "item", "rating"]), model="biases")
    suggested = model.for_user("-u1", 2, tmp_path / "suggested.csv")[["user", "item"]]
    predicted = model.predict(tmp_path / "suggested.csv")[["user", "item"]]
    assert predicted.to_numpy().tolist() == suggested.to_numpy().tolist()
