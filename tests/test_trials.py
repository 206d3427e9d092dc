"""The file of trials, as people save and type it. No byte that they wrote may change."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

from sphlin_core import Optimizer, Trials

TESTS = Path(__file__).parent
BOUNDS = {"heat °C": (20, 90), "pH": (4, 9), "rpm": (0, 2000)}
HEADER = "heat °C,pH,rpm,result"
ROWS = ["64.6,5.3,86,2.51", "30,8.25,1200,failed", "71.5,4,0,-0.5"]
TABLE = [[64.6, 5.3, 86, 2.51], [30, 8.25, 1200, np.nan], [71.5, 4, 0, -0.5]]


def lines(*rows):
    return "\n".join(rows) + "\n"


CLEAN = lines(HEADER, *ROWS)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "trials.csv"


def opened(file, text=None, bounds=BOUNDS):
    if text is not None:
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return Trials(file, Optimizer(bounds), "result")


def table(trials):
    return np.column_stack([trials.optimizer.history.X, trials.optimizer.history.y])


def with_notes(*notes):
    return lines(HEADER + ",notes", *(f"{row},{n}" for row, n in zip(ROWS, notes, strict=True)))


SAME = {
    "clean": CLEAN,
    "byte-order mark and Windows line ends": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Macintosh line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "quoted decimal commas": lines(HEADER, *(f'"{r}"'.replace(",", '","') for r in ROWS)).replace(
        ".", ","
    ),
    "spaces": CLEAN.replace(",", " , "),
    "rows of commas": CLEAN + ",,,,\n,,,\n\n",
    "a comma after each row": CLEAN.replace("\n", ",\n"),
    "Failed": CLEAN.replace("failed", "Failed"),
    "failed and a space": CLEAN.replace("failed", "failed "),
    "metadata on top": lines("Run 7; plate B,,", "operator,A. N.", "") + CLEAN,
    "columns reversed": lines(*(",".join(row.split(",")[::-1]) for row in [HEADER, *ROWS])),
    "a date and a second measurement": lines(
        f"date,{HEADER},yield", *(f"02/01/2026,{row},007.50" for row in ROWS)
    ),
    "notes": with_notes('"hot, 5 µm"', '"two\nlines, 3"', '5" pipe'),
    "a note on a row of its own": with_notes("a", "b", "c") + ",,,,new batch of buffer\n",
    "ditto marks that a spreadsheet has quoted": with_notes("cloudy", '""""', '""""'),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_file_resumes_any_number_of_times_and_is_only_added_to(file, text):
    trials, expected = opened(file, text), TABLE
    for y in [1.234, np.nan, -1e-7]:
        np.testing.assert_array_equal(table(trials), expected)
        before, x = file.read_bytes(), trials.optimizer.ask()
        trials.tell(x, y)
        assert file.read_bytes().startswith(before)
        expected = [*expected, [*x, y]]
        np.testing.assert_array_equal(table(trials), expected)
        trials = opened(file)
    np.testing.assert_array_equal(table(trials), expected)


def test_new_rows_are_written_in_the_files_own_style(file):
    text = "pH;note;rpm;result;heat °C\r\n5,5;x;3;1;40\r\n"
    opened(file, text).tell({"heat °C": 50.5, "pH": 6, "rpm": 1.125}, np.nan)
    assert file.read_bytes().decode() == text + "6,0;;1,1250;failed;50,5\r\n"


REFUSED = {
    "a decimal comma in the first row": (lines(HEADER, "64.6,5.3,86,2,51"), "line 2 has 5 cells"),
    "the same, before an empty note": (lines(HEADER + ",n", "64.6,5.3,86,2,51,"), "line 2 has 6"),
    "the same, under no name": (lines(HEADER + ",", "64.6,5.3,86,2,51"), "line 2 has 5 cells"),
    "two ditto marks": (with_notes("cloudy", '"', '"'), "line 3 has a stray quotation mark"),
    "one ditto mark": (with_notes("cloudy", '"', "clear"), "line 3 has a quotation mark"),
    "UTF-16": (CLEAN.encode("utf-16"), "line 1 is not UTF-8.*CSV UTF-8"),
    "UTF-16 with no mark": (CLEAN.replace("°", "").encode("utf-16-le"), "not UTF-8"),
    "Windows-1252": (CLEAN.encode("cp1252"), "line 1 is not UTF-8"),
    "thousands or not": ("heat °C;pH;rpm;result\n30;5;1.200;7\n", "line 2: '1.200' may be"),
    "both marks": ("heat °C;pH;rpm;result\n30,5;5;1.200;7\n", "'rpm': '1.200' is not.*mark ','"),
    "an empty result": (CLEAN.replace("failed", ""), "line 3, column 'result': the cell is empty"),
    "a row cut short": (CLEAN + "50,5", "line 5, column 'rpm': the cell is empty"),
    "a row of units": (lines(HEADER, "°C,,1/min,g", *ROWS), "line 2.*'°C' is not a number"),
    "a typo": (CLEAN.replace("71.5", "715"), "line 4, column 'heat °C' is 715.0, outside"),
    "capitals": (CLEAN.replace("pH", "PH"), "no column 'pH', but it has 'PH'"),
    "a repeated column": (with_notes(1, 2, 3).replace("notes", "pH"), "'pH' is repeated"),
    "no header": (lines(*ROWS), "no column 'heat °C'"),
}


@pytest.mark.parametrize(("text", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_doubtful_file_is_refused_with_the_cause(file, text, cause):
    with pytest.raises(ValueError, match=f"^trials.csv: .*{cause}"):
        opened(file, text)


def test_a_parameter_dropped_from_the_bounds_keeps_its_column(file):
    trials = opened(file, CLEAN, {name: BOUNDS[name] for name in ["rpm", "heat °C"]})
    trials.tell([5, 50], 1)
    assert file.read_text("utf-8") == CLEAN + "50.0,,5.0,1.0\n"


def test_a_row_typed_in_during_a_run_is_kept_and_told_in_the_files_order(file):
    trials = opened(file, CLEAN)
    x = trials.optimizer.ask()
    file.write_text(with_notes("a", "b", "c") + "25,5,7,9,by hand", "utf-8")
    trials.tell(x, 3)
    np.testing.assert_array_equal(table(trials), [*TABLE, [25, 5, 7, 9], [*x, 3]])
    np.testing.assert_array_equal(trials.optimizer.ask(), opened(file).optimizer.ask())
    assert "by hand\n" in file.read_text("utf-8")


@pytest.mark.parametrize(
    ("edit", "cause"), [("2.15", "earlier rows have changed"), ("2.5l", "line 2.*not a number")]
)
def test_a_trial_is_saved_before_an_edit_stops_the_run(file, edit, cause):
    trials = opened(file, CLEAN)
    file.write_text(CLEAN.replace("2.51", edit), "utf-8")
    with pytest.raises(ValueError, match=cause):
        trials.tell([50, 5, 5], 3)
    assert file.read_text("utf-8") == CLEAN.replace("2.51", edit) + "50.0,5.0,5.0,3.0\n"


def test_a_trial_that_cannot_be_saved_is_in_the_message(tmp_path):
    trials = opened(tmp_path / "no such folder" / "trials.csv")
    with pytest.raises(OSError, match="Not saved.*'pH': 5.0.*'result': 3.0"):
        trials.tell([50, 5, 5], 3)


def test_a_file_that_vanishes_during_a_run_is_made_again_whole(file):
    trials = opened(file, CLEAN)
    file.unlink()
    trials.tell([50, 5, 5], 3)
    np.testing.assert_array_equal(table(opened(file)), [*TABLE, [50, 5, 5, 3]])


def template(D, budget):
    cells = nbformat.read(TESTS.parent / "chapters/07_your_own_problem.ipynb", as_version=4).cells
    (section,) = (cell.source for cell in cells if "## A template to copy" in cell.source)
    script = section.split("```")[1].removeprefix("python")
    assert script.count("range(200)") == script.count("< 100") == 1
    return script.replace("range(200)", f"range({D})").replace("< 100", f"< {budget}")


def run_template(folder, D, budget):
    subprocess.run([sys.executable, "-c", template(D, budget)], cwd=folder, check=True)
    return (folder / "trials.csv").read_bytes()


def test_the_chapters_template_resumes_as_if_unbroken(tmp_path_factory):
    broken, whole = tmp_path_factory.mktemp("broken"), tmp_path_factory.mktemp("whole")
    run_template(broken, 200, 32)
    assert run_template(broken, 200, 35) == run_template(whole, 200, 35)
    assert pd.read_csv(whole / "trials.csv").shape == (35, 201) and (whole / "report.png").exists()


def test_a_file_that_the_first_releases_template_wrote_resumes(tmp_path):
    before = Path(shutil.copy(TESTS / "released/trials.csv", tmp_path)).read_bytes()
    after = run_template(tmp_path, 4, 16)
    assert after.startswith(before) and after.count(b"\n") == before.count(b"\n") + 2 == 17
    trials = opened(tmp_path / "trials.csv", bounds={f"x{i}": (0, 10) for i in range(4)})
    theirs = pd.read_csv(tmp_path / "trials.csv", na_values="failed")
    np.testing.assert_allclose(table(trials), theirs, rtol=1e-14)
