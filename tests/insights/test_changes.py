"""What changed: planted changes are found and dated, and chance and sampling raise no alarm."""

import numpy as np
import pandas as pd
import pytest
import simulated
from scipy.stats import hypergeom
from simulated import ONSET, PLANTED, changes_in, customers, planted, said, written

from reviewmine.insights.chance import corrected, excess
from reviewmine.insights.periods import Calendar, piles
from reviewmine.insights.sampling import is_drawn_by_stars


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("size", "hits", "drawn"), [(500, 12, 40), (500, 60, 250), (5000, 30, 100), (60, 25, 12)]
)
def test_tails_are_within_a_factor_of_two_of_fishers(size, hits, drawn):
    exact = hypergeom(size, hits, drawn)
    counts = np.arange(int(exact.mean()) + 2, exact.isf(1e-6))
    ones = np.ones((1, len(counts), 1))
    found = excess(counts[:, None], drawn * ones, hits * ones, size * ones).p[:, 0]
    assert len(counts) > 3
    assert np.abs(np.log2(found / (2 * exact.sf(counts - 1)))).max() < 1


def test_opposite_verdicts_of_twenty_reviews_each_are_beyond_doubt():
    ones = np.ones((1, 1, 1))
    assert excess(20 * ones[0], 20 * ones, 20 * ones, 40 * ones).p < 1e-7


def test_holm_corrects_for_the_tests_that_were_made():
    p = corrected(np.array([0.04, 0.01, 0.001, 0.03]), np.array([True, True, False, True]))
    assert p == pytest.approx([0.06, 0.03, 1, 0.06])


def test_a_planted_rise_is_found_with_its_start():
    found, dated = simulated.detections(10, 2000, 0.12)
    assert found == 1
    assert dated >= 0.9


def test_a_change_comes_with_the_counts_behind_it(rng):
    reviews, sentences = planted(rng, 3000, 0.2)
    changes = changes_in(reviews, sentences)
    (change,) = changes.found.itertuples()
    assert (change.topic_id, change.since, change.until) == (PLANTED, str(ONSET), "")
    late = reviews["review_id"][reviews["date"] >= str(ONSET)]
    ids = sentences.query("topic_id == @PLANTED and side == 'complaint'")["review_id"]
    assert (change.reviews_after, change.complaints_after) == (len(late), late.isin(ids).sum())
    assert change.after == pytest.approx(late.isin(ids).mean(), abs=1e-4)
    series = changes.series.query("topic_id == @PLANTED")
    assert series["complaints"].sum() == ids.nunique()
    shares = (series["complaints"] / series["reviews"]).tolist()
    assert series["complaint_share"].tolist() == pytest.approx(shares, abs=1e-4)


def test_a_fall_is_told_from_a_rise(rng):
    found = changes_in(*planted(rng, 3000, 0.2, since="2024", until=str(ONSET))).found
    assert found[["direction", "since"]].to_numpy().tolist() == [["fell", str(ONSET)]]


@pytest.mark.parametrize("span", [("2024-04-01", "2024-08-01"), ("2025-05-01", "2025-09-01")])
def test_a_rise_that_passed_has_an_end(rng, span):
    changes = changes_in(*planted(rng, 5000, 0.3, *span))
    assert changes.found[["direction", "since", "until"]].to_numpy().tolist() == [["rose", *span]]
    assert span[1] in changes.notes[-1]


def test_a_rise_is_found_in_a_sample_by_stars(rng):
    reviews, sentences = simulated.capped(rng, 2000)
    late = reviews["review_id"][reviews["date"] >= "2025-10-01"]
    changes = changes_in(reviews, said(sentences, late.sample(frac=0.5, random_state=0)))
    assert changes.found["topic_id"].tolist() == [PLANTED]
    assert "within a star level" in changes.notes[0]


