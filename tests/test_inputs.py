"""Files as people save them."""

import datetime
import gzip

import pandas as pd
import pytest

from spacy_eventx import text_files
from spacy_eventx.batch.articles import Article, Reading
from spacy_eventx.batch.inputs import find_inputs, read_inputs

TEXT = 'Café; "shut", at last.'
QUOTED = '"Café; ""shut"", at last."'
CLEAN = [("a", "2024-03-17", TEXT)]


def read(path, data=None, **options):
    if data is not None:
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
    reading = Reading(**options)
    rows = read_inputs(find_inputs([path], reading), reading)
    return [row[1:4] if isinstance(row, Article) else str(row) for row in rows]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", f"id,date,text\na,2024-03-17,{QUOTED}\n"),
        ("a.CSV", f"\ufeffID;Date;Text;;\r\n\r\n;;\r\na;17.03.2024;{QUOTED};;\r\n"),
        ("a.csv", f'sep=|\nExport, March\n\n text | id | date\n{QUOTED}|a|"March 17, 2024"'),
        ("a.csv", f"id, date, text\ra, 45368, {QUOTED}\rid, date, text\r"),
        ("a.tsv", f"id\tdate\ttext\na\t3/17/2024 10:15\t{TEXT}\n"),
        ("a.csv.gz", gzip.compress(f"id,date,text\na,20240317,{QUOTED}".encode())),
        (
            "a.jsonl",
            '{"Id": "a", "date": 1710633600000, "text": "Café; \\"shut\\", at last."}\r\n\n',
        ),
    ],
)
def test_the_same_row_however_it_was_saved(tmp_path, name, data):
    assert read(tmp_path / name, data) == CLEAN


def test_parquet_with_named_and_carried_columns(tmp_path):
    frame = pd.DataFrame({"key": ["a"], "on": [datetime.datetime(2024, 3, 17, 9)], "body": [TEXT]})
    frame.assign(rank=[3]).to_parquet(path := tmp_path / "a.parquet")
    reading = Reading("Body", "key", "on", keep=("rank",))
    [row] = read_inputs([path], reading)
    assert ([row[1:4]], row.columns) == (CLEAN, {"rank": "3"})
    assert "no \"text\" field, only 'key', 'on'" in read(path)[0]


@pytest.mark.parametrize("written", ["03/04/2024", "3-4-24"])
def test_an_ambiguous_date_names_the_option(tmp_path, written):
    path, data = tmp_path / "a.csv", f"date,text\n{written},x"
    assert "--date-order dmy or mdy" in read(path, data)[0]
    assert read(path, date_order="dmy")[0][1] == "2024-04-03"
    assert read(path, date_order="mdy")[0][1] == "2024-03-04"


def test_a_bad_row_spoils_only_itself(tmp_path):
    data = 'id,text\n1,caf\xe9\n2,a,b\n3,"x"y\n4,"two\nlines"\n5\n'.encode("cp1252")
    rows = read(path := tmp_path / "a.csv", data)
    causes = ["line 2: not valid Unicode", "line 3: has more cells", "line 4: the quotes"]
    assert all(cause in row for cause, row in zip(causes, rows, strict=False))
    assert rows[3] == ("4", None, "two\nlines")
    assert 'line 7: there is no "text"' in rows[4]
    assert read(path, encoding="cp1252")[0] == ("1", None, "café")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", "id,body\n1,x", "--text-column"),
        ("a.csv", "text,Text\nx,y", "two columns"),
        ("a.csv", "text\nx".encode("utf-16"), "--encoding utf-16"),
        ("a.txt.gz", gzip.compress(b"x" * 50)[:-9], "not a whole gzip"),
        ("a.jsonl.gz", gzip.compress(b"x" * 500), "a line of over 100"),
        ("a.parquet", "text", "not a whole Parquet"),
    ],
)
def test_a_bad_file_is_named(tmp_path, monkeypatch, name, data, cause):
    monkeypatch.setattr(text_files, "MAX_LINE", 100)
    [fault] = read(tmp_path / name, data)
    assert fault.startswith(f"{tmp_path / name}: ")
    assert cause in fault


def test_a_named_column_that_no_json_line_has_is_a_fault(tmp_path):
    assert 'no line has a "day"' in read(tmp_path / "a.jsonl", '{"text": ""}', date_column="day")[1]
