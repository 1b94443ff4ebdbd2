"""Recognising columns, in layouts like those of real exports, filled with invented reviews."""

import json

import pandas as pd
import pytest

from reviewmine.errors import InputError
from reviewmine.inputs import read_reviews
from reviewmine.settings import ReadSettings

CELLS = {
    "text": [
        "The lid leaks when I carry it in my bag.",
        "Good",
        "Keeps coffee hot all morning, and is easy to clean.",
        "Arrived dented, and support never wrote back to me.",
        "Nice colour but the handle is too small for my hand.",
        "I bought a second one for my sister.",
    ],
    "title": ["Leaks", "Fine mug", "Hot for hours", "Badly dented", "Small handle", "Bought two"],
    "stars": ["2", "4", "5", "1", "3", "5"],
    "date": [f"2024-03-{day}" for day in range(11, 17)],
    "id": [f"R{number}" for number in range(6)],
    "product": ["111"] * 3 + ["222"] * 3,
    "user": ["Ann Lee", "Bo Ray", "Cy Old", "Di Fox", "Ed Hill", "Flo May"],
    "helpful": ["0.0", "3", "1", "0.0", "12", "0"],
    "verified": ["Y", "N"] * 3,
    # What follows must be taken for none of the roles above.
    "-later": [f"2025-01-{day}" for day in range(11, 17)],
    "-name": ["Steel travel mug with lid"] * 3 + ["Glass tea pot"] * 3,
    "-blurb": ["A mug of steel that keeps drinks hot for twelve hours on the road. " * 3] * 3
    + ["A pot of heat-proof glass with a fine strainer and a lid of bamboo. " * 3] * 3,
    "-reply": [f"Dear customer {n}, thank you for your review of our mug. " * 3 for n in range(6)],
    "-average": ["4.3"] * 6,
    "-ago": ["2 weeks ago"] * 6,
    "-mood": ["positive", "negative"] * 3,
    "-person": [f"A2XKQ7ZL0PW{n}J" for n in range(6)],
    "-grouped": ["AVq1"] * 3 + ["AVq2"] * 3,
}
LAYOUTS = [
    "Review ID=id|Review Creation Date=date|Review Score=stars|Review Title=title|"
    "Review Content=text|Comment Date=-later|Comment Content=-reply|Product ID=product|"
    "Product Title=-name|Product Description=-blurb|Reviewer Display Name=user",
    "product_handle=product|rating=stars|title=title|author=user|body=text|reply=-reply|"
    "created_at=date|replied_at=-later|verified_purchase=verified",
    "Id=id|ProductId=product|ProfileName=user|HelpfulnessNumerator=helpful|Score=stars|Time=date|"
    "Summary=title|Text=text",
    "rating=-average|review_rating=stars|review_text=text|owner_answer=-reply|publishAt=-ago|"
    "publishedAtDate=date",
    "id=-grouped|asins=product|reviews.dateAdded=-later|reviews.date=date|reviews.text=text",
    "id=-person|review=text|rating=-average|weight=-average",
    "Title=-name|Id=id|asin=product|review/summary=title|review/text=text",
    "title=product|content=text|description=-blurb|stars=stars",
    "title=title|description=text|rating=stars",
    "Review=title|Summary=text|Rate=stars",
    "Review=title|Comment=text|Rating=stars",
    "Review=text|Comment=-reply|sentiment=-mood",
    "Artikelnummer=product|Sterne=stars|Datum=date|Überschrift=title|Bewertung=text|Antwort=-reply",
    "Note sur 5=stars|Titre de l'avis=title|Commentaire=text|Réponse=-reply",
    "Timestamp=date|Your name=user|How would you rate it?=stars|What could be better?=text",
]


def layout(description):
    return dict(column.rsplit("=", 1) for column in description.split("|"))


def frame(description):
    return pd.DataFrame({name: CELLS[kind] for name, kind in layout(description).items()})


def read(source, **settings):
    return read_reviews(source, ReadSettings(**settings))


@pytest.mark.parametrize("description", LAYOUTS)
def test_columns_get_their_roles_in_any_order_and_case(description):
    roles = {kind: name for name, kind in layout(description).items() if kind[0] != "-"}
    reviews = read(frame(description))
    assert reviews.columns == roles
    assert f'text from "{roles["text"]}"' in reviews.notes[0]
    assert reviews.table["text"].tolist() == CELLS["text"]
    assert (reviews.table["weight"] == 1).all()
    assert not reviews.table.isin(CELLS["user"] + CELLS["-person"]).any(axis=None)
    other = frame(description).iloc[:, ::-1].rename(columns=str.upper)
    pd.testing.assert_frame_equal(read(other).table, reviews.table)


