"""Edit a run, and place and explain new texts, from Python and with `explain`."""

import pytest
from folders import contents, read_labels, relabelled, table, topics_saying, write_labels
from invented import WordEncoder, invented_reviews

import reviewmine
from reviewmine.cli import main
from reviewmine.errors import InputError, LabelsError, ModelError, OutputError

MIXED = "the lid hinge is bad and it is the cord plug"


def test_merge_and_rename_do_what_the_same_lines_in_the_file_do(out):
    result = reviewmine.load(out).merge("cord-length", "lid-latch", ["grip"])
    result.rename("pitch", 'The "note"')
    assert topics_saying(result, "cord|lid|grip") == {"cord-length"}
    from_python = contents(out)
    text = '[topics.cord-length]\nmerge = ["lid-latch", "grip"]\n'
    relabelled(out, text + "[topics.pitch]\nlabel = 'The \"note\"'")
    assert contents(out) | {"topics.toml": b""} == from_python | {"topics.toml": b""}


@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_an_edit_from_python_changes_only_its_own_lines(out, mark, end):
    def saved(text):
        return mark + text.replace("\n", end)

    text = (
        "# Ours\n[topics.'pitch']\nlabel   = {}  # Ask Zoë\n{}\n"
        "# The handle\n[topics.grip]\n  label='gRIP'\n"
    )
    result = reviewmine.load(out)
    write_labels(out, saved(text.format("'Tone'", "")))
    result.rename("pitch", "Note").merge("pitch", "filter").merge("pitch", "filter")
    assert read_labels(out) == saved(text.format('"Note"', 'merge = ["filter"]\n'))
    assert "gRIP" in set(result.subtopics["label"])


def test_a_wrong_edit_from_python_changes_nothing(out):
    result, before = reviewmine.load(out), contents(out)
    with pytest.raises(LabelsError, match="Did you mean 'lid-latch'"):
        result.merge("cord-length", "lid-lach")
    with pytest.raises(LabelsError, match="Did you mean 'lid-latch'"):
        result.rename("lid-lach", "Lid")
    assert contents(out) == before
    assert result.labels == read_labels(out)


def test_a_result_with_no_folder_can_be_edited(offline):
    result = reviewmine.analyze(invented_reviews(), **offline)
    (lid,), (cord,) = topics_saying(result, "lid"), topics_saying(result, "cord")
    result.merge(lid, cord).rename(lid, "Parts")
    assert topics_saying(result, "lid|cord") == {lid}
    assert result.topics.set_index("topic_id")["label"][lid] == "Parts"


def test_a_loaded_run_places_new_texts_in_the_edited_topics_and_saves_nothing(out):
    write_labels(out, '[topics.cord-length]\nmerge = ["lid-latch"]')
    before = contents(out)
    placed = reviewmine.load(out, model=WordEncoder()).assign(
        ["Awful lid hinge. Wonderful handle grip.", None, "It is."]
    )
    assert placed["review_id"].tolist() == [0, 0, 2]
    assert placed["topic_id"].tolist() == ["cord-length", "handle-grip", ""]
    assert placed["subtopic_id"].tolist() == ["lid-hinge", "grip", ""]
    assert placed["side"].tolist() == ["complaint", "praise", "neutral"]
    assert contents(out) == before


def test_a_sentence_of_the_run_is_placed_where_the_tables_have_it(out):
    result = relabelled(out, "[topics.grip]\npromote = true\n[topics.pitch]\ndrop = true")
    placed = result.assign(result.sentences["text"])
    assert placed["topic_id"].tolist() == table(out, "sentences")["topic_id"].tolist()


def test_new_texts_need_the_encoder_that_was_passed_from_python(unedited):
    with pytest.raises(ModelError, match="Pass it as model="):
        unedited.assign("A new text.")


@pytest.fixture
def loaded(out):
    write_labels(out, '[topics.lid-latch]\nlabel = "Hood"\nmerge = ["whistle-pitch"]')
    return reviewmine.load(out, model=WordEncoder())


def test_explain_gives_probabilities_over_the_edited_topics(loaded):
    explanation = loaded.explain("An awful whistle volume")
    topics = explanation.topics
    assert topics.iloc[0][["topic_id", "label"]].tolist() == ["lid-latch", "Hood"]
    assert topics["probability"].iloc[0] > 0.9
    assert topics["probability"].sum() == pytest.approx(1)
    assert "whistle-pitch" not in set(topics["topic_id"])
    assert (explanation.side, explanation.polarity < 0) == ("complaint", True)


def test_explain_shares_a_text_among_the_topics_of_its_sentences(loaded):
    topics = loaded.explain("The lid hinge is bad. The cord plug is bad.").topics
    likeliest = dict(topics[["topic_id", "probability"]].values[:2])
    assert likeliest == pytest.approx({"lid-latch": 0.5, "cord-length": 0.5}, abs=0.01)


def test_explain_shows_which_words_point_to_which_topic(loaded):
    words = loaded.explain(MIXED).words
    assert words.index.tolist() == MIXED.split()
    assert words.loc["hinge", "lid-latch"] > 0.7 > 0.3 > words.loc["hinge", "cord-length"]
    assert words.loc["plug", "cord-length"] > 0.7 > 0.3 > words.loc["plug", "lid-latch"]


def test_the_explain_command_prints_and_draws(loaded, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(reviewmine, "load", lambda folder: loaded, raising=False)
    assert main(["explain", str(loaded.folder), MIXED, "-o", str(tmp_path / "why.svg")]) == 0
    for shown in (capsys.readouterr().out, (tmp_path / "why.svg").read_text(encoding="utf-8")):
        assert all(part in shown for part in ("Hood", "Cord length", "%", "complaint", "hinge"))
    loaded.explain("lid", tmp_path / "why.png")
    assert (tmp_path / "why.png").read_bytes().startswith(b"\x89PNG")


def test_explain_refuses_a_text_or_a_figure_that_it_cannot_handle(loaded, tmp_path):
    for text in (" ", "lid " * 501):
        with pytest.raises(InputError, match="1 to 500 words"):
            loaded.explain(text)
    with pytest.raises(OutputError, match=r"\.png or an \.svg"):
        loaded.explain("lid", tmp_path / "why.txt")
