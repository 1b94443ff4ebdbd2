"""MongoDB as an input, against a real server on this machine that requires a password."""

import logging
import shutil
import socket
import subprocess
import sys
import traceback
import zipfile
from contextlib import suppress
from datetime import datetime, timedelta
from urllib.parse import quote_plus

import pandas as pd
import pytest
from bson import Decimal128, ObjectId
from invented import invented_reviews
from pymongo import MongoClient

import reviewmine
from reviewmine import convert
from reviewmine.cli import main
from reviewmine.errors import InputError, ReviewmineError, SettingsError
from reviewmine.inputs import raw_tables
from reviewmine.reviews.mongodb_address import MALFORMED
from reviewmine.settings import ReadSettings

SECRET = "sesame"
PASSWORD = f"{SECRET}@/:{SECRET}"
SHELF = ObjectId("a" * 24)


def review(n):
    return {
        "_id": ObjectId(f"{n:024x}"),
        "review": {"text": f"Kettle {n} boils fast, but its lid rattles." if n % 10 else ""},
        "rating": Decimal128(str(n % 5 + 1)),
        "asin": f"B0000000{n % 20:02}",
        "line": n % 20,
        "shelf": SHELF if n < 30 else ObjectId("b" * 24),
        "created_at": datetime(2020, 1, 1) + timedelta(n % 1000),
        "verified": n % 2 == 0,
    }


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    if not shutil.which("mongod"):
        pytest.skip("There is no mongod on the PATH. .ci/run shows how to install one.")
    port, folder = free_port(), tmp_path_factory.mktemp("mongod")
    options = ["--bind_ip", "127.0.0.1", "--port", str(port), "--nounixsocket", "--auth"]
    with subprocess.Popen(
        ["mongod", "--dbpath", folder, *options], stdout=subprocess.DEVNULL
    ) as db:
        try:
            with MongoClient("127.0.0.1", port, serverSelectionTimeoutMS=120_000) as first:
                first.admin.command("createUser", "root", pwd="root", roles=["root"])
            with MongoClient("127.0.0.1", port, username="root", password="root") as client:
                client.shop.command("createUser", "reader", pwd=PASSWORD, roles=["read"])
                client.shop.reviews.insert_many(map(review, range(3000)))
                client.shop.invented.insert_many(invented_reviews().to_dict("records"))
                client.shop.products.insert_many(
                    {"name": f"Kettle {n}", "reviews": [review(n * 5 + k) for k in range(5)]}
                    for n in range(200)
                )
                yield client
        finally:
            db.kill()
    shutil.rmtree(folder)


@pytest.fixture
def address(admin):
    return f"mongodb://reader:{quote_plus(PASSWORD)}@127.0.0.1:{admin.address[1]}/shop"


@pytest.fixture
def sent(admin):
    """Returns how many documents the server has sent since the test began."""

    def count():
        return admin.admin.command("serverStatus")["metrics"]["document"]["returned"]

    before = count()
    return lambda: count() - before


def test_a_collection_is_read_with_its_types(address):
    table = convert(address, collection="reviews")
    assert len(table) == 3000
    assert table.loc[2, ["review_id", "product", "stars", "date", "text", "verified"]].tolist() == [
        *(f"{2:024x}", "B000000002", 3, "2020-01-03", review(2)["review"]["text"], True)
    ]
    pd.testing.assert_frame_equal(convert(address + ".reviews"), table)


@pytest.mark.parametrize(
    "query",
    [
        '{"line": 3, "created_at": {"$lt": {"$date": "2020-04-10T00:00:00Z"}}}',
        {"line": 3, "created_at": {"$lt": datetime(2020, 4, 10)}},
    ],
    ids=["text", "mapping"],
)
def test_the_server_runs_the_query(query, address, sent):
    table = convert(address, collection="reviews", query=query)
    assert (len(table), set(table["product"])) == (15, {"B000000003"})
    assert sent() < 100


def test_the_server_draws_the_sample(address, sent):
    table = convert(address, collection="reviews", query='{"verified": false}', sample=100)
    assert len(table) == table["review_id"].nunique() == 100
    assert not table["verified"].any()
    assert set(table["skipped"]) == {""}
    assert table["review_id"].max() > f"{2000:024x}"
    assert sent() < 300


def test_a_sample_is_full_although_most_documents_are_dropped(address):
    table = convert(address, collection="reviews", since="2022-06-01", sample=50)
    assert len(table) == 50
    assert table["date"].min() >= "2022-06-01"


@pytest.mark.parametrize(
    ("column", "product", "count"),
    [(None, "b000000007", 150), ("line", "7", 150), ("shelf", str(SHELF), 30)],
)
def test_the_server_picks_the_product(column, product, count, address, sent):
    table = convert(
        address, collection="reviews", product_column=column, product=product, sample=500
    )
    assert len(table) == count
    assert sent() < 300


