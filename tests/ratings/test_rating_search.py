"""`auto` keeps to its budget. The clock is a fake, which only models and the encoder move."""

from dataclasses import replace

import pytest
from invented import WordEncoder
from rated import rated_reviews

from reviewmine import ratings
from reviewmine.errors import ModelError
from reviewmine.ratings import budget, search
from reviewmine.ratings.models.recipes import RECIPES

REVIEWS = rated_reviews(200)


class Clock:
    def __init__(self, monkeypatch):
        self.now, self._patch = 0.0, monkeypatch
        monkeypatch.setattr(budget, "clock", lambda: self.now)
        monkeypatch.setattr(search, "CANDIDATES", ("surface", "bayes", "blend", "embedding"))
        monkeypatch.setattr(search, "_FEWEST_EMBEDDED", 60)

    def slow(self, name, seconds, stated):
        recipe = RECIPES[name]

        def fit(lesson):
            self.now += seconds
            return recipe.fit(lesson)

        self._patch.setitem(RECIPES, name, replace(recipe, fit=fit, overhead=stated))

    def encoder(self, seconds):
        clock = self

        class Slow(WordEncoder):
            def encode(self, texts):
                clock.now += seconds * len(texts)
                return super().encode(texts)

        return Slow()


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


def passed_over(model):
    return dict(model.leaderboard.query("passed_over != ''")[["model", "passed_over"]].to_numpy())


def test_with_time_enough_all_are_ranked_and_each_text_is_embedded_once(clock):
    encoder = clock.encoder(0.1)
    model = ratings.train(REVIEWS, encoder=encoder)
    assert model.leaderboard["model"].tolist()[-2:] == ["surface", "commonest class"]
    assert model.leaderboard["log_loss"][:-1].is_monotonic_increasing
    assert model.name == model.leaderboard["model"][0]
    assert not passed_over(model)
    assert len(encoder.seen) == len(set(encoder.seen)) > 190


@pytest.mark.parametrize(("stated", "spent"), [(20, 0), (1, 20)], ids=["foreseen", "found out"])
def test_a_slow_model_is_passed_over(clock, stated, spent):
    clock.slow("bayes", 20, stated)
    model = ratings.train(REVIEWS, minutes=1, encoder=clock.encoder(0))
    assert passed_over(model) == {"bayes": "no time"}
    assert clock.now == spent


def test_a_slow_encoder_gets_through_the_rows_that_there_is_time_for(clock):
    model = ratings.train(REVIEWS, minutes=2.5, encoder=clock.encoder(1))
    assert 130 <= clock.now <= 150
    assert not passed_over(model)
    assert 60 <= model.about["reviews"]["compared"] <= 110
    assert model.predict(REVIEWS)["predicted"].notna().all()


def test_a_hopeless_encoder_is_given_up_early(clock):
    model = ratings.train(REVIEWS, minutes=2, encoder=clock.encoder(2))
    assert passed_over(model) == {"blend": "no time", "embedding": "no time"}
    assert model.name == "bayes"
    assert clock.now < 40


def test_there_is_a_model_however_short_the_time(clock):
    clock.slow("surface", 5, 5)
    assert ratings.train(REVIEWS, minutes=0.001).name == "surface"


def test_too_many_reviews_for_the_time_are_sampled(clock):
    model = ratings.train(rated_reviews(4000), minutes=0.001)
    assert model.about["reviews"]["training"] + model.about["reviews"]["test"] == 2000


def test_a_network_stops_when_its_time_is_up(clock, monkeypatch):
    from reviewmine.ratings.models import descent

    padded = descent._padded

    def slowly(*batch):
        clock.now += 1
        return padded(*batch)

    monkeypatch.setattr(descent, "_padded", slowly)
    ratings.train(REVIEWS, model="cnn", minutes=1)
    assert 45 <= clock.now <= 60


def test_auto_goes_on_without_the_default_encoder_but_not_without_one_asked_for(
    clock, monkeypatch, tmp_path
):
    missing = str(tmp_path / "missing")
    with pytest.raises(ModelError, match="Check --encoder"):
        ratings.train(REVIEWS, encoder=missing)
    monkeypatch.setattr(search, "ENCODER", missing)
    model = ratings.train(REVIEWS, encoder=missing)
    assert passed_over(model) == {"blend": "not available", "embedding": "not available"}
