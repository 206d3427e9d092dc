"""Numbers from whatever the user passes: arrays, lists, dicts and data frames."""

import re
import reprlib
from difflib import get_close_matches
from typing import Any

import numpy as np

from ..arrays import Array


def as_numbers(values: Any, name: str) -> Array:
    """`values` as floats, or an error that names the first entry that is not a number.

    A masked entry is NaN, whatever number lies under the mask.
    """
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, as_numbers(values.filled(0), name))
    if isinstance(values, list | tuple) and any(map(np.ma.isMaskedArray, values)):
        values = [as_numbers(item, name) for item in values]
    if np.iscomplexobj(values):
        raise ValueError(f"{name} must be real, but holds complex numbers")
    try:
        return np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        for index, value in np.ndenumerate(np.atleast_1d(np.array(values, dtype=object))):
            try:
                float(value)
            except (TypeError, ValueError):
                fault = "the cell is empty" if str(value) == "" else f"{value!r} is not a number"
                raise ValueError(f"{name}, row {index[0]}: {fault}") from None
        raise ValueError(f"{name} must hold numbers: {error}") from None


def read_columns(table: Any, names: list[Any]) -> list[Array]:
    """The named columns of a data frame or dict, as floats. Other columns are ignored."""
    wanted = set(names)
    keys: dict[Any, list[Any]] = {}
    for key in table.keys():  # noqa: SIM118 (iterating over a series gives its values)
        keys.setdefault(key if key in wanted else str(key).strip(), []).append(key)
    if missing := [name for name in names if name not in keys]:
        raise ValueError(no_column("X", missing, [key for key in keys if key not in wanted]))
    for name in names:
        # pandas renames the second "x" of a header to "x.1".
        if len(keys[name]) > 1 or (f"{name}.1" in keys and f"{name}.1" not in wanted):
            raise ValueError(f"column {name!r} is repeated: keep one, or rename the other")
    return [as_numbers(table[keys[name][0]], f"column {name!r}") for name in names]


def no_column(table: str, missing: list[Any], unused: list[Any]) -> str:
    """Say which columns are missing and the likely reason, briefly even if there are hundreds."""
    message = f"{table} has no column {missing[0]!r}"
    if len(missing) > 1:
        message += f" (nor {len(missing) - 1} more)"
    spellings = {str(key).lower(): key for key in unused}
    if any(len(re.findall("[;\t]", key)) >= len(missing) - 1 > 0 for key in spellings):
        return f"{message}: the header is in one piece. Save with commas, or give read_csv its sep="
    if close := get_close_matches(str(missing[0]).lower(), spellings, n=1, cutoff=0.75):
        # Never guessed, since power_mW is not power_MW.
        return f"{message}, but it has {spellings[close[0]]!r}: names must match exactly"
    return f"{message}; its other columns are {reprlib.repr(unused)}. Is the header the first row?"


def read_values(points: Any, y: Any) -> Array:
    """`y` as floats. If the points are a table, `y` may be the name of one of its columns."""
    if isinstance(y, str) and hasattr(points, "keys"):
        return read_columns(points, [y])[0]
    return as_numbers(y, "y")
