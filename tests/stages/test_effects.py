"""Stars gained and lost, on simulated reviews with planted effects."""

import numpy as np
import pandas as pd
import pytest
from planted import REMARKS, Trials, estimates, remarks, sample, topics_of, truth

from reviewmine.errors import SettingsError
from reviewmine.insights.sampling import is_sample_by_stars, mix_weights
from reviewmine.insights.tables import is_listed


@pytest.fixture(scope="module", params=[False, True], ids=["random", "by stars, weighted"])
def trials(request):
    return Trials.run(100, size=500, by_stars=request.param)


def test_the_order_is_recovered(trials):
    assert trials.ordered("praise") >= 0.9
    assert trials.ordered("complaint") >= 0.9


def test_topics_that_occur_together_are_not_counted_twice(trials):
    assert trials.estimate.mean(axis=0) == pytest.approx(truth(), rel=0.06, abs=0.01)


def test_intervals_cover_about_95_percent(trials):
    assert 0.92 <= trials.covered().mean() <= 0.975
    assert trials.covered().min() >= 0.87


def test_intervals_are_as_wide_as_the_estimates_scatter(trials):
    estimate, high = trials.estimate[:, truth() > 0.05], trials.high[:, truth() > 0.05]
    assert (high - estimate).mean(axis=0) / 1.96 == pytest.approx(estimate.std(axis=0), rel=0.2)


def test_a_topic_with_no_effect_is_seldom_flagged(trials):
    assert trials.flagged() <= 0.05


@pytest.mark.parametrize("by_stars", [False, True])
def test_the_table_of_topics_holds_these_estimates(by_stars):
    table = topics_of(*sample(500, 0, by_stars)).reindex(REMARKS["topic"])
    gain, loss = (table[[n, f"{n}_low", f"{n}_high"]].to_numpy().T for n in ("gain", "loss"))
    shown = np.where(REMARKS["side"] == "praise", gain, loss)
    assert shown == pytest.approx(estimates(500, 0, by_stars), abs=2e-4)


def test_verdicts_follow_the_planted_effects():
    table = topics_of(*sample(2000, seed=0))
    assert table["verdict"][["ink", "print", "box"]].tolist() == ["weakness", "strength", "neutral"]
    assert (table[["gain", "gain_low", "loss", "loss_low"]] >= 0).all(axis=None)


@pytest.mark.parametrize(("mentions", "verdict"), [(3, "neutral"), (12, "weakness")])
def test_three_mentions_make_no_weakness(mentions, verdict):
    reviews = pd.DataFrame({"stars": [1.0] * mentions + [5.0] * 200, "weight": 1.0})
    # Each of them says it four times: it is reviews that count.
    said = np.repeat(range(mentions), 4)
    fire = topics_of(remarks(said, ["fire"] * len(said), ["complaint"] * len(said)), reviews)
    assert fire.loc["fire", ["complaints", "verdict"]].tolist() == [mentions, verdict]
    assert fire.loc["fire", "share"] == pytest.approx(mentions / len(reviews), abs=1e-4)


@pytest.mark.parametrize("stars", [np.nan, 5.0])
def test_without_stars_that_differ_gain_and_loss_are_empty(stars):
    sentences, reviews = sample(500, seed=0)
    table = topics_of(sentences, reviews.assign(stars=stars))
    assert table.filter(regex="^gain|^loss").isna().all(axis=None)
    assert table["verdict"][["ink", "print"]].tolist() == ["weakness", "strength"]


@pytest.mark.parametrize(
    ("praise", "complaints", "verdict"),
    [(0, 4, "neutral"), (2, 8, "neutral"), (2, 12, "weakness"), (12, 12, "mixed")],
)
def test_verdicts_without_stars(praise, complaints, verdict):
    sides = ["praise"] * praise + ["complaint"] * complaints
    reviews = pd.DataFrame({"stars": [np.nan] * 50, "weight": 1.0})
    table = topics_of(remarks(range(len(sides)), ["lid"] * len(sides), sides), reviews)
    assert table["verdict"].item() == verdict


def test_a_complaint_that_all_share_is_listed_though_no_stars_go_with_it():
    reviews = pd.DataFrame({"stars": [1.0, 2.0] * 30, "weight": 1.0})
    table = topics_of(remarks(range(60), ["lid"] * 60, ["complaint"] * 60), reviews)
    assert table["loss"].item() == 0
    assert is_listed(table, "complaints").item()
    assert not is_listed(table, "praise").item()


@pytest.mark.parametrize(("mean", "is_strength"), [(2.0, True), (4.0, False)])
def test_outnumbered_praise_is_listed_only_if_it_gains_more_than_is_lost(mean, is_strength):
    reviews = pd.DataFrame({"stars": [5.0] * 20 + [1.0] * 25 + [mean] * 200, "weight": 1.0})
    sides = ["praise"] * 20 + ["complaint"] * 25
    table = topics_of(remarks(range(45), ["lid"] * 45, sides), reviews)
    assert table["verdict"].item() == "mixed"
    assert is_listed(table, "complaints").item()
    assert is_listed(table, "praise").item() == is_strength


def test_weights_undo_a_sample_by_stars():
    sentences, reviews = sample(5000, seed=0, by_stars=True)
    weighted, plain = (topics_of(sentences, r) for r in (reviews, reviews.assign(weight=1.0)))
    assert weighted.loc["ink", "share"] == pytest.approx(0.25, abs=0.015)
    assert plain.loc["ink", "share"] > 0.35
    assert is_sample_by_stars(reviews["stars"])
    assert not is_sample_by_stars(sample(5000, seed=0)[1]["stars"])


def test_mix_weights():
    stars = pd.Series([5, 1, 1, 1, np.nan])
    assert mix_weights(stars, [75, 0, 0, 0, 25]).tolist() == pytest.approx([3, *[1 / 3] * 3, 1])
    with pytest.raises(SettingsError, match="4-star reviews, but there are none"):
        mix_weights(stars, [54, 13, 8, 6, 19])
    with pytest.raises(SettingsError, match="needs reviews with stars"):
        mix_weights(stars * np.nan, [54, 13, 8, 6, 19])
