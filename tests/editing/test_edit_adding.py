"""`analyze` into a folder that holds a run."""

import tomllib

import pandas as pd
import pytest
from folders import IDS, Notes, contents, read_labels, table, topics_saying, write_labels
from invented import RUST, THEMES, WordEncoder, invented_reviews

import reviewmine
from reviewmine.errors import OutputError, SettingsError

EDITS = (
    "\ufeff# Zoë's list\r\n[topics.'cord-length']  # first\r\nlabel='cORD'\r\n"
    'merge = [ "lid-latch" ]\r\n[topics.pitch]\r\ndrop = true'
)
MONTH = invented_reviews(40, seed=1, prefix="N")
RUSTY = invented_reviews(60, THEMES | RUST, seed=2, prefix="N")
TOASTER = invented_reviews(60, {"slot": (0.5, ["slot width", "slot depth"])} | RUST, prefix="T")
TOASTER["product"] = "toaster"


def added(out, reviews, **settings):
    notes, settings = Notes(), {"model": WordEncoder()} | settings
    return reviewmine.analyze(reviews, out, progress=notes, **settings), notes.text


def history(unedited):
    return unedited.reviews[MONTH.columns]


def test_an_ordinary_month_keeps_every_edit_and_sentence_and_brings_no_topic(out):
    write_labels(out, EDITS)
    before, encoder = reviewmine.load(out), WordEncoder()
    result, notes = added(out, MONTH, model=encoder)
    assert "40 new reviews, added to the 150" in notes
    assert "New topic" not in notes
    assert len(table(out, "reviews")) == 190
    assert sorted(text for text in encoder.seen if text != ".") == sorted(
        set(result.sentences["text"]) - set(before.sentences["text"])
    )
    pd.testing.assert_frame_equal(result.sentences[: len(before.sentences)], before.sentences)
    assert topics_saying(result, "lid|cord") == {"cord-length"}
    assert topics_saying(result, "pitch") == {""}
    assert set(result.topics["label"]) == set(before.topics["label"])
    assert read_labels(out) == EDITS


def test_the_whole_history_gives_what_the_month_gives(out, unedited):
    result, notes = added(out, pd.concat([MONTH, history(unedited)]))
    assert "40 new reviews" in notes
    assert result.reviews["review_id"].tolist() == [
        *unedited.reviews["review_id"],
        *MONTH["review_id"],
    ]
    whole = contents(out)
    _, notes = added(out, MONTH)
    assert "0 new reviews" in notes
    assert contents(out) == whole


def test_a_review_that_its_author_changed_is_updated(out, unedited):
    reviews = history(unedited).copy()
    reviews.loc[0, "text"] = "Now the handle grip is superb."
    result, notes = added(out, reviews)
    assert "0 new reviews" in notes
    assert "1 of those had another text" in notes
    assert result.sentences.query("review_id == 'R00000'")["topic_id"].tolist() == ["handle-grip"]


def test_ids_that_only_number_each_files_rows_lose_no_review(tmp_path, offline):
    first, second = (
        reviews.assign(review_id=[str(n) for n in range(len(reviews))])
        for reviews in (invented_reviews(60), MONTH)
    )
    added(tmp_path, first, **offline)
    for _ in range(2):
        result, _ = added(tmp_path, second)
        assert result.reviews["text"].tolist() == [*first["text"], *second["text"]]


def owned_for(days):
    """Reviews with no id and no date: a long one for each of `days`, and five that say "Good"."""
    reviews = invented_reviews(len(days), seed=days[0])[["product", "stars", "text"]]
    reviews["text"] += [f" I have had it in my kitchen for {n} days." for n in days]
    return pd.concat([reviews, reviews[:5].assign(stars=5, text="Good")], ignore_index=True)


def test_short_reviews_like_last_months_are_new_customers(tmp_path, offline):
    first, second = owned_for(range(60)), owned_for(range(60, 80))
    added(tmp_path, first, **offline)
    for reviews in (second, second, pd.concat([second, first])):
        result, _ = added(tmp_path, reviews)
        assert result.reviews["text"].tolist() == [*first["text"], *second["text"]]


@pytest.mark.parametrize("column", ["author", "review_id", "variant"])
def test_the_history_with_one_more_column_is_not_counted_twice(tmp_path, offline, column):
    first = owned_for(range(60))
    before, _ = added(tmp_path, first, **offline)
    whole = pd.concat([first, owned_for(range(60, 80))], ignore_index=True)
    whole[column] = [f"x{n}" for n in whole.index]
    for count in (25, 0):
        result, notes = added(tmp_path, whole)
        assert f"\n{count} new reviews" in notes
        assert result.reviews["text"].tolist() == whole["text"].tolist()
        assert result.reviews["review_id"][:65].equals(before.reviews["review_id"])


