"""What each edit in topics.toml does to the outputs."""

import re
import subprocess
import sys
import tomllib

import pytest
from folders import (
    IDS,
    Notes,
    contents,
    read_labels,
    relabelled,
    table,
    topics_saying,
    write_labels,
)
from invented import THEMES, WordEncoder, invented_reviews

import reviewmine

MERGE = '[topics.cord-length]\nlabel = "Cord and lid"\nmerge = ["lid-latch"]\n'
OWN = '[topics.hinges]\nnew = true\nlabel = "Hinges"\nexamples = ["Hinge, lid hinge."]\n'


def row(frame, id):
    return frame.set_index("topic_id").loc[id]


def test_the_file_describes_each_topic_in_order_of_weight(unedited):
    text = read_labels(unedited.folder)
    tables = tomllib.loads(text)["topics"]
    assert list(tables) == unedited.topics["topic_id"].tolist()
    for topic, part in zip(unedited.topics.itertuples(), text.split("\n[topics.")[1:], strict=True):
        assert tables[topic.topic_id]["label"] == topic.label
        assert f"In {topic.reviews} of 150 reviews" in part
        assert topic.keywords in part
        assert all(f"{subtopic} (" in part for subtopic in IDS[topic.topic_id])
        own = unedited.sentences.query("topic_id == @topic.topic_id")["text"]
        assert set() < set(tables[topic.topic_id]["examples"]) <= set(own)


def test_the_file_suggests_merges_of_like_topics_that_work_once_uncommented(offline, tmp_path):
    result = reviewmine.analyze(invented_reviews(), tmp_path, topics="all", **offline)
    text, suggested = re.subn(r"#: Perhaps: ", "", read_labels(tmp_path))
    merged = relabelled(tmp_path, text)
    assert len(result.topics) - len(merged.topics) == suggested > 0
    themes = merged.sentences["text"].str.extract(f"({'|'.join(THEMES)})")[0]
    assert themes.groupby(merged.sentences["topic_id"]).nunique().max() == 1


def test_no_edits_change_no_file(out):
    before = contents(out)
    reviewmine.relabel(out)
    assert contents(out) == before


def test_a_label_reaches_the_tables_the_report_and_the_figures(out, undrawn, unedited):
    undrawn.undo()
    result = relabelled(out, '[topics.lid-latch]\nlabel = "Hood"\n[topics.grip]\nlabel = "Hold"')
    assert row(table(out, "topics"), "lid-latch")["label"] == "Hood"
    assert row(table(out, "subtopics"), "grip")["label"] == "Hold"
    for name in ("report.html", "figures/ranking.svg", "figures/topic-map.svg"):
        assert "Hood" in (out / name).read_text(encoding="utf-8")
    assert result.sentences.equals(unedited.sentences)


def test_a_merge_recomputes_its_topic_and_leaves_the_others(out, unedited):
    result, before = relabelled(out, MERGE), unedited.sentences
    was_merged = before["topic_id"].isin(["cord-length", "lid-latch"])
    assert (result.sentences["topic_id"] == "cord-length").equals(was_merged)
    assert result.sentences[~was_merged].equals(before[~was_merged])
    merged = row(result.topics, "cord-length")
    assert merged["reviews"] == before["review_id"][was_merged].nunique()
    assert merged["polarity"] == pytest.approx(before["polarity"][was_merged].mean(), abs=1e-4)
    assert {"cord", "lid"} <= set(re.findall(r"\w+", merged["keywords"]))
    assert row(result.subtopics, "lid-hinge")["parent"] == "cord-length"
    assert "lid-latch" not in result.findings.places.index
    kept = ["label", "keywords", "reviews", "polarity"]
    for id in IDS.keys() - {"cord-length", "lid-latch"}:
        assert row(result.topics, id)[kept].equals(row(unedited.topics, id)[kept])


def test_merging_a_subtopic_moves_it(out):
    result = relabelled(out, '[topics.handle-grip]\nmerge = ["lid-hinge"]')
    assert topics_saying(result, "hinge") == {"handle-grip"}
    assert topics_saying(result, "latch") == {"lid-latch"}
    assert row(result.subtopics, "lid-hinge")["parent"] == "handle-grip"
    assert "hinge" not in row(result.topics, "lid-latch")["keywords"]


