"""How many topics there are and what they hold, on an encoder that needs no model."""

import pytest
from invented import THEMES, invented_reviews

import reviewmine


def themes_by_topic(result):
    placed = result.sentences[~result.sentences["topic_id"].isin(["", "general"])]
    theme = placed["text"].str.extract(f"({'|'.join(THEMES)})")[0]
    return theme.groupby(placed["topic_id"]).unique().map(list)


def test_a_topic_holds_one_theme_whatever_the_mood(result):
    assert themes_by_topic(result).map(len).max() == 1
    assert set(themes_by_topic(result).sum()) == set(THEMES)
    whistle = result.topics[result.topics["label"].str.contains("Whistle")]
    assert len(whistle)
    assert (whistle[["praise", "complaints"]] >= 3).all(axis=None)


@pytest.mark.parametrize(("count", "seed"), [(30, 0), (30, 1), (30, 2), (100, 3), (3000, 4)])
def test_no_run_collapses_into_one_topic(offline, count, seed):
    found = reviewmine.analyze(invented_reviews(count, seed=seed), seed=seed, **offline)
    assert len(found.topics) >= 4
    assert found.sentences["topic_id"].value_counts(normalize=True).max() < 0.5


@pytest.mark.parametrize("count", [2, 3, 7])
def test_the_number_of_topics_can_be_set(offline, count):
    assert len(reviewmine.analyze(invented_reviews(), topics=count, **offline).topics) == count


def test_all_keeps_the_clusters_apart(offline, result):
    found = reviewmine.analyze(invented_reviews(), topics="all", **offline)
    assert len(found.topics) > len(result.topics)
    assert found.subtopics.empty


def test_clauses_get_their_own_topic_and_side(offline):
    reviews = invented_reviews()
    reviews.loc[0, "text"] = "The handle grip is excellent, but the lid hinge is terrible."
    sentences = reviewmine.analyze(reviews, **offline).sentences
    clauses = sentences[sentences["review_id"] == reviews.loc[0, "review_id"]]
    assert clauses["side"].tolist() == ["praise", "complaint"]
    assert [id.split("-")[0] for id in clauses["topic_id"]] == ["handle", "lid"]


def test_subtopics_lie_within_their_topic(result):
    placed = result.sentences[result.sentences["subtopic_id"] != ""]
    parents = result.subtopics.set_index("topic_id")["parent"]
    assert len(placed)
    assert placed["subtopic_id"].map(parents).tolist() == placed["topic_id"].tolist()