def test_reviews_inside_products_are_sampled_one_by_one(address):
    whole = convert(address, collection="products")
    drawn = convert(address, collection="products", sample=20)
    assert len(whole) == 1000
    pd.testing.assert_frame_equal(drawn, whole.loc[drawn.index])
    assert len(drawn) == 20
    assert len(set(drawn.index // 5)) > 15


def test_raw_tables_are_filtered_by_the_query_alone(address):
    settings = ReadSettings(collection="reviews", query='{"line": 3}', sample=5)
    assert [len(raw.cells) for raw in raw_tables(address, settings)] == [150]


def test_an_analysis_holds_no_password(address, offline, tmp_path, caplog, capsys):
    caplog.set_level(logging.DEBUG, "pymongo")
    caplog.set_level(logging.DEBUG, "reviewmine")
    assert (
        main(["convert", address, "--collection", "invented", "-o", str(tmp_path / "a.csv")]) == 0
    )
    result = reviewmine.analyze(address, tmp_path / "out", collection="invented", **offline)
    assert len(result.topics) >= 3
    contents = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    with zipfile.ZipFile(tmp_path / "out" / "reviewmine.state") as state:
        contents += map(state.read, state.namelist())
    assert "Command started" in caplog.text
    assert SECRET.encode() not in b"".join(contents)
    assert SECRET not in caplog.text + "".join(capsys.readouterr())


def refusal(source, **settings):
    """Return the message, having checked that the whole traceback is free of the password."""
    with pytest.raises(ReviewmineError) as caught:
        convert(source, **settings)
    assert SECRET not in "".join(traceback.format_exception(caught.value)) + repr(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "settings", "message"),
    [
        ("%3A", "", {"collection": "reviews"}, "did not accept the user"),
        (f"reader:{quote_plus(PASSWORD)}@", "", {"collection": "reviews"}, "does not allow"),
        ("/shop", "/other?authSource=shop", {"collection": "reviews"}, "does not allow"),
        ("/shop", "/?authSource=shop", {"collection": "reviews"}, "names no database"),
        ("", "", {}, 'one of "invented", "products", "reviews"'),
        ("", "", {"collection": "review"}, 'one of "invented", "products", "reviews"'),
        ("", "", {"collection": "a$b"}, "Check the address and --collection"),
        ("", "", {"collection": "reviews", "query": '{"line": "3"}'}, "matches --query"),
        ("", "", {"collection": "reviews", "query": '{"line": {"$big": 1}}'}, "$big"),
        ("", "", {"collection": "reviews", "query": '{"_id": {"$oid": "x"}}'}, "Extended JSON"),
        ("", "", {"collection": "reviews", "query": "{line: 3}"}, "double quotes"),
        ("", "", {"collection": "reviews", "product": "Teapot"}, '"B000000001"'),
        ("", "", {"collection": "reviews", "text_column": "txt"}, "/shop.reviews"),
    ],
)
def test_a_fault_is_named_without_the_password(old, new, settings, message, address):
    assert message in refusal(address.replace(old, new), **settings)


@pytest.mark.parametrize(
    "form",
    [
        "mongodb://reader:{0}@{0}@{1}/shop",
        "mongodb://reader:12/{0}@{1}/shop",
        "mongodb://reader:12?{0}@{1}/shop",
        "mongodb://reader:{0}:{0}@{1}/shop",
        "mongodb://reader:{0}%@{1}/shop",
        "mongodb://reader:{0}",
        "mongodb://{1}/shop?password={0}",
        "mongodb:/reader:{0}@{1}/shop",
        "mongo://reader:{0}@{1}/shop",
    ],
)
def test_a_malformed_address_is_not_repeated(form):
    assert refusal(form.format(SECRET, f"127.0.0.1:{free_port()}")) == MALFORMED


def test_a_server_that_is_down_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{deaf.getsockname()[1]}"
        message = refusal(f"mongodb://reader:{SECRET}@{host}/shop?serverSelectionTimeoutMS=50")
    assert message.startswith(f"mongodb://{host} could not be reached")


@pytest.mark.parametrize(
    "words",
    ["ADDRESS", "convert a.csv -o b.csv -x ADDRESS", "convert a.csv -o ADDRESS", "relabel ADDRESS"],
)
def test_an_address_in_the_wrong_place_is_not_repeated(words, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with suppress(SystemExit):
        main(words.replace("ADDRESS", f"mongodb://reader:{SECRET}@127.0.0.1:1/shop").split())
    said = capsys.readouterr().err
    assert "reader:***@" in said
    assert SECRET not in said


def test_a_query_is_not_ignored_for_a_file():
    with pytest.raises(SettingsError, match="mongodb://"):
        convert(invented_reviews(), query='{"stars": 1}')


def test_a_missing_extra_gives_the_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "reviewmine.reviews.mongodb", raising=False)
    monkeypatch.setitem(sys.modules, "bson", None)
    with pytest.raises(InputError, match=r"pip install '\.\[mongodb\]'"):
        convert(f"mongodb://127.0.0.1:{free_port()}/shop")
