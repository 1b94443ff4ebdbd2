"""Large JSON Lines files, with the limits made small, beside the same files read whole."""

import bz2
import gzip
import io
import json
import tracemalloc
from datetime import date, timedelta

import pandas as pd
import pytest

from reviewmine import convert
from reviewmine.errors import InputError
from reviewmine.inputs import KEPT, read_reviews
from reviewmine.settings import ReadSettings

PRODUCTS = ["B00000000A", "B00000000B", "Café/Kettle", "B00000000D,B00000000E"]


def review(n):
    return {
        "rating": n % 5 + 1,
        "text": f"Kettle {n} boils fast, but its lid rattles all the while." if n % 7 else "",
        "asin": "B0000RARE1" if n % 400 == 399 else PRODUCTS[n % 4],
        "date": str(date(2020, 1, 1) + timedelta(n * 37 % 1000)),
        "verified": n % 3 > 0,
    }


def lines(count=1200, write=json.dumps, end="\n"):
    return "".join(write(review(n)) + end for n in range(count)).encode()


@pytest.fixture
def dump(tmp_path):
    (tmp_path / "dump.jsonl").write_bytes(lines())
    return tmp_path / "dump.jsonl"


@pytest.fixture
def streamed(monkeypatch):
    def read(source, keep=(), **settings):
        with monkeypatch.context() as patch:
            patch.setattr("reviewmine.reviews.dumps.MAX_HELD_BYTES", 20_000)
            patch.setattr("reviewmine.reviews.dumps._BLOCK_BYTES", 10_000)
            patch.setattr("reviewmine.reviews.sieve.OPENING_ROWS", 50)
            patch.setattr("reviewmine.reviews.sieve.BATCH_ROWS", 150)
            return read_reviews(source, ReadSettings(**settings), keep=keep)

    return read


def assert_same(streamed, source, **settings):
    found = streamed(source, **settings)
    pd.testing.assert_frame_equal(found.table, convert(source, **settings), check_index_type=False)
    assert found.notes[-1].endswith(f"took {len(found.table)} of 1,200 rows.")


@pytest.mark.parametrize(
    "settings",
    [
        {"sample": 1},
        {"sample": 30, "seed": 5},
        {"sample": 400},
        {"product": "b00000000b"},
        {"product": "Café/Kettle"},
        {"product": "B00000000E", "sample": 20},
        {"product": "B0000RARE1", "sample": 20},
        {"since": "2022-06-01", "verified_only": True},
        {"until": "2020-03-01", "min_chars": 55, "sample": 25},
    ],
    ids=str,
)
def test_a_stream_gives_what_the_whole_file_does(settings, dump, streamed):
    assert_same(streamed, dump, **settings)


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(lines()),
        bz2.compress(lines()),
        b"\xef\xbb\xbf" + lines(end="\r\n \r\n").strip(),
        lines(write=repr),
        "\n".join(
            json.dumps({"shop": "Ours", "reviews": [review(n + k) for k in range(3)]})
            for n in range(0, 1200, 3)
        ).encode(),
    ],
    ids=["gzip", "bzip2", "from Windows", "from Python", "inside products"],
)
def test_each_form_of_a_dump_gives_the_same_sample(content, dump, streamed):
    expected = convert(dump, sample=20)["text"].tolist()
    dump.write_bytes(content)
    assert_same(streamed, dump, sample=20)
    assert convert(dump, sample=20)["text"].tolist() == expected


def test_shards_and_other_tables_make_one_sample(tmp_path, streamed):
    every = lines().splitlines(keepends=True)
    for start in range(0, 1100, 100):
        (tmp_path / f"{start:04}.jsonl").write_bytes(b"".join(every[start : start + 100]))
    pd.DataFrame(map(review, range(1100, 1200))).to_csv(tmp_path / "last.csv", index=False)
    (tmp_path / "meta.jsonl").write_text('{"asin": "B00000000A", "price": 5}\n' * 1000)
    assert_same(streamed, tmp_path, sample=20)


def test_a_kept_column_stays_with_its_rows(dump, streamed):
    table = streamed(dump, keep=["asin"], sample=20).table
    assert table[KEPT + "asin"].tolist() == [review(n)["asin"] for n in table.index]


def test_standard_input_is_streamed(dump, streamed, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(lines()))))
    found = streamed("-", sample=20)
    assert found.table.index.tolist() == convert(dump, sample=20).index.tolist()
    assert "of 1,200 rows" in found.notes[-1]


def test_other_large_json_is_read_whole(dump, streamed):
    expected = convert(dump, sample=20)
    dump.write_text(json.dumps(list(map(review, range(1200))), indent=1))
    pd.testing.assert_frame_equal(streamed(dump, sample=20).table, expected)


def test_a_dump_of_copies_gives_a_full_sample_with_none(dump, streamed):
    dump.write_bytes(lines(100) * 12)
    table = streamed(dump, sample=60).table
    assert len(table) == table["text"].nunique() == 60


@pytest.mark.parametrize("settings", [{"sample": 20}, {"product": "B0000RARE1"}], ids=str)
def test_memory_does_not_grow_with_the_file(settings, dump, streamed):
    streamed(dump, **settings)
    dump.write_bytes(lines(400) * 100)
    tracemalloc.start()
    streamed(dump, **settings)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < dump.stat().st_size / 4


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (lines()[:-20], {"sample": 5}, "not valid JSON at line 1,200"),
        (gzip.compress(lines())[:-500], {"sample": 5}, "Cannot unpack"),
        (lines() + b'["B0000RARE1"]\n', {"product": "B0000RARE1"}, "Line 1,201 .* not one"),
        (lines() + b'{"text": "\xe9"}\n', {"sample": 5}, "Line 1,201 .* --encoding"),
        (lines(), {"product": "B0000NONE1"}, "No review is left .*B00000000A"),
        (lines(), {"product": "B00000000A", "since": "2030-01-01"}, "--since 2030-01-01"),
        (lines(), {"sample": 5, "text_column": "txt"}, 'Did you mean "text"'),
    ],
    ids=["cut", "cut gzip", "no object", "encoding", "no product", "no day", "no column"],
)
def test_a_fault_is_named(content, settings, message, dump, streamed):
    dump.write_bytes(content)
    with pytest.raises(InputError, match=message):
        streamed(dump, **settings)
