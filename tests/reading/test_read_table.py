"""Ids, duplicates, narrowing and our own CSV file, on invented reviews."""

import csv

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewmine import convert
from reviewmine.cli import main
from reviewmine.errors import InputError, OutputError, SettingsError
from reviewmine.inputs import read_reviews
from reviewmine.reviews import DUPLICATE, write_csv
from reviewmine.settings import ReadSettings

LONG = "The lid leaks whenever I carry it in my bag, so it is going back."
SHOP = pd.DataFrame(
    [
        ["A", 1, "2024-01-05", "", LONG, "true", "2"],
        ["B", 1, "2024-01-05", "", LONG, "false", ""],
        ["A", 5, "2024-02-01", "Five Stars", "", "true", "0"],
        ["A", 4, "2024-03-01", "Sturdy mug", "", "", "0"],
        ["B", 4.5, "", "=1+1", "- hot\n- 'cheap'", "true", "1"],
    ],
    columns=["product", "stars", "date", "title", "text", "verified", "helpful"],
)


def test_every_row_is_mined_or_has_its_reason():
    reviews = read_reviews(SHOP, ReadSettings())
    assert reviews.table["skipped"].tolist() == ["", DUPLICATE, "no text", "", ""]
    assert reviews.notes[-1] == "Skipped 2 of 5 rows: duplicate (1), no text (1)."
    kinds = reviews.table.dtypes[["stars", "verified", "helpful", "weight", "date"]]
    assert list(map(str, kinds)) == ["float64", "boolean", "Int64", "float64", "str"]


def test_short_repeats_and_other_days_are_other_customers():
    table = convert(pd.DataFrame({"text": ["Good"] * 30, "stars": 5, "date": "2024-01-05"}))
    assert set(table["skipped"]) == {""}
    assert table["review_id"].is_unique
    later = pd.DataFrame({"text": LONG, "date": ["2024-01-05", "2024-01-06"]})
    assert set(convert(later)["skipped"]) == {""}


def test_made_ids_survive_reordering_and_added_rows():
    ids = convert(SHOP)["review_id"]
    assert convert(SHOP[::-1])["review_id"].to_dict() == ids.to_dict()
    assert convert(SHOP[2:])["review_id"].to_dict() == ids[2:].to_dict()


def test_own_ids_stay_as_written_and_mark_duplicates():
    ids = ["007", "008", "", "007"]
    table = convert(pd.DataFrame({"review_id": ids, "text": ["Fine", "Fine", "Bad", "Edited"]}))
    assert table["review_id"].drop(2).tolist() == ["007", "008", "007"]
    assert table["review_id"][2]
    assert table["skipped"].tolist() == ["", "", "", DUPLICATE]


def test_files_that_each_number_their_rows_lose_no_review(tmp_path):
    for name, rows in (("mug", 50), ("pot", 3)):
        texts = [f"My {name} broke on day {day}" for day in range(rows)]
        pd.DataFrame({"id": range(rows), "text": texts}).to_csv(tmp_path / f"{name}.csv")
    table = convert(tmp_path)
    assert table["review_id"].nunique() == 53
    assert set(table["skipped"]) == {""}


@pytest.mark.parametrize(
    ("options", "rows", "note"),
    [
        ({"product": "B"}, [1, 4], "--product B left out 3 rows."),
        ({"since": "2024-02-01"}, [2, 3], "Among those were 1 row with no date."),
        ({"until": "2024-02-01"}, [0, 1, 2], "--until 2024-02-01 left out 2 rows."),
        ({"verified_only": True}, [0, 2, 4], "--verified-only left out 2 rows."),
    ],
)
def test_narrowing_drops_rows_and_counts_them(options, rows, note):
    reviews = read_reviews(SHOP, ReadSettings(**options))
    assert list(reviews.table.index) == rows
    assert note in reviews.notes


