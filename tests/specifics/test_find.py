"""`find` by words. Finding by meaning is tested on a real model, in test_by_meaning.py."""

import subprocess
import sys

import pandas as pd
import pytest
from invented import invented_reviews

import reviewmine
from reviewmine.cli import main

ODD = "=1+1 \x1b[31m the Wi-Fi kept dropping"


@pytest.fixture(scope="module")
def run(offline, tmp_path_factory):
    reviews = invented_reviews()
    reviews.loc[:2, "text"] += " Then I had to set it up again. 蓋が壊れた。"
    reviews.loc[3, "text"] = ODD
    reviews.loc[4, "text"] = "Logging in fails, and double-sided pages stick at the café."
    reviews.loc[5, "text"] = "I sent it back in May, as it is not double sided."
    return reviewmine.analyze(reviews, tmp_path_factory.mktemp("out"), **offline)


def test_the_figures_are_those_of_the_reviews_that_use_the_words(run):
    found = run.find("the hinges of lids", words=True)
    says = run.reviews["text"].str.contains("lid hinge")
    stars, sentences = run.reviews["stars"], run.sentences
    assert (found.reviews, found.share) == (says.sum(), pytest.approx(says.mean()))
    assert (found.stars, found.other_stars) == pytest.approx(
        (stars[says].mean(), stars[~says].mean())
    )
    sides = sentences[sentences["text"].str.contains("lid hinge")]["side"].value_counts()
    assert (found.praise, found.complaints) == (sides.get("praise", 0), sides["complaint"])
    assert found.sentences["closeness"].is_monotonic_decreasing


@pytest.mark.parametrize(
    ("text", "reviews"),
    [
        *[("setup", 3), ("wifi drops", 1), ("壊れ", 3), ("hing", None), ("(.*", 0)],
        *[("double-sided", 2), ("double sided", 2), ("two-sided", 0), ("wi fi", 1)],
        *[("login", 1), ("log", 1), ("壊れ 蓋", 3), ("cafe\u0301", 1)],
    ],
)
def test_words_match_in_any_form_and_are_never_a_pattern(run, text, reviews):
    expected = run.find("hinge", words=True).reviews if reviews is None else reviews
    assert run.find(text, words=True).reviews == expected


def test_what_nobody_mentions_is_none(run, capsys, tmp_path):
    assert main(["find", str(run.folder), "zebra", "--words", "-o", str(tmp_path / "f.csv")]) == 0
    assert capsys.readouterr().out.endswith(": none\n")
    assert pd.read_csv(tmp_path / "f.csv").empty


def test_marks_alone_match_nothing_by_meaning(offline):
    reviews = invented_reviews()
    reviews.loc[0, "text"] = "👎"
    run = reviewmine.analyze(reviews, **offline)
    assert (run.find("👎").reviews, run.find("???").reviews) == (1, 0)


def test_reviews_that_weigh_nothing_are_still_counted(offline):
    reviews = invented_reviews()
    reviews.loc[reviews["stars"] == 5, "text"] = ""
    found = reviewmine.analyze(reviews, star_mix=[1, 0, 0, 0, 0], **offline).find("hinge")
    assert found.reviews > 0 == found.share


def test_a_bare_subject_takes_no_side_however_it_scores(offline):
    def gloomy(texts):
        return [0.9 if "great" in text else -0.9 for text in texts]

    run = reviewmine.analyze(invented_reviews(), **offline | {"sentiment": gloomy})
    assert (
        run.find("the whistle volume").praise >= run.find("whistle volume", words=True).praise > 0
    )
    assert run.find("the whistle volume is").praise == 0


def test_text_stays_text_in_the_terminal_and_the_file(run, capsys, tmp_path):
    assert (
        main(["find", str(run.folder), "dropping", "--words", "-o", str(tmp_path / "f.csv")]) == 0
    )
    assert "\x1b" not in capsys.readouterr().out
    assert pd.read_csv(tmp_path / "f.csv")["text"].str.startswith("'=1+1").tolist() == [True]


def test_words_load_no_model(run):
    script = (
        f"import sys, reviewmine; print(reviewmine.load({str(run.folder)!r})"
        ".find('hinge', words=True).reviews > 0, 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True False\n"


@pytest.mark.parametrize(
    ("text", "out", "message"),
    [
        (" ", None, "Give a text"),
        ("lid", "sentences.csv", "belongs to the run"),
        ("lid", "a.xlsx", "CSV"),
    ],
)
def test_a_mistake_is_refused(run, text, out, message):
    before = (run.folder / "sentences.csv").read_bytes()
    with pytest.raises(reviewmine.ReviewmineError, match=message):
        run.find(text, out and run.folder / out, words=True)
    assert (run.folder / "sentences.csv").read_bytes() == before