def test_a_new_fault_becomes_a_topic_that_is_announced_and_appended(out):
    write_labels(out, EDITS)
    before = reviewmine.load(out).sentences
    result, notes = added(out, RUSTY)
    (rust,) = topics_saying(result, "rust")
    assert set(result.topics["topic_id"]) - set(before["topic_id"]) == {rust}
    assert result.sentences.query("topic_id == @rust")["text"].str.contains("rust").all()
    assert notes.count("New topic") == 1
    assert f"({rust})" in notes
    pd.testing.assert_frame_equal(result.sentences[: len(before)], before)
    text = read_labels(out)
    assert text.startswith(EDITS)
    assert text.count("\n") == text.count("\r\n")
    assert list(tomllib.loads(text[1:])["topics"]) == ["cord-length", "pitch", rust]

    later, notes = added(out, invented_reviews(30, RUST, seed=3, prefix="L"))
    assert topics_saying(later, "rust") == {rust}
    assert "New topic" not in notes
    assert read_labels(out) == text


def test_two_faults_that_arrive_together_are_two_topics(out):
    faults = {"leak": (0.0, ["base leaks water"]), "smoke": (0.0, ["base smokes burning"])}
    reviews = [invented_reviews(15, {id: it}, prefix=id) for id, it in faults.items()]
    result, notes = added(out, pd.concat([*reviews, MONTH]))
    (leak,), (smoke,) = topics_saying(result, "leaks"), topics_saying(result, "smokes")
    assert leak != smoke
    assert notes.count("New topic") == 2


def test_a_fault_that_comes_in_a_few_reviews_a_month_becomes_one_topic(tmp_path, offline):
    result, _ = added(tmp_path, invented_reviews(), **offline)
    announced = []
    for month in range(4):
        before = result.sentences
        result, notes = added(tmp_path, invented_reviews(3, RUST, month, prefix=f"M{month}-"))
        announced.append(notes.count("New topic"))
        assert (result.sentences["topic_id"][: len(before)] == before["topic_id"]).mean() >= 0.95
    assert announced == [0, 0, 1, 0]
    (rust,) = topics_saying(result, "rust")
    assert rust not in topics_saying(result, "|".join(THEMES))


def test_a_new_topic_is_announced_when_the_file_was_deleted(out):
    (out / "topics.toml").unlink()
    _, notes = added(out, RUSTY)
    assert notes.count("New topic") == 1
    assert len(tomllib.loads(read_labels(out))["topics"]) == len(IDS) + 1


def test_an_own_topic_that_waited_for_a_fault_gets_it(out):
    write_labels(out, '[topics.corrosion]\nnew = true\nexamples = ["rust spots", "rust flakes"]')
    result, notes = added(out, RUSTY)
    assert topics_saying(result, "rust") == {"corrosion"}
    assert "New topic" not in notes


def test_what_the_user_saves_during_a_run_is_kept(out):
    class Saving(Notes):
        def stage(self, name):
            if name == "Drawing figures":
                write_labels(out, EDITS)
            return super().stage(name)

    reviewmine.analyze(RUSTY, out, model=WordEncoder(), progress=Saving())
    assert read_labels(out) == EDITS


@pytest.mark.parametrize(
    "reviews",
    [
        TOASTER,
        TOASTER.drop(columns="product"),
        TOASTER.assign(review_id=invented_reviews(60).review_id),
    ],
    ids=["another product", "no product", "the same ids"],
)
@pytest.mark.parametrize("refit", [False, True])
def test_unrelated_reviews_are_refused(out, reviews, refit):
    before = contents(out)
    with pytest.raises(OutputError, match=r"share no review and no product.*--add.*--replace"):
        added(out, reviews, refit=refit)
    assert contents(out) == before


def test_a_file_of_several_products_is_not_pooled_with_one_of_them(out):
    with pytest.raises(OutputError, match="also of 'toaster'"):
        added(out, pd.concat([MONTH, TOASTER]))


def test_add_takes_reviews_that_seem_unrelated(out):
    result, _ = added(out, MONTH.drop(columns="product"), add=True)
    assert len(result.reviews) == 190


def test_replace_starts_over_and_keeps_a_copy_of_the_edits(out, offline):
    write_labels(out, EDITS)
    (out / "topics.1.toml.bak").write_text("An earlier copy")
    result, notes = added(out, TOASTER, replace=True, **offline)
    assert set(table(out, "reviews")["product"]) == {"toaster"}
    assert list(tomllib.loads(read_labels(out))["topics"]) == result.topics["topic_id"].tolist()
    assert (out / "topics.2.toml.bak").read_bytes() == EDITS.encode()
    assert (out / "topics.1.toml.bak").read_text() == "An earlier copy"
    assert "topics.2.toml.bak" in notes


@pytest.mark.parametrize(
    "setting",
    [{"topics": 3}, {"seed": 1}, {"hdbscan": {"min_cluster_size": 4}}, {"model": "another/model"}],
    ids=lambda setting: next(iter(setting)),
)
def test_another_encoder_or_clustering_option_needs_a_refit(out, setting):
    before = contents(out)
    with pytest.raises(SettingsError, match=f"{next(iter(setting))} set to .*--refit"):
        added(out, MONTH, **setting)
    assert contents(out) == before


@pytest.mark.parametrize("dimensions", [96, 64])
def test_another_encoder_of_the_same_class_needs_a_refit(out, dimensions):
    before, encoder = contents(out), WordEncoder(dimensions)
    encoder.encode = lambda texts: [v[::-1] for v in WordEncoder(dimensions).encode(texts)]
    with pytest.raises(SettingsError, match=r"another encoder.*refit=True"):
        added(out, MONTH, model=encoder)
    assert contents(out) == before
