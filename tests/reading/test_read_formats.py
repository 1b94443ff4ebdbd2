"""The same three invented reviews, saved in every way that people save them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import sys
import tarfile
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewmine import convert
from reviewmine.errors import InputError, SettingsError
from reviewmine.inputs import read_reviews, source_paths
from reviewmine.reviews import COLUMNS, sources
from reviewmine.settings import ReadSettings

HEADER = ["asin", "rating", "date", "title", "text"]
ROWS = [
    ["0001234567", "5", "2024-01-31", "Très bien", 'Keeps "café" hot, all day; really.'],
    ["0001234567", "1", "2024-02-01", "", "The lid leaks.\nIt’s going back."],
    ["0001234568", "3", "2024-02-02", "So-so", "NA"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) | {"rating": int(row[1])} for row in ROWS]


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    book.active.append(["These reviews were invented for a test."])
    book.create_sheet("Empty")
    for name in ("Reviews", "Hidden"):
        sheet = book.create_sheet(name)
        for row in (["Mug reviews"], [], HEADER):
            sheet.append([None, *row])
        for asin, stars, day, *words in ROWS:
            sheet.append([None, asin, int(stars), datetime.fromisoformat(day), *words])
    book["Hidden"].sheet_state = "hidden"
    book.save(data := io.BytesIO())
    return data.getvalue()


CSV = delimited()
FILES = {
    "csv": CSV,
    "tabs": delimited(delimiter="\t"),
    "semicolons": delimited(delimiter=";", quoting=csv.QUOTE_ALL),
    "pipes": delimited(delimiter="|"),
    "separator hint": "sep=~\n" + delimited(delimiter="~"),
    "backslashes": delimited(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "header split otherwise": ",".join(HEADER) + "\n" + delimited(ROWS, delimiter=";"),
    "windows": CSV.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CSV.replace("\n", "\r"),
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": delimited(delimiter="\t").encode("utf-16"),
    "title rows": "Mug reviews\nDate,2024-03-01\n\n" + CSV + ",,,,\n\n",
    "header case": delimited([[f" {name.upper()} " for name in HEADER], *ROWS]),
    "joined files": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "code fence": f"```csv\n{CSV}```\n",
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json array": json.dumps(RECORDS, indent=2),
    "json envelope": json.dumps({"message": "OK", "result": {"data": RECORDS}}),
    "json pages": json.dumps([{"reviews": RECORDS[:2]}, {"reviews": RECORDS[2:]}]),
    "json nested": json.dumps([{"review": record} for record in RECORDS]),
    "json by key": json.dumps(dict(zip("abc", RECORDS, strict=True))),
    "json by column": pd.DataFrame(RECORDS).to_json(),
    "json split": pd.DataFrame(RECORDS).to_json(orient="split"),
    "python lines": "\n".join(map(repr, RECORDS)),
    "parquet": pd.DataFrame(RECORDS).to_parquet(),
    "workbook": workbook(),
    "gzip": gzip.compress(CSV.encode()),
    "bzip2": bz2.compress(CSV.encode()),
    "xz": lzma.compress(CSV.encode()),
    "zip": zipped({"a/r.csv": CSV, "README.txt": "Read this first.", "__MACOSX/._r.csv": "\0"}),
    "zipped workbook": zipped({"r.xlsx": workbook()}),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="export"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def assert_is_the_sample(table):
    assert tuple(table.columns) == COLUMNS
    read = table[["product", "stars", "date", "title", "text"]].to_numpy().tolist()
    assert read == [list(record.values()) for record in RECORDS]


@pytest.mark.parametrize("form", FILES)
def test_every_form_gives_the_same_reviews(saved, form):
    assert_is_the_sample(convert(saved(FILES[form])))


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES["gzip"])))
    assert_is_the_sample(convert("-"))
    assert source_paths("-") == []


def test_a_pandas_frame_keeps_its_index_and_is_not_changed():
    frame = pd.DataFrame(RECORDS, index=["x", "x", "z"]).astype({"date": "datetime64[s]"})
    before = frame.copy()
    assert_is_the_sample(convert(frame))
    assert list(convert(frame, since="2024-02-01").index) == ["x", "z"]
    pd.testing.assert_frame_equal(frame, before)


def test_a_polars_frame_keeps_long_ids_and_nested_values():
    assert_is_the_sample(convert(pl.DataFrame(RECORDS)))
    nested = {"review_id": [2**60 + 1, None], "review": [{"text": "Fine mug"}, {"text": "Leaks"}]}
    table = convert(pl.DataFrame(nested))
    assert table["review_id"][0] == str(2**60 + 1)
    assert table["text"].tolist() == ["Fine mug", "Leaks"]


def test_a_folder_gives_its_reviews_but_not_our_own_output(saved, tmp_path):
    first = saved(delimited([HEADER, ROWS[0]]), "1.csv")
    second = saved(json.dumps(RECORDS[1:]), "more/2.JSON")
    prices = saved("sku,price\nA1,3.50\n", "prices.csv")
    saved("What these files are.", "README.txt")
    for name in ("out/reviews.csv", "out/.reviewmine/state", "old/reviews.csv"):
        saved(CSV, name)
    saved('{"reviewmine": "0.1.0"}', "old/run.json")

    reviews = read_reviews([tmp_path, first], ReadSettings())
    assert_is_the_sample(reviews.table)
    assert any("Passed over" in note and "prices.csv" in note for note in reviews.notes)
    assert source_paths(tmp_path) == [first, second, prices]
    with pytest.raises(InputError, match="output folder"):
        convert(tmp_path / "out")


def test_another_encoding_is_read_once_it_is_named(saved):
    path = saved("text,stars\nとても良い商品でした。また買います,5\n".encode("shift_jis"))
    with pytest.raises(InputError, match="--encoding"):
        convert(path)
    assert convert(path, encoding="shift_jis")["text"][0].startswith("とても")
    with pytest.raises(SettingsError, match="no encoding"):
        convert(path, encoding="klingon")


def test_a_quote_in_a_tab_separated_file_does_not_swallow_rows(saved):
    table = convert(saved('stars\ttext\n5\t"Best mug\n4\tFine\n2\tIt is only 4"\n'))
    assert table["text"].tolist() == ['"Best mug', "Fine", 'It is only 4"']


@pytest.mark.parametrize("header", ["", "review\n"])
def test_a_list_of_lines_is_not_split_at_its_commas(saved, header):
    lines = ["Good, but slow", "Leaks, sadly", "Fine for tea"]
    assert convert(saved(header + "\n".join(lines)))["text"].tolist() == lines


def test_a_rare_row_with_too_many_cells_is_accounted_for(saved):
    reviews = read_reviews(
        saved("text,stars\n" + "Fine,4\n" * 30 + "Bad, sadly,1\n"), ReadSettings()
    )
    assert reviews.table["skipped"].tolist() == [""] * 30 + ["malformed row"]
    assert "review 31" in reviews.notes[1]


def test_half_an_emoji_is_dropped(saved):
    assert convert(saved('{"text": "Cut short \\ud83d"}'))["text"][0] == "Cut short"


REFUSED = {
    "no rows": "text,stars\n",
    "no reviews": "",
    "line 3 .* quote": 'stars,text\n4,Fine\n5,"Good\n3,"Bad" one\n',
    "3 cells": "stars,text\n5,Good, really\n4,Fine\n",
    "JSON at line 2": '{"text": "Fine"}\n{"text": }\n',
    "web page": "<!DOCTYPE html><p>Sign in",
    "Cannot unpack": FILES["gzip"][:40],
    "tar archive": gzip.compress(tarfile.TarInfo("r.csv").tobuf() + b"\nstars,text\n4,Fine\n"),
    "as Parquet": b"PAR1 and no more",
    "as a workbook": b"\xd0\xcf\x11\xe0" + bytes(600),
    "holds no table": zipped({"photo.png": "x"}),
    "limit is 100,000": "stars,text\n5," + "word " * 30_000,
    "limit of 50 levels": '{"a":' * 60 + "1" + "}" * 60,
    "nested deeper": "[" * 100_000,
    "packed over 3": gzip.compress(gzip.compress(gzip.compress(FILES["gzip"]))),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(saved, cause):
    with pytest.raises(InputError, match=cause):
        convert(saved(REFUSED[cause]))


@pytest.mark.parametrize("form", ["gzip", "xz", "zip", "workbook"])
def test_unpacking_stops_at_the_limit(saved, monkeypatch, form):
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more"):
        convert(saved(FILES[form]))


@pytest.mark.parametrize("source", ["no/such/file.csv", [], 7, ""])
def test_a_source_that_is_not_there_is_refused(source):
    with pytest.raises(InputError, match="path"):
        convert(source)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from(sorted(FILES)), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=4))
def test_a_damaged_file_gives_reviews_or_our_own_error(saved, form, place, lost, noise):
    data = saved(FILES[form]).read_bytes()
    start = int(place * len(data))
    try:
        table = convert(saved(data[:start] + noise + data[start + lost :]))
    except InputError:
        return
    assert tuple(table.columns) == COLUMNS


def test_semicolons_in_every_text_do_not_pass_for_the_separator(tmp_path):
    rows = (f"r{n},4,Lid {n} leaks; spout drips; cord frays" for n in range(9))
    (tmp_path / "a.csv").write_text("\n".join(["review_id,stars,text", *rows]))
    assert convert(tmp_path / "a.csv")["text"][0] == "Lid 0 leaks; spout drips; cord frays"
