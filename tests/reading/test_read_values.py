"""Stars, dates, votes and texts, as exports write them. All are invented."""

import math
from datetime import date

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewmine.errors import InputError
from reviewmine.reviews import minable_title
from reviewmine.reviews.cleaning import clean
from reviewmine.reviews.dates import parse_dates
from reviewmine.reviews.fields import read_helpful, read_verified
from reviewmine.reviews.stars import parse_stars

seeded = settings(derandomize=True, deadline=None, max_examples=200)


def made_of(*pieces):
    """Any text, and text that is close enough to the real thing to get past a parser's start."""
    return st.text() | st.lists(st.sampled_from(pieces), max_size=9).map("".join)


def column(cells):
    return pd.Series(list(cells), dtype="str", name="column")


def stars(cells, scale=None):
    values, notes = parse_stars(column(cells), scale)
    return [None if math.isnan(value) else value for value in values], " ".join(notes)


def dates(*cells, **order):
    return parse_dates(column(cells), **order)[0].tolist()


@pytest.mark.parametrize(
    "cell",
    [
        "4",
        "4.0",
        "4,0",
        "４",
        "4e0",
        "4/5",
        "4 stars",
        "4.0 out of 5 stars",
        "Rated 4 out of 5 stars",
        "4,0 von 5 Sternen",
        "4 étoiles sur 5",
        "4,0 su 5 stelle",
        "4,0 de 5 estrellas",
        "5つ星のうち4.0",
        "★★★★☆",
        "⭐️⭐️⭐️⭐️",
        "FOUR",
        "Four Stars",
        "4 - Good",
        "bubble_40",
    ],
)
def test_four_stars(cell):
    assert stars([cell])[0] == [4]


@pytest.mark.parametrize(
    ("cells", "expected", "said"),
    [
        ("1 4 10", [1, 2.33, 5], "1 to 10"),
        ("0 5 10", [1, 3, 5], "0 to 10"),
        ("1/10 4/10", [1, 2.33], "1 to 10"),
        ("0 50 95", [1, 3, 4.8], "0 to 100"),
        ("10 30 50", [1, 3, 5], "10 to 50"),
        ("20% 60% 100%", [1.8, 3.4, 5], "0 to 100"),
        ("0 1 2 3 4", [1, 2, 3, 4, 5], "0 to 4"),
        ("0.5 5", [1, 5], "0.5 to 5"),
        ("0 1 1", [None] * 3, "thumbs"),
        ("True False", [None] * 2, "thumbs"),
        ("0 3 5", [None, 3, 5], "Left 1 rating empty"),
        ("55" + " 4" * 10, [None] + [4] * 10, '"55"'),
    ],
)
def test_other_scales_are_mapped_and_stated(cells, expected, said):
    values, notes = stars(cells.split())
    assert values == expected
    assert said in notes


def test_a_file_of_one_star_reviews_is_not_thumbs():
    assert stars("111") == ([1, 1, 1], "")


def test_an_unclear_scale_is_asked_for():
    with pytest.raises(InputError, match="--stars-scale"):
        stars("147")
    assert stars("147", (1, 7))[0] == [1, 3, 5]
    assert stars("16", (6, 1))[0] == [5, 1]


@pytest.mark.parametrize("cells", ["0.2 0.6 1", "0.1 0.5 0.99", "-0.8 0.3"])
def test_scores_up_to_one_are_not_read_as_one_star(cells):
    with pytest.raises(InputError, match="--stars-scale"):
        stars(cells.split())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Rating (1-7)", [1, 3]),
        ("How likely, from 0 to 10?", [1.4, 2.6]),
        ("Score out of 10", [1, 2.33]),
        ("Rating (0-5)", [1, 4]),
        ("Rating 2024-01-10", [1, 4]),
    ],
)
def test_a_scale_in_the_header_is_believed(name, expected):
    assert parse_stars(column("14").rename(name))[0].tolist() == expected


@seeded
@given(st.lists(made_of(*"0159.,/-%e★☆½ ²٣", " of ", "つ星のうち", "inf", "9" * 99), max_size=5))
def test_any_ratings_give_stars_or_our_own_error(cells):
    try:
        values, _ = stars(cells)
    except InputError:
        return
    assert len(values) == len(cells)
    assert all(value is None or 1 <= value <= 5 for value in values)


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-01",
        "2024-03-01T23:30:00-08:00",
        "2024/3/1",
        "20240301",
        "1709251200",
        "1709337599000",
        "1.7093e12",
        "45352",
        "45352.75",
        "/Date(1709251200000)/",
        "03 1, 2024",
        "1-Mar-24",
        "1st March 2024",
        "Mar 1, 2024 9:15 PM",
        "Fri Mar 01 20:19:24 +0000 2024",
        "Reviewed in the United States on March 1, 2024",
        "Rezension aus Deutschland vom 1. März 2024",
        "le 1er mars 2024",
        "il 1 marzo 2024",
        "Revisado en España el 1 de marzo de 2024",
        "2024年3月1日に日本でレビュー済み",
        "March 2024",
        "2024-03",
        "03/2024",
        "2024年3月",
    ],
)
def test_the_first_of_march(cell):
    assert dates(cell) == ["2024-03-01"]


@pytest.mark.parametrize(
    "cell",
    ["2 weeks ago", "March 5", "5 March", "5 March 10:30", "4", "2024", "2024-02-30", "1.39E+09"],
)
def test_a_date_is_not_made_up(cell):
    values, notes = parse_dates(column([cell, ""]))
    assert values.tolist() == ["", ""]
    assert "Left 1 date empty" in notes[0]


