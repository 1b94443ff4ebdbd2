"""The tables behind the ratings and the maps."""

import numpy as np
import pandas as pd
import pytest
import simulated
from simulated import customers, written

from reviewmine.insights import Questions, find
from reviewmine.insights.periods import Calendar
from reviewmine.insights.ratings import STARS, ratings
from reviewmine.insights.sampling import is_drawn_by_stars
from reviewmine.insights.wording import keyword_counts


def ratings_of(reviews, sentences):
    reviews, sentences = reviews.assign(text="a b c"), sentences.assign(field="text")
    calendar = Calendar.of(reviews["date"])
    return ratings(reviews, sentences, calendar, is_drawn_by_stars(reviews), str.split)


def test_ratings_add_up_to_the_reviews(result):
    found, reviews = result.findings.ratings, result.reviews
    months = reviews.groupby(reviews["date"].str[:7] + "-01")["stars"]
    table = found.by_period.set_index("period")
    assert table["mean"].to_dict() == pytest.approx(months.mean().to_dict(), abs=1e-3)
    assert table[STARS].sum().tolist() == reviews["stars"].value_counts().sort_index().tolist()
    short = reviews["text"].str.split().str.len().between(5, 9)
    assert found.lengths.query("words == '5-9'")["reviews"].sum() == short.sum() > 0


def test_polarisation_runs_from_agreement_to_an_even_split():
    rng = np.random.default_rng(0)
    reviews = customers(rng, 80, day=[0] * 40 + [1] * 40, stars=[3.0] * 40 + [1.0, 5.0] * 20)
    table = ratings_of(*written(rng, reviews.assign(capped=False))).by_period
    assert table[["mean", "polarisation"]].to_numpy().tolist() == [[3, 0], [3, 1]]


@pytest.mark.parametrize(
    ("scenario", "reason"), [(simulated.capped, "by stars"), (simulated.succession, "mix of")]
)
def test_no_trend_in_the_rating_is_claimed_where_the_sample_would_make_it(scenario, reason):
    found = ratings_of(*scenario(np.random.default_rng(0), 2000))
    assert reason in found.why_no_trend
    assert found.by_period["mean"].isna().all()
    assert found.by_period["reviews"].sum() >= 490


def test_the_words_of_five_stars_and_one_differ(result):
    words = result.findings.ratings.words.groupby("stars")["word"].agg(set)
    assert {"handle", "wonderful"} <= words[5]
    assert {"lid", "terrible"} <= words[1]
    assert not words[5] & words[1]
    assert "the" not in words[5] | words[1]


def test_keywords_are_counted_as_whole_words_once_a_review():
    texts = ["Ink, ink!", "The inks run.", "I think so.", "An ink-tank.", "Ink."]
    sentences = pd.DataFrame({"text": texts, "review_id": [*"abcad"], "topic_id": [*"tttt", ""]})
    topics = pd.DataFrame({"topic_id": ["t"], "keywords": ["ink, ink tank"]})
    assert keyword_counts(topics, sentences)["reviews"].tolist() == [2, 1]


def test_the_hierarchy_first_joins_the_most_similar_topics(result):
    cosines, tree = result.findings.similarity, result.findings.hierarchy
    assert cosines.index.tolist() == result.topics["topic_id"].tolist()
    assert len(tree) == len(cosines) - 1
    nearest = cosines.to_numpy()[~np.eye(len(cosines), dtype=bool)].max()
    assert cosines.iloc[int(tree[0, 0]), int(tree[0, 1])] == nearest


@pytest.mark.parametrize("topic", ["", "only"])
@pytest.mark.parametrize("blank", [{}, {"stars": np.nan}, {"date": ""}])
def test_one_topic_or_none_needs_neither_stars_nor_dates(result, topic, blank):
    reviews = result.reviews.assign(product=np.resize(["a", "b"], len(result.reviews)), **blank)
    sentences = result.sentences.assign(topic_id=topic, subtopic_id="")
    rows, asked = np.arange(len(sentences)), Questions(focus="a", split_at="2025-03-01")
    found = find(reviews, sentences, {"only": ("Only", "lid")}, result.vectors, rows, asked)
    assert len(found.comparison.table) == 2 * len(found.topics) == 2 * bool(topic)
    assert found.hierarchy.shape == (0, 4)
    assert bool(found.ratings.why_not) == bool(blank)
    assert bool(found.changes.why_not) == ("date" in blank or not topic)
