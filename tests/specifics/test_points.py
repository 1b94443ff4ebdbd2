"""Specific faults and merits: found, counted, shown, and kept when the user edits them."""

import pandas as pd
import pytest
from invented import WordEncoder, invented_reviews

import reviewmine
from reviewmine.mining.gathering import as_statement
from reviewmine.terminal import show_result

SNAPS = [
    "The lid hinge snaps off, awful.",
    "Lid hinge snaps off, bad.",
    "My lid hinge snaps off, poor.",
]
SMELLS = ["The cord plug smells burnt, awful.", "Cord plug smells burnt, bad."]


def saying(texts, count, prefix):
    ids = [f"{prefix}{number}" for number in range(count)]
    said = [texts[number % len(texts)] for number in range(count)]
    return pd.DataFrame({"review_id": ids, "product": "kettle", "stars": 1, "text": said})


def reviews():
    twice = saying([f"{SNAPS[0]} {SNAPS[1]}"], 1, "T")
    return pd.concat([invented_reviews(), saying(SNAPS, 9, "S"), twice], ignore_index=True)


def point_of(result, text):
    (id,) = set(result.sentences["subtopic_id"][result.sentences["text"] == text])
    return id


@pytest.fixture(scope="module")
def found(offline):
    return reviewmine.analyze(reviews(), **offline)


def test_like_complaints_are_one_point_in_a_reviewers_words(found):
    (id,) = {point_of(found, text) for text in SNAPS}
    point = found.subtopics.set_index("topic_id").loc[id]
    assert point["side"] == "complaint"
    assert point["label"] + "." in set(found.sentences["text"])
    assert id in set(found.specifics["subtopic_id"])


def test_each_count_is_of_the_reviews_on_that_side_that_say_it(found):
    assert set(found.specifics["side"]) == {"praise", "complaint"}
    assert found.specifics.groupby(["topic_id", "side"]).size().max() <= 3
    for row in found.specifics.itertuples():
        own = found.sentences[found.sentences["subtopic_id"] == row.subtopic_id]
        assert set(zip(own["topic_id"], own["side"], strict=True)) == {(row.topic_id, row.side)}
        assert own["review_id"].nunique() == row.reviews


def test_a_review_that_is_there_twice_counts_once(found, offline):
    twice = reviewmine.analyze(pd.concat([reviews(), reviews().tail(5)]), **offline)
    pd.testing.assert_frame_equal(twice.specifics, found.specifics)


def test_the_terminal_names_each_weaknesss_faults(found, capsys):
    show_result(found)
    weaknesses = capsys.readouterr().out.partition("Weaknesses")[2]
    faults = found.specifics.query("side == 'complaint'").merge(found.weaknesses["topic_id"])
    assert len(faults) >= 2
    assert all(f"{row.statement} ({row.reviews})" in weaknesses for row in faults.itertuples())


def test_a_new_text_joins_the_point_that_it_makes(found):
    assert found.assign(SNAPS[1])["subtopic_id"].tolist() == [point_of(found, SNAPS[1])]


def test_an_edited_point_outlasts_a_month_and_a_refit(offline, tmp_path):
    first = reviewmine.analyze(reviews(), tmp_path, **offline)
    id = point_of(first, SNAPS[0])
    first.rename(id, "Hinge breaks")
    month = pd.concat([invented_reviews(20, seed=1, prefix="N"), saying(SNAPS, 2, "M")])
    counts = []
    for settings in ({"model": WordEncoder()}, offline | {"refit": True, "seed": 5}):
        later = reviewmine.analyze(month, tmp_path, **settings)
        assert point_of(later, SNAPS[0]) == id
        counts += later.specifics.query("statement == 'Hinge breaks'")["reviews"].tolist()
    before = first.specifics.query("subtopic_id == @id")["reviews"].item()
    assert len(counts) == 2
    assert min(counts) >= before + 2


@pytest.mark.parametrize(
    ("clause", "statement"),
    [
        ("but the lid leaks,", "The lid leaks"),
        ("CONS: THE LID LEAKS!!!", "The lid leaks"),
        ("- and i can't open it, though", "I can't open it"),
        ("Well made", "Well made"),
        ("Plus size runs small.", "Plus size runs small"),
        ("ढक्कन खराब है।", "ढक्कन खराब है"),
        ("refills cost 50€!", "Refills cost 50€"),
        ("It only works with HP+, though", "It only works with HP+"),
        ("iPhone cable is short.", "iPhone cable is short"),
    ],
)
def test_a_clause_is_trimmed_to_stand_alone(clause, statement):
    assert as_statement(clause) == statement