def test_the_whole_column_tells_a_short_year_from_a_day():
    assert dates("Jan-24", "Mar-24", "Dec-24") == ["2024-01-01", "2024-03-01", "2024-12-01"]
    assert dates("Jan-24", "Mar-05", "Dec-19") == ["", "", ""]


def test_the_whole_column_decides_whether_the_day_comes_first():
    assert dates("01/02/2024", "31/01/2024") == ["2024-02-01", "2024-01-31"]
    assert dates("01/02/24 10:30", "1/31/24 9:00") == ["2024-01-02", "2024-01-31"]
    assert dates("01/02/2024", day_first=True) == ["2024-02-01"]
    assert dates("01/02/2024", month_first=True) == ["2024-01-02"]
    assert dates("02.02.2024") == ["2024-02-02"]


@pytest.mark.parametrize("cells", [["01/02/2024"], ["01/02/2024", "13/01/2024", "01/13/2024"]])
def test_an_unclear_order_is_asked_for(cells):
    with pytest.raises(InputError, match=r"01/02/2024.*--day-first or --month-first"):
        dates(*cells)


def test_an_order_that_the_column_contradicts_is_refused():
    with pytest.raises(InputError, match="cannot have the month first"):
        dates("01/02/2024", "31/01/2024", month_first=True)


@seeded
@given(st.lists(made_of(*"0123/.-, :e年月²٣", "2024", "31", "mar", "9" * 99), max_size=5))
def test_any_cells_give_dates_or_our_own_error(cells):
    try:
        values = dates(*cells)
    except InputError:
        return
    assert len(values) == len(cells)
    assert all(date.fromisoformat(value).isoformat() == value for value in values if value)


@seeded
@given(
    st.dates(date(1995, 1, 1), date(2026, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%Y%m%d"]),
)
def test_a_written_date_reads_back(day, form):
    assert dates(day.strftime(form), day_first=True) == [day.isoformat()]


@pytest.mark.parametrize(
    ("cell", "votes"),
    [
        ("12.0", 12),
        ("[13,140]", 13),
        ("7/9", 7),
        ("1,802 people found this helpful", 1802),
        ("1.802 Personen fanden diese Informationen hilfreich", 1802),
        ("One person found this helpful", 1),
        ("1.2K", 1200),
        ("-3", None),
        ("", None),
    ],
)
def test_helpful_votes(cell, votes):
    assert read_helpful(cell) == votes


def test_verified_purchases():
    cells = ["Y", "Verified Purchase", "TRUE", "Not verified", "0", ""]
    assert list(map(read_verified, cells)) == [True, True, True, False, False, None]


@pytest.mark.parametrize(
    ("dirty", "expected"),
    [
        ("Good.<br /><br />Leaks.", "Good.\nLeaks."),
        ('<p>A <a href="x">fine</a> mug</p><ul><li>Hot</li></ul>', "A fine mug\nHot"),
        ("Tom &amp; Ann&#39;s &amp;quot;mug&amp;quot;&lt;br&gt;&lt;3", 'Tom & Ann\'s "mug"\n<3'),
        ("[h1]Verdict[/h1][b]Fun[/b] [url=http://x.test]game[/url]", "Verdict\nFun game"),
        ("[[VIDEOID:9a]]Like [[ASIN:B000000001 the big mug]]", "Like the big mug"),
        ("Itâ€™s trÃ¨s bon ðŸ‘\x8d", "It’s très bon 👍"),
        ("cafe\u0301\x00 \x1b[31mred\x1b[0m\r\nnext", "café red\nnext"),
        ("It helpsREAD MORE", "It helps"),
        ("Fine. Read more", "Fine."),
        ("5.0 out of 5 stars\nGreat", "Great"),
        ("The media could not be loaded.  Nice", "Nice"),
        ("#NAME?", ""),
    ],
)
def test_markup_and_debris_are_removed(dirty, expected):
    assert clean(dirty) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Love it <3 but size <10 is >5 cm",
        "if a<b and c>d <sigh>",
        "R&B, AT&T; see ?a=1&copy=2",
        "It work[s] [sic]",
        "I want to read more",
        "5 out of 5 stars, would buy again",
        "“Naïve”  — ½ size…\n\n\tnull 👩‍🎨 NÃO √",
    ],
)
def test_sound_text_is_left_alone(text):
    assert clean(text) == text


@seeded
@given(made_of(*"<>&;[]/b \r\nÃ©e\u0301\0", "br", "amp", "lt", "[/b]", "READ MORE", "#13", "Â"))
def test_cleaning_twice_changes_nothing(text):
    assert clean(clean(text)) == clean(text)


@pytest.mark.parametrize(
    "title",
    [
        "",
        "Five Stars",
        "one star",
        "5 stars!",
        "Fünf Sterne",
        "Cinq étoiles",
        "Tres estrellas",
        "星5つ",
        "★★★★",
        "5/5",
        "The lid",
        "The lid is go...",
        "... but it leaks …",
        "it leaks on trains",
    ],
)
def test_a_title_that_adds_nothing_is_not_mined(title):
    assert not minable_title(title, "The lid is good but it leaks on trains.")


@pytest.mark.parametrize("title", ["Five stars for the lid", "Leaks", "The li", "Wet bag..."])
def test_a_title_of_its_own_is_mined(title):
    assert minable_title(title, "The lid is good but it leaks on trains.")


@pytest.mark.parametrize("title", ["NULL", "N/A", "nan", "None", "\\N"])
def test_a_mark_for_no_title_is_not_mined(title):
    assert not minable_title(title, "The lid leaks.")
