import pandas as pd
import pytest

from reviewmine.errors import SettingsError
from reviewmine.inputs import read_reviews
from reviewmine.reviews import write_csv
from reviewmine.settings import ReadSettings


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "text": [f"The kettle boils fast, says review number {n}." for n in range(24)],
            "Sales Region": ["=North", "NA", ""] * 8,
            "author": ["ann", "bo"] * 12,
            "contact": ["ann@example.org", "bo@example.org"] * 12,
            "Name": [f"Person {n}" for n in range(24)],
        }
    )


def test_by_carries_a_column_however_it_is_spelt(frame):
    read = read_reviews(frame, ReadSettings(), by="sales_region")
    assert read.table["segment"].tolist() == ["=North", "NA", ""] * 8
    assert read.columns["segment"] == "Sales Region"


@pytest.mark.parametrize("column", ["author", "contact", "Name", "text"])
def test_by_refuses_what_tells_reviewers_apart(frame, column):
    with pytest.raises(SettingsError, match="many reviews share"):
        read_reviews(frame, ReadSettings(), by=column)


def test_an_author_who_is_no_reviewer_may_be_compared(frame):
    read = read_reviews(frame, ReadSettings(user_column="none"), by="author")
    assert set(read.table["segment"]) == {"ann", "bo"}


def test_segment_sort_and_capped_come_back_from_our_own_file_only(frame, tmp_path):
    foreign = frame.assign(sort="recent", capped="true", segment="x")
    table = read_reviews(foreign, ReadSettings(), by="Sales Region").table
    assert set(table["sort"]) == {""}
    assert table["capped"].isna().all()
    table["sort"] = pd.array(["helpful", "helpful,recent", ""] * 8, dtype="str")
    table["capped"] = pd.array([True, False, None] * 8, dtype="boolean")
    write_csv(table, tmp_path / "reviews.csv")
    pd.testing.assert_frame_equal(
        read_reviews(tmp_path / "reviews.csv", ReadSettings()).table, table
    )
