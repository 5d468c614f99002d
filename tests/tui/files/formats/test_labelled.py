"""SPSS, Stata and SAS files, written by pyreadstat and pandas."""

import datetime
import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from solvers.query import ask
from tui.files.formats.opening import open_table
from tui.files.reading import Reading
from tui.files.source.finding import Source


def opened(path):
    return open_table(Source.find(str(path)), Reading())


@pytest.mark.parametrize("form", ["sav", "por", "dta", "xport"])
def test_wording_and_dates_in_each_form(read, tmp_path, form):
    waves = [datetime.date(2020, 1, 1), datetime.date(1959, 6, 30)] * 3
    frame = pd.DataFrame({"GUN": [1.0, 2.0, 2.5] * 2, "WAVE": waves, "TOWN": [*"ababab"]})
    write = getattr(pyreadstat, f"write_{form}")
    write(frame, path := tmp_path / "data", column_labels={"GUN": "Do you own one?"})
    found = read(path)
    assert (found["GUN"], found["TOWN"]) == ({"1": 2, "2": 2, "2.5": 2}, {"a": 3, "b": 3})
    assert found["WAVE"] == {"1959-06-30": 3, "2020-01-01": 3}
    assert opened(path).declared(0).wording == "Do you own one?"


def test_one_impossible_date_costs_no_other_answer(read, tmp_path):
    frame = pd.DataFrame({"born": [86400.0, 86400.0, 9e11], "sex": [*"fmf"]})
    pyreadstat.write_sav(frame, path := tmp_path / "data.sav", variable_format={"born": "DATE11"})
    assert read(path)["born"] == {"1582-10-15": 2, "900000000000": 1}


def test_every_cell_gives_its_code_back(tmp_path):
    labels = {"q": {1: "0", 2: "many", 3: "many", 9: "Refused"}}
    frame = pd.DataFrame({"q": [1, 2, 3, 9, 4]})
    path = tmp_path / "data.sav"
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"q": [9]})
    table = opened(path)
    cells, declared = table.sampled(0), table.declared(0)
    assert cells == ["0", "many (2)", "many (3)", "Refused", "4"]
    assert list(map(declared.code, cells)) == ["1", "2", "3", "9", "4"]
    assert list(filter(declared.is_missing, cells)) == ["Refused"]


def test_a_code_is_not_confused_with_a_label_that_looks_like_it(read, tmp_path):
    frame, path = pd.DataFrame({"q": [1, 1, 0]}), tmp_path / "data.sav"
    pyreadstat.write_sav(frame, path, variable_value_labels={"q": {1: "0"}})
    assert read(path)["q"] == {"0": 2, "0 (unlabelled)": 1}


@pytest.mark.parametrize(("length", "records"), [(3, 1), (20, 3), (300, 38)])
def test_the_weight_that_spss_declares_after_text(tmp_path, length, records):
    frame = pd.DataFrame({"a": [1, 2], "text": ["x" * length] * 2, "w": [0.5, 1.5], "b": [1, 2]})
    path = tmp_path / "data.sav"
    pyreadstat.write_sav(frame, path, column_labels={"a": "Why so"}, missing_ranges={"a": [8, 9]})
    assert opened(path).weights == []
    data = bytearray(path.read_bytes())
    struct.pack_into("<i", data, 76, records + 2)
    path.write_bytes(data)
    assert opened(path).weights == [2]


def test_the_weight_of_a_portable_file(tmp_path):
    pyreadstat.write_por(pd.DataFrame({"A": [1, 2], "WT": [0.5, 1.5]}), path := tmp_path / "d.por")
    text = path.read_text().replace("\n", "")
    at = text.index("70/1/A")
    text = text[:at] + "62/WT" + text[at:]
    path.write_text(
        "".join(text[i : i + 80].ljust(80, "Z") + "\n" for i in range(0, len(text), 80))
    )
    assert opened(path).weights == [1]


def svyset(path, columns, **characteristics):
    frame = pd.DataFrame(columns, dtype=float)
    frame.to_stata(path, write_index=False, version=114)
    data, fields = path.read_bytes(), b""
    for name, column in characteristics.items():
        note = ("_dta".ljust(33, "\0") + f"_svy_{name}".ljust(33, "\0") + column + "\0").encode()
        fields += struct.pack("<bi", 1, len(note)) + note
    before_the_data = len(data) - frame.size * 8 - 5
    path.write_bytes(data[:before_the_data] + fields + data[before_the_data:])
    return path


@pytest.mark.parametrize("name", ["wvar", "weight1", "weight2"])
def test_the_weight_that_stata_has_from_svyset(read, tmp_path, name):
    path = svyset(tmp_path / "data.dta", {"a": [1, 2], "w": [0.5, 1.5]}, **{name: "w"})
    assert read(path)["a"] == {"1": 0.5, "2": 1.5}


def test_the_strata_and_clusters_that_stata_has_from_svyset(read, tmp_path):
    columns = {"a": [1, 2, 1, 1], "w": [0.5, 1.5] * 2, "s": [1, 1, 2, 2], "c": [1, 2, 3, 3]}
    path = svyset(tmp_path / "data.dta", columns, wvar="w", su1="c", strata1="s")
    assert str(read(path).document.content.design.frame) == "3 clusters in 2 strata"


def test_the_weights_of_several_stages_are_multiplied(read, tmp_path):
    shared = {"a": [1, 2, 1, 1, 2], "school": [1, 1, 2, 3, 3]}
    stages = shared | {"first": [2, 2, 5, 3, 3], "second": [4, 7, 1, 6, np.nan]}
    whole = shared | {"w": [8, 14, 5, 18, np.nan]}
    staged = read(
        svyset(tmp_path / "a.dta", stages, su1="school", weight1="first", weight2="second")
    )
    plain = read(svyset(tmp_path / "b.dta", whole, su1="school"), weight="w")
    assert staged["a"] == {"1": 31, "2": 14}
    found, expected = (ask(each.document.content, "P(a)") for each in (staged, plain))
    assert found.se(0) == pytest.approx(expected.se(0))
    assert staged.document.content.people == 4


def test_single_precision_numbers_are_as_they_were_typed(read, tmp_path):
    frame = pd.DataFrame({"gpa": np.array([3.3, 3.3, 2.7, np.nan], np.float32)})
    frame.to_stata(path := tmp_path / "data.dta", write_index=False)
    assert read(path)["gpa"] == {"2.7": 1, "3.3": 2, None: 1}


@pytest.mark.parametrize(
    ("word", "encoding", "given"),
    [("Москва", "cp1251", ""), ("Zürich", "utf-8", ""), ("Łódź", "iso8859-2", "latin2")],
)
def test_the_letters_of_an_old_stata_file(read, tmp_path, word, encoding, given):
    frame = pd.DataFrame({"town": [word.encode(encoding).decode("latin-1")] * 2})
    frame.to_stata(path := tmp_path / "data.dta", write_index=False, version=114)
    assert read(path, encoding=given)["town"] == {word: 2}