def test_two_subtopics_merge_into_one(out):
    subtopics = relabelled(out, '[topics.grip]\nmerge = ["handle-shape"]').subtopics
    assert subtopics.query("parent == 'handle-grip'")[["topic_id", "reviews"]].values.tolist() == [
        ["grip", 39]
    ]


def test_chained_merges_resolve(out):
    result = relabelled(out, MERGE + '[topics.handle-grip]\nmerge = ["cord-length"]')
    assert topics_saying(result, "lid|cord|handle") == {"handle-grip"}


def test_a_promoted_subtopic_is_a_topic_even_if_its_parent_is_dropped(out):
    result = relabelled(out, "[topics.lid-hinge]\npromote = true\n[topics.lid-latch]\ndrop = true")
    assert topics_saying(result, "hinge") == {"lid-hinge"}
    assert topics_saying(result, "latch") == {""}
    assert "lid-hinge" not in set(result.subtopics["topic_id"])
    assert "lid-latch" not in set(result.topics["topic_id"])


def test_a_topic_can_be_merged_into_the_general_verdicts(out):
    result = relabelled(out, '[topics.general]\nmerge = ["lid-latch"]')
    assert topics_saying(result, "lid") == {"general"}
    assert len(result.topics) == len(IDS) - 1


def test_an_own_topic_takes_the_sentences_like_its_examples_which_are_embedded_once(out):
    encoder = WordEncoder()
    result = relabelled(out, OWN, model=encoder)
    assert "Hinge, lid hinge." in encoder.seen
    assert not set(encoder.seen) & set(result.sentences["text"])
    assert topics_saying(result, "hinge") == {"hinges"}
    assert topics_saying(result, "latch") == {"lid-latch"}
    assert row(result.topics, "hinges")["label"] == "Hinges"
    assert reviewmine.relabel(out).sentences.equals(result.sentences)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ('[topics.x]\nnew = true\nexamples = ["Zebras"]', "No sentence is near the examples of x"),
        ('[topics.lid-latch]\nlabel = "Cord length"', 'put merge = ["lid-latch"] under'),
    ],
)
def test_an_edit_that_may_not_do_what_was_meant_gets_a_note(out, text, note):
    notes = Notes()
    relabelled(out, text, model=WordEncoder(), progress=notes)
    assert note in notes.text


def test_removing_the_edits_restores_every_output(out):
    before, text = contents(out), read_labels(out)
    edits = MERGE + OWN + "[topics.grip]\npromote = true\n[topics.pitch]\ndrop = true\n"
    relabelled(out, edits, model=WordEncoder())
    assert contents(out)["sentences.csv"] != before["sentences.csv"]
    relabelled(out, text)
    # The saved run has gained the example's vector.
    assert contents(out) | {"reviewmine.state": b""} == before | {"reviewmine.state": b""}


def test_an_empty_or_deleted_file_means_the_defaults(out):
    before = contents(out)
    relabelled(out, "")
    assert contents(out) == before | {"topics.toml": b""}
    (out / "topics.toml").unlink()
    reviewmine.relabel(out)
    assert contents(out) == before


def test_a_file_from_notepad_works_and_stays_as_it_was_saved(out):
    text = '\ufeff# Café\r\n[topics.lid-latch]\r\nlabel = "Couvercle cassé 🫖"\r\n'
    relabelled(out, text)
    assert row(table(out, "topics"), "lid-latch")["label"] == "Couvercle cassé 🫖"
    assert "Couvercle cassé 🫖" in (out / "report.html").read_text(encoding="utf-8")
    assert read_labels(out) == text


def test_the_command_applies_edits_without_importing_a_model(out, unedited):
    example = unedited.sentences.query("subtopic_id == 'pitch'")["text"].iloc[0]
    write_labels(out, MERGE + f'[topics.shrill]\nnew = true\nexamples = ["{example}"]')
    command = [sys.executable, "-X", "importtime", "-m", "reviewmine", "relabel", out]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "pandas" in imported
    assert not imported & {"torch", "transformers", "onnxruntime", "bertopic", "umap", "sklearn"}
    assert "Cord and lid" in done.stdout
    assert "shrill" in set(table(out, "topics")["topic_id"])
