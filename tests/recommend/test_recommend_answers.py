"""What a trained recommender says."""

import re

import bookshop
import numpy as np
import pandas as pd
import pytest
from bookshop import NEW_BOOK, genre

from reviewmine import ReviewmineError, recommend
from reviewmine.recommend.settings import BASELINES, MODELS

PERSONAL = [name for name in MODELS if name not in BASELINES]


@pytest.mark.parametrize("model", MODELS)
def test_nothing_rated_is_suggested_and_each_item_has_a_reason(trained, shop, model):
    found = trained.for_user(trained.users, model=model)
    assert found.merge(shop, on=["user", "item"]).empty
    assert not found.duplicated(["user", "item"]).any()
    assert found["rank"].tolist() == list(range(1, 11)) * len(trained.users)
    assert (found.groupby("user")["score"].diff().dropna() <= 0).all()
    assert (found["reason"] != "").all()


@pytest.mark.parametrize("model", PERSONAL)
def test_readers_get_their_own_genre(trained, model):
    found = trained.for_user(trained.users, 5, model=model)
    assert (genre(found["user"]) == genre(found["item"])).mean() > 0.8
    assert trained.results["recall"][model] > 2 * trained.results["recall"]["popular"]


def test_a_long_list_ends_with_the_catalogue(trained, shop):
    found = trained.for_user("Sea-reader0", 500)
    unread = set(bookshop.books()["item"]) - set(shop["item"][shop["user"] == "Sea-reader0"])
    assert sorted(found["item"]) == sorted(unread)
    assert found["item"][:10].tolist() == trained.for_user("Sea-reader0")["item"].tolist()


def test_the_reasons_are_true(trained, shop):
    found = trained.for_user(trained.users[:30], model="ridge")
    raters, titles = shop.groupby("item")["user"].agg(set), trained.items["title"]
    claims = found["reason"].str.extract(r'(\d+) people rated both this and "(.+)", .* rated (\d)')
    assert claims[0].notna().mean() > 0.9
    for row, (count, title, stars) in claims.dropna().iterrows():
        own = shop[(shop["user"] == found["user"][row]) & (shop["item"].map(titles) == title)]
        assert own["rating"].tolist() == [int(stars)]
        assert int(stars) > 2
        assert len(raters[found["item"][row]] & raters[own["item"].item()]) == int(count)


def test_neighbours_by_keywords_suggest_what_they_rated_highly(trained):
    found = trained.for_user("Space-reader1", 5, model="keywords")
    for reason in found["reason"]:
        assert reason.startswith("Rated highly by")
        assert set(re.findall(r'"(\w+)"', reason)) & set(bookshop.GENRES["Space"])


def test_an_unknown_user_gets_popular_items_and_is_told(trained, caplog):
    found = trained.for_user(["stranger", "Sea-reader0"])
    stranger = found[found["user"] == "stranger"]
    popular = trained.for_user("other", model="trending")
    assert stranger["item"].tolist() == popular["item"].tolist()
    assert trained.items["ratings"][stranger["item"]].mean() > trained.items["ratings"].mean()
    assert found["reason"].str.startswith("Popular").tolist() == [True] * 10 + [False] * 10
    assert 'Unknown user "stranger"' in caplog.text


@pytest.mark.parametrize("model", ["blend", "neural", "content", "graph"])
def test_similar_items_share_a_genre(trained, model):
    found = trained.similar("Crime-3", 5, model=model)
    assert genre(found["item"]).tolist() == ["Crime"] * 5
    assert "Crime-3" not in found["item"].tolist()


def test_an_item_without_ratings_is_found_by_its_content(trained):
    assert set(genre(trained.similar(NEW_BOOK)["item"])) == {"Sea"}
    found = trained.for_user(trained.users, model="content")
    assert set(genre(found["user"][found["item"] == NEW_BOOK])) == {"Sea"}
    described = trained.similar("A rocket to the comet", 3, new=True)
    assert set(genre(described["item"])) == {"Space"}
    assert described["reason"].str.contains("rocket|comet").all()


@pytest.mark.parametrize(
    "name", ["The Last Whale Harbour", "the last whale harbour!", "whale last"]
)
def test_an_item_is_named_by_its_title(trained, name):
    pd.testing.assert_frame_equal(trained.similar(name), trained.similar(NEW_BOOK))


def test_an_unknown_item_is_refused_with_the_nearest_title(trained):
    with pytest.raises(ReviewmineError, match='Did you mean "The Last Whale Harbour"'):
        trained.similar("The Last Whael")
    with pytest.raises(ReviewmineError, match="no item"):
        trained.similar("")


def test_predictions_follow_tastes_and_keep_their_rows(trained):
    pairs = [("Sea-reader0", NEW_BOOK), ("Crime-reader3", "the last whale harbour")]
    pairs += [("stranger", "Sea-1"), ("Sea-reader0", "lost"), ("stranger", "lost"), pairs[0]]
    found = trained.predict(pairs)
    assert list(zip(found["user"], found["item"], strict=True)) == pairs
    assert found["known"].tolist() == ["both", "both", "item", "user", "neither", "both"]
    assert found["predicted"][0] > found["predicted"][1] + 1
    assert trained.results["rmse"]["blend"] < 0.7 * trained.results["rmse"]["biases"]


@pytest.mark.parametrize(
    ("marks", "settings"),
    [
        ([2, 4, 8, 10], {}),
        ([0.5, 1.5, 4.5, 5], {}),
        ([-10, -5, 5, 10], {}),
        ([10, 30, 80, 100], {}),
        ([0, 0, 1, 1], {}),
        ([6, 5, 2, 1], {"stars_scale": "6-1"}),
    ],
)
def test_ratings_keep_their_own_scale(shop, marks, settings):
    rated = shop.assign(rating=shop["rating"].map(dict(zip([1, 2, 4, 5], marks, strict=True))))
    model = recommend.train(
        rated, items=bookshop.books(), model="content", encoder="none", **settings
    )
    predicted = model.predict(rated)["predicted"]
    assert predicted.mean() == pytest.approx(rated["rating"].mean(), abs=np.ptp(marks) / 15)
    assert predicted.between(min(*marks, 1), max(marks)).all()
    found = model.for_user(model.users, 5)
    assert (genre(found["user"]) == genre(found["item"])).mean() > 0.8


@pytest.mark.parametrize("model", MODELS)
def test_a_loaded_model_answers_as_it_did(trained, shop, model):
    loaded = recommend.load(trained.folder)
    for ask in (
        lambda it: it.for_user(it.users[:20], model=model),
        lambda it: it.predict(shop[:50], model=model),
        lambda it: it.similar("Sea-1"),
        lambda it: it.results,
    ):
        pd.testing.assert_frame_equal(ask(loaded), ask(trained))


def test_the_default_encoder_finds_items_by_meaning(shop, tmp_path):
    recommend.train(shop, tmp_path / "model", items=bookshop.books(), model="content")
    found = recommend.load(tmp_path / "model").similar("Astronauts on Mars", 3, new=True)
    assert set(genre(found["item"])) == {"Space"}
