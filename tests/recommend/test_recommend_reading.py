"""Tables of ratings and items, as people have them."""

import bookshop
import numpy as np
import pandas as pd
import pytest

from reviewmine import ReviewmineError, recommend
from reviewmine.recommend.reading.table import read_data
from reviewmine.recommend.settings import RecommendSettings


def read(source, items=None, **settings):
    return read_data(source, items, RecommendSettings(**settings))


def triples(data):
    rows = data.ratings
    return set(zip(data.users[rows.user], data.items.index[rows.item], rows.value, strict=True))


@pytest.fixture(scope="module")
def numbered(shop):
    users, items = (shop[name].factorize()[0] + 1 for name in ("user", "item"))
    seconds = pd.to_datetime(shop["date"]).to_numpy("M8[s]").astype(int)
    return pd.DataFrame({"u": users, "i": items, "r": shop["rating"], "t": seconds}).astype(str)


@pytest.mark.parametrize(
    ("header", "separator"),
    [
        ("userId,movieId,rating,timestamp", ","),
        ("User-ID;ISBN;Book-Rating;Date", ";"),
        ("reviewerID,asin,overall,unixReviewTime", ","),
        ("customer_id\tproduct_id\tstar_rating\treview_date", "\t"),
        ("user_id:token\titem_id:token\trating:float\ttimestamp:float", "\t"),
        *(("", separator) for separator in (",", "\t", "::", " ")),
    ],
)
def test_layouts_of_ratings(numbered, tmp_path, header, separator):
    path = tmp_path / "ratings.dat"
    path.write_text("\n".join([header, *map(separator.join, numbered.to_numpy())]).lstrip())
    data = read(path)
    assert triples(data) == {(u, i, float(r)) for u, i, r, _ in numbered.to_numpy()}
    assert data.ratings.is_dated


def test_the_latest_of_repeated_ratings_counts_and_nobody_is_no_user(shop):
    more = shop[:3].assign(rating=3, date=["2030-01-01", "2001-01-01", "2030-01-01"])
    more.loc[2, "user"] = "Anonymous"
    data = read(pd.concat([more, shop]))
    assert [row[:2] for row in triples(data) if row[2] == 3] == [tuple(shop.iloc[0, :2])]
    assert len(data.ratings) == len(shop)
    assert "2 repeated ratings" in " ".join(data.notes)


def test_a_row_without_a_rating_still_is_not_suggested(shop):
    rated = shop.assign(rating=np.where(shop.index % 3, shop["rating"], 0))
    model = recommend.train(rated, model="graph", stars_scale="1-5")
    assert model.for_user(model.users).merge(shop, on=["user", "item"]).empty
    assert model.predict(shop)["predicted"].mean() == pytest.approx(shop["rating"].mean(), abs=0.2)


def test_what_was_rated_before_since_is_not_suggested(shop, tmp_path):
    recommend.train(shop, tmp_path / "model", model="graph", since="2025-05-01")
    model = recommend.load(tmp_path / "model")
    assert model.items["ratings"].sum() == (shop["date"] >= "2025-05-01").sum()
    assert model.for_user(model.users).merge(shop, on=["user", "item"]).empty


def test_details_are_read_from_their_table_or_beside_the_ratings(shop, tmp_path):
    books = bookshop.books().set_index("item").sort_index()
    renamed = books.assign(author=[str([name]) for name in books["author"]]).reset_index()
    renamed.columns = ["code", "Book-Title", "authors", "genres"]
    renamed.to_csv(tmp_path / "items.csv", index=False)
    assert read(shop, tmp_path / "items.csv").items[1:].equals(books)
    beside = shop.join(books, on="item")
    assert read(beside).items[1:].equals(books.drop(bookshop.NEW_BOOK))


def test_tabs_that_were_semicolons_are_mended(shop, tmp_path):
    books = bookshop.books()
    books.loc[0, "title"] = "Salt &amp; Tide"
    (tmp_path / "items.dat").write_text(books.to_csv(index=False, sep="\t").replace(";", "\t"))
    assert read(shop, tmp_path / "items.dat").items["title"]["Sea-0"] == "Salt & Tide"


def test_variants_with_the_same_raters_are_noted(shop):
    twin = shop[shop["item"] == shop["item"].mode()[0]].assign(item="twin")
    assert "same raters" not in " ".join(read(shop).notes)
    assert "2 items each have just the same raters" in " ".join(read(pd.concat([shop, twin])).notes)


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda t: t.drop(columns="user"), {}, "no user column.*--user-column"),
        (lambda t: t.drop(columns="rating"), {}, "no rating column.*--stars-column"),
        (lambda t: t[:20], {}, "Too few ratings"),
        (lambda t: t.drop_duplicates("user"), {}, "Too few ratings"),
        (lambda t: t[:0], {}, "no rows"),
        (lambda t: t, {"user_column": "usr"}, 'Did you mean "user"'),
        (lambda t: t.drop(columns="date"), {"split": "time"}, "--date-column"),
        (lambda t: t.drop(columns="review"), {"model": "keywords"}, "--text-column"),
        (lambda t: t, {"model": "content"}, "--items"),
        (lambda t: t, {"model": "svd"}, "one of blend"),
        (lambda t: t.assign(item="x" + t["item"]), {"items": bookshop.books()}, "items' ids"),
    ],
)
def test_what_cannot_work_is_explained(shop, change, settings, message):
    with pytest.raises(ReviewmineError, match=message):
        recommend.train(change(shop), **settings)


@pytest.mark.parametrize(
    "text",
    [
        "user,item\nSea-reader0,Sea-1\nSea-reader4,Crime-2\n",
        "product_id;note;customer\nSea-1;a;Sea-reader0\nCrime-2;b;Sea-reader4\n",
        "Sea-reader0,Sea-1\nSea-reader4,Crime-2\n",
        "Sea-reader0\tSea-1\t4\nSea-reader4\tCrime-2\t1\n",
        "what,who\nSea-1,Sea-reader0\nCrime-2,Sea-reader4\n",
    ],
)
def test_layouts_of_pairs(trained, tmp_path, text):
    (tmp_path / "pairs.csv").write_text(text)
    expected = trained.predict([("Sea-reader0", "Sea-1"), ("Sea-reader4", "Crime-2")])
    pd.testing.assert_frame_equal(trained.predict(tmp_path / "pairs.csv"), expected)


@pytest.mark.parametrize("header", ["user,item\n", ""])
@pytest.mark.parametrize("rows", [1, 2, 50])
def test_pairs_of_numbers(numbered, tmp_path, header, rows):
    model = recommend.train(numbered.set_axis(["u", "i", "rating", "t"], axis=1), model="biases")
    pairs = numbered[["u", "i"]][-rows:]
    (tmp_path / "pairs.csv").write_text(header + pairs.to_csv(index=False, header=False))
    found = model.predict(tmp_path / "pairs.csv")
    assert found[["user", "item"]].to_numpy().tolist() == pairs.to_numpy().tolist()
    assert model.for_user(1).equals(model.for_user("1"))