def test_a_copy_is_mined_when_its_original_is_narrowed_away():
    assert convert(SHOP, product="B")["skipped"][1] == ""
    assert convert(convert(SHOP), product="B")["skipped"][1] == ""


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (["text"], {"product": "A"}, "needs a column of products"),
        (["text"], {"since": "2024-01-01"}, "needs a column of dates"),
        (["text"], {"verified_only": True}, "needs a column of verified"),
        (SHOP.columns, {"product": "C"}, 'the products are "A", "B"'),
        (SHOP.columns, {"since": "2025-01-01"}, "from 2024-01-05 to 2024-03-01"),
    ],
)
def test_narrowing_that_cannot_work_says_why(columns, options, message):
    with pytest.raises(InputError, match=message):
        convert(SHOP[columns], **options)


def test_short_reviews_are_skipped_and_stay_in_the_table():
    assert convert(SHOP, min_chars=20)["skipped"][4] == "shorter than 20 characters"


def test_a_sample_is_seeded_ordered_and_minable():
    many = pd.DataFrame({"text": [f"Mug {n} is fine" if n % 2 else "" for n in range(100)]})
    rows = list(convert(many, sample=10).index)
    assert len(rows) == 10
    assert rows == sorted(rows) == list(convert(many, sample=10).index)
    assert all(row % 2 for row in rows)
    assert rows != list(convert(many, sample=10, seed=1).index)


def test_a_scale_is_checked_and_applied():
    assert convert(SHOP, stars_scale="1-9")["stars"][2] == 3
    with pytest.raises(SettingsError, match="stars_scale"):
        convert(SHOP, stars_scale="5")


def test_our_own_file_reads_back_with_its_weights_and_reasons(tmp_path):
    table = convert(SHOP).assign(weight=[0.1, 1, 1 / 3, 2, 1])
    table.loc[3, "skipped"] = "not in English"
    write_csv(table, tmp_path / "a.csv")
    pd.testing.assert_frame_equal(convert(tmp_path / "a.csv", tmp_path / "b.csv"), table)
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()


@settings(
    derandomize=True,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.text("ab=+-@'\",;\t\r\n\\ é<>&"), min_size=1, max_size=4))
def test_any_text_reads_back(tmp_path, texts):
    source = pd.DataFrame({"text": texts, "review_title": texts, "product": texts})
    table = convert(source, tmp_path / "a.csv", text_column="text")
    pd.testing.assert_frame_equal(convert(tmp_path / "a.csv"), table)


def test_a_written_table_is_safe_in_a_spreadsheet(tmp_path):
    table = pd.DataFrame({"text": ["=cmd()", "'@é", "it's"], "stars": [4.0, -0.5, None]})
    write_csv(table.assign(side=pd.Categorical(["-", "a", None])), tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [
            ["\ufefftext", "stars", "side"],
            ["'=cmd()", "4", "'-"],
            ["''@é", "-0.5", "a"],
            ["it's", "", ""],
        ]


def test_a_table_with_no_rows_is_written_as_its_header(tmp_path):
    write_csv(pd.DataFrame(columns=["topic_id", "label"]), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text(encoding="utf-8-sig") == "topic_id,label\n"


def test_an_input_is_never_overwritten(tmp_path):
    SHOP.to_csv(path := tmp_path / "shop.csv")
    before = path.read_bytes()
    (tmp_path / "link.csv").symlink_to(path)
    for source in (path, tmp_path, tmp_path / "link.csv"):
        with pytest.raises(OutputError, match="is an input"):
            convert(source, path)
    for out in (tmp_path, tmp_path / "out.xlsx"):
        with pytest.raises(OutputError, match="is a CSV file"):
            convert(path, out)
    assert path.read_bytes() == before


def test_the_command_writes_the_file_and_says_what_it_took(tmp_path, capsys):
    SHOP.to_csv(tmp_path / "shop.csv")
    assert main(["convert", str(tmp_path / "shop.csv"), "-o", str(tmp_path / "out.csv")]) == 0
    assert 'Took text from "text"' in capsys.readouterr().err
    assert len(pd.read_csv(tmp_path / "out.csv")) == len(SHOP)
