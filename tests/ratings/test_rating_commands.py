"""The two commands, as a user meets them."""

import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pytest
from rated import rated_reviews

from reviewmine import ratings
from reviewmine.cli import main
from reviewmine.ratings.settings import MODELS, TrainSettings
from reviewmine.settings import ReadSettings

REVIEWS = rated_reviews()
PAGE = (Path(__file__).parents[2] / "docs" / "ratings.md").read_text("utf-8")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(line, reviews=REVIEWS):
        reviews.to_csv("in.csv", index=False)
        return main(["ratings", *line.split()]), *capsys.readouterr()

    return command


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return ratings.train(
        REVIEWS, tmp_path_factory.mktemp("ratings") / "model", model="bayes"
    ).folder


def test_train_prints_its_figures_and_writes_the_report(run):
    hostile = REVIEWS.assign(**{"<b>lot</b>": "<script>"})
    status, out, _ = run("train in.csv -o model --model stack --features <b>lot</b>", hostile)
    assert status == 0
    assert re.search(r"Leaderboard.*stack.*commonest class.*Accuracy +9\d\.\d% +\d\d", out, re.S)
    page = Path("model/report.html").read_text("utf-8")
    assert page.count("<svg") == len(list(Path("model/figures").glob("*.png"))) == 4
    assert re.search(r"1\sstar</bdi></th><td[^>]*><bdi>[^<]*(dreadful|useless)", page)
    assert "&lt;b&gt;lot" in page
    assert "<b>lot" not in page


def test_predict_keeps_every_row_in_order(run, trained):
    feedback = pd.DataFrame(
        {
            "review_id": ["c", "a", "b", "d"],
            "text": [
                "=My son finds the arm superb.",
                "",
                "My son finds the arm useless.",
                "Superb.",
            ],
            "stars": [1, 4, 1, None],
        }
    )
    status, out, _ = run(f"predict {trained} in.csv -o out.csv", feedback)
    found = pd.read_csv("out.csv", dtype=str, keep_default_na=False)
    assert (status, found.columns[:3].tolist()) == (0, ["review_id", "predicted", "p_1"])
    assert found["review_id"].tolist() == ["c", "a", "b", "d"]
    assert found["predicted"].tolist() == ["5", "", "1", "5"]
    assert found["disagrees"].tolist() == ["true", "", "false", ""]
    assert found["skipped"].tolist() == ["", "no text", "", ""]
    assert found["text"][0].startswith("'=")
    assert "disagree in 1" in out
    assert all(f"`{name}`" in PAGE for name in found if not name.startswith("p_"))


def test_predict_needs_no_stars_and_keeps_a_frames_index(trained):
    new = rated_reviews(40, seed=2, noise=0).set_axis([7] * 40)
    found = ratings.load(trained).predict(new[["text"]])
    assert found.index.equals(new.index)
    assert (found["predicted"].to_numpy() == new["stars"].to_numpy()).mean() > 0.9
    assert found["disagrees"].isna().all()


def test_only_verified_and_rated_reviews_are_learnt_from(run):
    reviews = REVIEWS.assign(verified=REVIEWS.index < 200, stars=REVIEWS["stars"][10:])
    _, _, notes = run("train in.csv -o model --model surface --verified-only --seed 3", reviews)
    counts = ratings.load("model").about["reviews"]
    assert 180 <= counts["training"] + counts["test"] <= 190
    assert "Left out 10 reviews with no stars" in notes


def test_a_class_that_no_review_has_is_never_predicted():
    reviews = pd.concat([REVIEWS.query("stars > 2"), REVIEWS.query("stars == 1")[:1]])
    model = ratings.train(reviews, model="stack", imbalance="smote")
    assert model.predict(rated_reviews(50, seed=3))["p_2"].max() < 0.001
    assert any("2 stars" in caveat and "never" in caveat for caveat in model.about["caveats"])


@pytest.mark.parametrize(
    ("options", "reviews", "message"),
    [
        ("", REVIEWS.assign(stars=5), "one class (5 stars)"),
        ("--task binary", REVIEWS.query("stars > 2"), "one class (positive)"),
        ("", REVIEWS.assign(stars=[1] * 3 + [5] * 297), "Nearly every review"),
        ("", REVIEWS[:12], "Too few reviews to train on: 12"),
        ("", REVIEWS.assign(text="It is a lamp, no more."), "1 different text with"),
        ("", REVIEWS.drop(columns="stars"), "no stars to learn from"),
        ("--model forrest", REVIEWS, "must be one of auto, surface"),
        ("--minutes nan", REVIEWS, "a number above 0"),
        ("--features colour", REVIEWS, 'no column "colour"'),
        ("--features stars", REVIEWS, "what is to be predicted"),
        ("--features title --model bayes", REVIEWS, "take stack, blend or auto"),
        ("--model lstm --imbalance smote", REVIEWS, "weights or oversample"),
        ("-o in.csv", REVIEWS, "is a file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_train_says_what_is_wrong(run, options, reviews, message):
    status, _, said = run(f"train in.csv -o model {options}", reviews)
    assert status == 1
    assert message in said
    assert not Path("model").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{} in.csv -o in.csv", "never overwritten"),
        ("{0} in.csv -o {0}/report.html", "never overwritten"),
        ("nowhere in.csv -o out.csv", "There is no model"),
    ],
)
def test_predict_says_what_is_wrong(run, trained, line, message):
    status, _, said = run("predict " + line.format(trained))
    assert status == 1
    assert message in said


def test_a_quick_model_predicts_without_torch(trained, tmp_path):
    REVIEWS.assign(title="New").to_csv(tmp_path / "in.csv")
    line = ["ratings", "predict", str(trained), str(tmp_path / "in.csv"), "-o", str(tmp_path / "o")]
    code = f"import sys, reviewmine.cli as c; sys.exit(c.main({line}) or 'torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_the_page_names_every_model_and_option():
    own = {s.name for s in fields(TrainSettings)} - {s.name for s in fields(ReadSettings)}
    assert all(f"`--{name}" in PAGE for name in own)
    assert all(f"`{name}`" in PAGE for name in MODELS)


def test_the_pages_example_runs(run):
    REVIEWS.to_csv("reviews.csv", index=False)
    rated_reviews(20, seed=4)[["text"]].to_csv("feedback.csv", index=False)
    variables = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], variables)
    assert len(variables["rated"]) == 20