@pytest.mark.parametrize(
    "kinds", ["date stars title text", "user stars text", "stars text -reply", "text -mood"]
)
def test_with_no_header_the_contents_decide(tmp_path, kinds):
    pd.DataFrame({kind: CELLS[kind] for kind in kinds.split()}).to_csv(
        tmp_path / "r.csv", header=False, index=False
    )
    reviews = read(tmp_path / "r.csv")
    assert reviews.table["text"].tolist() == CELLS["text"]
    assert reviews.columns.keys() == set(kinds.split()) - {"user", "-reply", "-mood"}


@pytest.mark.parametrize(
    "description",
    [
        "rating=stars|reply=-reply",
        "rating=stars|comment=-reply",
        "title=-name|description=-blurb|rating=stars",
        "title=title|description=text|rating=-average",
        "name=title|description=text|rating=stars|price=-average",
        "title=title|rating=stars|reviewer=user",
    ],
)
def test_a_reply_a_description_or_a_title_is_never_the_review(description):
    with pytest.raises(InputError, match=r"no column of review texts.*--text-column"):
        read(frame(description))


def test_praise_and_complaints_are_joined_without_their_placeholders():
    stays = {"Negative_Review": ["No Negative", "Cold room"], "Positive_Review": ["Quiet", "Bed"]}
    assert read(pd.DataFrame(stays)).table["text"].tolist() == ["Quiet", "Bed\nCold room"]


def test_between_two_answers_the_user_chooses():
    survey = pd.DataFrame({"What went well?": CELLS["text"], "And badly?": CELLS["text"][::-1]})
    with pytest.raises(InputError, match="could be in any of"):
        read(survey)
    assert read(survey, text_column="and badly").table["text"][0] == CELLS["text"][-1]
    assert read(survey, text_column="1,2").columns["text"] == "What went well? + And badly?"


def test_named_columns_override_and_a_slip_gets_a_suggestion():
    table = frame("text=-blurb|remark=text|marks=stars|code=product")
    reviews = read(table, text_column="remark", stars_column="marks", item_column="code")
    assert reviews.columns == {"text": "remark", "stars": "marks", "product": "code"}
    assert "stars" not in read(frame("text=text|score=stars"), stars_column="none").columns
    with pytest.raises(InputError, match='Did you mean "remark"'):
        read(table, text_column="remak")


def test_a_column_called_text_is_taken_whatever_its_words():
    assert read(pd.DataFrame({"text": ["a1", "=1+1"], "stars": [4, 5]})).table["text"][1] == "=1+1"


def test_reviews_inside_products_take_the_product_and_leave_its_words(tmp_path):
    reviews = [
        {"comments": [{"userComment": {"text": text}}, {"developerComment": {"text": "Thanks"}}]}
        for text in CELLS["text"][:2]
    ]
    products = [{"id": n, "title": "Mug", "description": "Steel", "reviews": reviews} for n in "ab"]
    (tmp_path / "r.json").write_text(json.dumps(products))
    table = read(tmp_path / "r.json").table
    assert table["product"].tolist() == list("aabb")
    assert table["text"].tolist() == CELLS["text"][:2] * 2
    assert set(table["title"]) == {""}


def test_a_survey_tool_has_three_header_rows(tmp_path):
    lines = ["Q1,Q2", "Rating,Any comments?", '"{""ImportId"":1}","{""ImportId"":2}"', "4,Fine mug"]
    (tmp_path / "r.csv").write_text("\n".join(lines))
    assert read(tmp_path / "r.csv").table[["stars", "text"]].to_numpy().tolist() == [
        [4, "Fine mug"]
    ]


def test_a_header_may_be_a_sentence(tmp_path):
    frame("Timestamp=date|Tell us about your mug.=text").to_csv(tmp_path / "r.csv", index=False)
    assert read(tmp_path / "r.csv").table["text"].tolist() == CELLS["text"]


def test_links_to_one_product_name_one_product():
    links = [f"https://www.amazon.de/Mug/product-reviews/B000000001/?page={n}" for n in range(6)]
    table = read(pd.DataFrame({"start-url": links, "content": CELLS["text"]})).table
    assert set(table["product"]) == {"B000000001"}


@pytest.mark.parametrize("titled", [0, 2])
@pytest.mark.parametrize("mark", ["NULL", "\\N"])
def test_titles_that_a_database_left_empty_name_no_product(mark, titled):
    titles = CELLS["title"][:titled] + [mark] * (6 - titled)
    table = read(frame("text=text").assign(title=titles)).table
    assert set(table["product"]) == {""}
    assert table["title"].tolist()[:titled] == titles[:titled]