def test_a_rise_that_came_with_a_version_is_found(rng):
    reviews, sentences = planted(rng, 3000, 0.2)
    reviews["variant"] = np.where(reviews["date"] >= str(ONSET), "2.0.1", "1.9")
    assert changes_in(reviews, sentences).found["topic_id"].tolist() == [PLANTED]


@pytest.mark.parametrize(
    ("scenario", "count"),
    [
        (simulated.steady, 500),
        (simulated.capped, 500),
        (simulated.capped, 2000),
        (simulated.most_helpful_too, 2000),
        (simulated.lengthening, 3000),
        (simulated.succession, 1000),
        (simulated.imported, 1000),
    ],
)
def test_an_unchanging_product_raises_no_alarm(scenario, count):
    assert simulated.alarms(20, scenario, count) <= 0.05


def test_a_scrape_capped_at_one_level_is_recognised(rng):
    assert is_drawn_by_stars(simulated.capped(rng, 400)[0])
    assert not any(is_drawn_by_stars(it) for it, _ in simulated.draws(20, simulated.steady, 400))


def test_a_late_and_better_product_is_no_cap(rng):
    old = customers(rng, 500, [0.5, 0.3, 0.2, 0, 0], days=(0, 400), product="old")
    new = customers(rng, 1500, days=(300, 700), product="new")
    assert not is_drawn_by_stars(written(rng, pd.concat([old, new]))[0])


def test_the_scraper_knows_best_whether_it_was_capped(rng):
    even, _ = written(rng, customers(rng, 2000, [0.2] * 5, capped=False))
    uneven, _ = written(rng, customers(rng, 2000, capped=True))
    assert not is_drawn_by_stars(even)
    assert is_drawn_by_stars(uneven)


def test_a_split_reports_every_topic_and_marks_the_one_that_changed(rng):
    split = changes_in(*planted(rng, 2000, 0.15), split_at=str(ONSET)).split
    assert split["direction"].tolist() == ["rose"] + [""] * 23
    assert split["topic_id"][0] == PLANTED
    assert set(split["reviews_before"] + split["reviews_after"]) == {2000}


def test_piles_are_pointed_out_and_only_lone_ones_left_out(rng):
    assert "pile up on 2025-08-23 (20" in changes_in(*simulated.imported(rng, 1000)).notes[0]
    days = pd.date_range("2025-03-01", periods=30).astype(str)
    launch = piles(pd.Series(days.repeat([400, 250, 60] + [20] * 27)))
    assert launch["alone"].to_dict() == {"2025-03-01": False, "2025-03-02": False}
    assert piles(
        pd.Series(pd.date_range("2025", periods=9, freq="MS").astype(str).repeat(40))
    ).empty


@pytest.mark.parametrize(
    ("days", "count", "unit"),
    [
        (10, 40, "day"),
        (50, 5000, "day"),
        (50, 300, "week"),
        (300, 5000, "week"),
        (300, 200, "month"),
        (4000, 5000, "quarter"),
        (9000, 5000, "year"),
    ],
)
def test_the_unit_suits_the_reviews(rng, days, count, unit):
    dates = pd.Series((ONSET - rng.integers(days, size=count)).astype(str))
    assert Calendar.of(dates).unit == unit


def test_a_stray_date_does_not_stretch_the_calendar(rng):
    dates = pd.Series(["1970-01-01", *(ONSET - rng.integers(50, size=5000)).astype(str)])
    calendar = Calendar.of(dates)
    assert (calendar.unit, len(calendar.starts)) == ("day", 51)
    assert calendar.starts[calendar.place(dates)].tolist() == dates.tolist()


@pytest.mark.parametrize(
    ("count", "date", "reason"),
    [(200, "", "no dates"), (200, "2025-01-01", "one day"), (9, None, "30")],
)
def test_what_cannot_be_tested_says_why(rng, count, date, reason):
    reviews, sentences = simulated.steady(rng, count)
    changes = changes_in(reviews if date is None else reviews.assign(date=date), sentences)
    assert reason in changes.why_not
    assert changes.found.empty
