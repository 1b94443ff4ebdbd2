"""The commands, their files and their page of docs."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import bookshop
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from reviewmine import recommend
from reviewmine.recommend.settings import MODELS, RecommendSettings
from reviewmine.settings import ReadSettings

DOCS = (Path(__file__).parents[2] / "docs" / "recommend.md").read_text("utf-8")


def test_the_four_commands(command, shop, tmp_path):
    ratings, items, model, out = (tmp_path / n for n in ("r.csv", "i.csv", "model", "out.csv"))
    shop.to_csv(ratings, index=False)
    bookshop.books().to_csv(items, index=False)
    status, printed, _ = command(
        "train", ratings, "--items", items, "-o", model, "--encoder", "none"
    )
    assert status == 0
    for word in ("Recall@10", "NDCG@10", "Coverage", "RMSE", "the latest", *MODELS):
        assert word in printed
    assert command("for-user", model, "--all", "-k", 3, "-o", out)[0] == 0
    assert list(pd.read_csv(out))[:4] == ["user", "item", "rank", "score"]
    assert len(pd.read_csv(out)) == 3 * shop["user"].nunique()
    _, printed, notes = command("for-user", model, "stranger")
    assert "Popular" in printed and "Unknown user" in notes
    assert "Also by Seawriter 1" in command("similar", model, "last whale")[1]
    assert command("predict", model, ratings, "-o", out)[0] == 0
    assert list(pd.read_csv(out))[:3] == ["user", "item", "predicted"]
    assert pd.read_csv(out)["item"].equals(shop["item"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["for-user", "MODEL"], "--all"),
        (["for-user", "MODEL", "a", "--all"], "--all"),
        (["for-user", "MODEL", "a", "-k", "0"], "whole number"),
        (["for-user", "nowhere", "a"], "no model"),
        (["for-user", "MODEL", "a", "-o", "MODEL/model.json"], "never overwritten"),
        (["similar", "MODEL", "Sea-1", "--model", "biases"], "Use blend"),
        (["predict", "MODEL", "pairs.csv", "-o", "pairs.csv"], "never overwritten"),
        (["predict", "MODEL", "pairs.csv", "-o", "out.csv"], "no item column"),
        (["train", "pairs.csv", "-o", "."], "holds the input"),
    ],
)
def test_mistakes_get_a_message(command, trained, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("pairs.csv").write_text("user,colour\na,red\n")
    status, _, notes = command(*(a.replace("MODEL", str(trained.folder)) for a in arguments))
    assert status == 1 and message in notes
    assert Path("pairs.csv").read_text() == "user,colour\na,red\n"


def test_a_damaged_or_newer_model_is_refused(command, trained, tmp_path):
    folder = shutil.copytree(trained.folder, tmp_path / "model")
    (folder / "arrays.npz").write_bytes(b"PK")
    assert "damaged" in command("similar", folder, "Sea-1")[2]
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | {"format": manifest["format"] + 1}))
    assert "newer reviewmine" in command("similar", folder, "Sea-1")[2]


def test_a_missing_extra_gives_the_command(command, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "implicit", None)
    assert "pip install '.[recommend]'" in command("train", "r.csv", "-o", tmp_path / "model")[2]


def test_answering_loads_no_training_library(trained):
    script = (
        "import sys; from reviewmine.cli import main; "
        f"main(['recommend', 'for-user', {str(trained.folder)!r}, 'Sea-reader0']); "
        "sys.exit(str({'torch', 'implicit', 'sklearn', 'matplotlib'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "For Sea-reader0" in done.stdout and done.stderr.strip() == "set()"


def test_text_stays_text(command, shop, tmp_path):
    books = bookshop.books()
    books["title"] = "=1+1 &lt;img src=x&gt; \x1b[31m" + books["title"]
    folder, out = tmp_path / "model", tmp_path / "out.csv"
    guarded = shop.assign(user="@" + shop["user"])
    model = recommend.train(guarded, folder, items=books, model="graph")
    page = BeautifulSoup((folder / "report.html").read_text("utf-8"), "lxml")
    assert not page.select("script, img") and "=1+1" in page.text
    assert "reader" not in page.text
    assert "\x1b" not in command("for-user", folder, "@Sea-reader0")[1]
    model.for_user("@Sea-reader0", out=out)
    assert pd.read_csv(out)["title"].str.startswith("'=").all()
    assert set(model.predict(out)["known"]) == {"both"}


def test_the_report_shows_each_figure_beside_its_baseline(trained):
    page = BeautifulSoup((trained.folder / "report.html").read_text("utf-8"), "lxml")
    for headline, measure in zip(
        page.select(".headlines li")[::3], ("recall", "rmse"), strict=True
    ):
        assert headline.b.text == f"{trained.results[measure]['blend']:.3f}"
        assert headline.small.text.startswith(f"{trained.results[measure]['popular']:.3f}")
    assert page.select_one("figure svg")


def test_the_docs_name_every_model_and_option():
    own = {f.name for f in fields(RecommendSettings)} - {f.name for f in fields(ReadSettings)}
    for name in (*MODELS, *("--" + option.replace("_", "-") for option in own)):
        assert f"`{name}" in DOCS


def test_the_python_example_works(shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shop.to_csv("ratings.csv", index=False)
    bookshop.books().to_csv("items.csv", index=False)
    variables = {}
    exec(re.search("```python\n(.*?)```", DOCS, re.S)[1], variables)
    assert len(pd.read_csv("suggestions.csv")) == 10 * len(variables["model"].users)
