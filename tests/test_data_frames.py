"""Chapter 7's file as a data frame: the same suggestion, or a message with the cause."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sphlin_core import Optimizer
from studies.hotplate import BOUNDS, LOG_SCALE, measure, random_trials

CHAPTERS = Path(__file__).parents[1] / "chapters"
TEXT = (CHAPTERS / "data" / "hotplate.csv").read_text("utf-8")
HEADER, *ROWS = TEXT.splitlines()


def load(text):
    trials = pd.read_csv(
        io.BytesIO(text.encode()),
        index_col=False,
        skipinitialspace=True,
        keep_default_na=False,
        na_values=["failed"],
    )
    optimizer = Optimizer(BOUNDS, model="spherical", minimize=True, log_scale=LOG_SCALE)
    optimizer.tell(trials, "error_K")
    return optimizer


def lines(*rows):
    return "\n".join(rows) + "\n"


def with_cell(row, column, text):
    cells = ROWS[row].split(",")
    cells[column] = text
    return lines(HEADER, *ROWS[:row], ",".join(cells), *ROWS[row + 1 :])


SAME = {
    "byte-order mark": "\ufeff" + "\n".join(r.partition(",")[2] for r in [HEADER, *ROWS]),
    "Windows line ends": TEXT.replace("\n", "\r\n"),
    "blank lines": TEXT.replace("\n", "\n\n"),
    "a space after each comma": TEXT.replace(",", ", "),
    "a space after each name": lines(HEADER.replace(",", " ,") + " ", *ROWS),
    "a comma after each row but the header": lines(HEADER, *(row + "," for row in ROWS)),
    "quotes": re.sub(r"[^,\n]+", r'"\g<0>"', TEXT),
    "reversed columns": lines(*(",".join(row.split(",")[::-1]) for row in [HEADER, *ROWS])),
    "a column of notes": lines(HEADER + ",note", *(row + ',"hot, 5 µm"' for row in ROWS)),
}

REFUSED = {
    "semicolons": (TEXT.replace(",", ";"), "header is in one piece.*sep="),
    "tabs": (TEXT.replace(",", "\t"), "header is in one piece.*sep="),
    "capitals": (lines(HEADER.upper(), *ROWS), "it has 'HEATER_A1_W': names must match"),
    "a title": ("Trials" + "," * 52 + "\n" + TEXT, "'Trials'.*header the first row"),
    "a row of units": (lines(HEADER, ",W" * 52, *ROWS), "'heater_A1_W', row 0: 'W' is not a"),
    "a row of commas": (TEXT + "," * 52, "row 40: the cell is empty"),
    "a last row cut short": (TEXT.rpartition(",")[0], "'error_K', row 39: the cell is empty"),
    "no result yet": (with_cell(4, -1, ""), "'error_K', row 4: the cell is empty"),
    "a spreadsheet error": (with_cell(4, -1, "#N/A"), "'error_K', row 4: '#N/A' is not a"),
    "a decimal comma": (with_cell(4, 1, '"12,5"'), "'heater_A1_W', row 4: '12,5' is not a"),
    "a thousands point": (with_cell(4, -2, "1.200"), "row 4, column 'helium_Pa' is 1.2, outside"),
    "no results": (TEXT.replace("error_K", "operator"), "no column 'error_K'"),
    "a repeated parameter": (TEXT.replace("trial", "heater_A1_W"), "'heater_A1_W' is repeated"),
    "repeated results": (TEXT.replace("trial", "error_K "), "'error_K' is repeated"),
}


def test_the_file_is_what_the_simulation_gives():
    X, y = random_trials(40, np.random.default_rng(0))
    history = load(TEXT).history
    np.testing.assert_allclose(history.X, X)
    np.testing.assert_allclose(history.y, y)
    assert history.failed.sum() == TEXT.count("failed") > 0


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_same_table_gives_the_same_suggestion(text):
    assert np.array_equal(load(text).ask(), load(TEXT).ask())


@pytest.mark.parametrize(("text", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_doubtful_table_is_refused_in_a_short_message_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        load(text)
    assert len(str(refusal.value)) < 250


def test_a_run_resumed_from_its_file_goes_on_as_an_unbroken_one():
    optimizer, rng = load(TEXT), np.random.default_rng(1)
    optimizer.run(lambda x: measure(x, rng), 5)
    saved = pd.DataFrame(optimizer.history.columns("error_K")).to_csv(index=False, na_rep="failed")
    assert np.array_equal(load(saved).ask(3), optimizer.ask(3))
