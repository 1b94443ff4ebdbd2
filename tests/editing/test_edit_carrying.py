"""Edits carried over by meaning: to a refit, and with `--labels` to another product."""

import pytest
from folders import Notes, contents, read_labels, topics_saying, write_labels
from invented import RUST, THEMES, WordEncoder, invented_reviews

import reviewmine
from reviewmine.errors import LabelsError

EDITS = """\
# Ours
[topics.whistle-pitch]
drop = true
[topics.cord-length]
label = "Parts"  # One supplier
merge = ["lid-latch"]
[topics.spout-angle]
promote = true
label = "Pouring"
"""
SHARED = """\
# The team's topics
[topics.top]
label = "Top and lead"
merge = ["lead"]
examples = ["The lid hinge is bad.", "The lid latch is great."]
[topics.lead]
examples = ["The cord length is bad.", "The cord plug is poor."]
[topics.holding]
new = true
label = "Holding it"
examples = ["A great handle grip.", "The handle shape is poor."]
[topics.corrosion]
label = "Corrosion"
examples = ["Awful rust spots.", "Its rust flakes."]
"""


def analyzed(reviews, out, offline, **settings):
    notes = Notes()
    return reviewmine.analyze(reviews, out, progress=notes, **offline | settings), notes.text


def labels_saying(result, word):
    return set(result.topics.set_index("topic_id")["label"][list(topics_saying(result, word))])


@pytest.fixture
def shared(tmp_path):
    (tmp_path / "team.toml").write_text(SHARED)
    return tmp_path / "team.toml"


def test_a_refit_with_another_encoder_keeps_every_edit(out, offline):
    write_labels(out, EDITS)
    reviews = invented_reviews(60, THEMES | RUST, seed=2, prefix="N")
    result, notes = analyzed(reviews, out, offline, refit=True, seed=5, model=WordEncoder(128))
    assert len(result.reviews) == 210
    assert result.vectors.shape[1] == 128
    assert labels_saying(result, "lid|cord") == {"Parts"}
    assert labels_saying(result, "angle") == {"Pouring"}
    assert topics_saying(result, "whistle") == {""}
    assert topics_saying(result, "handle") == {"handle-grip"}
    assert "No match" not in notes
    (rust,) = topics_saying(result, "rust")
    assert f"({rust})" in notes
    assert read_labels(out).startswith(f"{EDITS}\n[topics.{rust}]")
    assert reviewmine.relabel(out).sentences.equals(result.sentences)


def test_a_refit_reports_a_label_that_found_no_match_and_keeps_it(out, offline, unedited):
    write_labels(out, EDITS)
    reviews = unedited.reviews[["review_id", "product", "stars", "text"]]
    reviews = reviews.assign(text=reviews["text"].str.replace("spout angle", "handle grip"))
    result, notes = analyzed(reviews, out, offline, refit=True)
    assert "No match was found for: spout-angle (Pouring)" in notes
    assert "Pouring" not in set(result.topics["label"])
    assert read_labels(out).startswith(EDITS)
    assert reviewmine.relabel(out).sentences.equals(result.sentences)


def test_shared_labels_name_what_fits_and_the_rest_forms_new_topics(tmp_path, offline, shared):
    out = tmp_path / "rival"
    result, notes = analyzed(invented_reviews(seed=7), out, offline, labels=shared)
    assert topics_saying(result, "lid|cord") == {"top"}
    assert labels_saying(result, "lid") == {"Top and lead"}
    assert labels_saying(result, "handle") == {"Holding it"}
    assert "No match was found for: corrosion (Corrosion)" in notes
    others = topics_saying(result, "spout|whistle")
    assert len(others - {"top", "holding", ""}) == notes.count("New topic") == 2
    assert read_labels(out).startswith(SHARED)
    assert shared.read_text() == SHARED
    assert reviewmine.relabel(out).sentences.equals(result.sentences)

    # The same command next month adds reviews, and a topic that had no match gets them.
    write_labels(out, text := read_labels(out) + "# Added here\n")
    rusty = invented_reviews(60, THEMES | RUST, seed=2, prefix="N")
    later, _ = analyzed(rusty, out, offline, labels=shared)
    assert labels_saying(later, "rust") == {"Corrosion"}
    assert read_labels(out) == text


def test_a_runs_own_file_carries_its_edits_to_another_product(out, tmp_path, offline):
    reviewmine.load(out).merge("cord-length", "lid-latch").rename("cord-length", "Parts")
    rival = invented_reviews(120, seed=7).assign(product="rival")
    result, _ = analyzed(rival, tmp_path / "rival", offline, labels=out / "topics.toml")
    assert labels_saying(result, "lid|cord") == {"Parts"}
    assert topics_saying(result, "spout") == {"spout-filter"}
    assert "of 150 reviews" not in result.labels


def test_a_shared_subtopic_with_no_examples_is_found_by_its_name(offline, shared):
    shared.write_text('[topics.hinge]\npromote = true\nlabel = "Pivot"')
    result, _ = analyzed(invented_reviews(), None, offline, labels=shared)
    assert labels_saying(result, "hinge") == {"Pivot"}
    assert "hinge" not in topics_saying(result, "latch")


def test_a_shared_topic_whose_examples_fit_nothing_takes_its_namesake(offline, shared, result):
    (id,) = topics_saying(result, "lid")
    shared.write_text(f'[topics.{id}]\nlabel = "Top"\nexamples = ["Zebras gallop."]')
    labelled, notes = analyzed(invented_reviews(), None, offline, labels=shared)
    assert labels_saying(labelled, "lid") == {"Top"}
    assert "No match" not in notes


def test_shared_labels_on_a_run_keep_a_copy_of_its_edits(out, offline, shared):
    write_labels(out, EDITS)
    result, notes = analyzed(invented_reviews(30, prefix="N"), out, offline, labels=shared)
    assert topics_saying(result, "lid|cord") == {"top"}
    assert topics_saying(result, "spout") == {"spout-filter"}
    assert "New topic" not in notes
    assert (out / "topics.1.toml.bak").read_text() == EDITS


@pytest.mark.parametrize(
    ("name", "message"), [("team.toml", "line 3: there is no key"), ("no.toml", "Check --labels")]
)
def test_a_faulty_shared_file_changes_nothing(out, offline, shared, name, message):
    shared.write_text(SHARED.replace("label", "lable"))
    before = contents(out)
    with pytest.raises(LabelsError, match=message):
        analyzed(invented_reviews(), out, offline, labels=shared.with_name(name))
    assert contents(out) == before
