"""A CSV file's rows, read with each separator in turn, so that its heading can tell which is meant."""

import csv
import io

SEPARATORS = ",;\t|"

Rows = list[tuple[int, list[str]]]  # Each with the number of its line.


def tables_in(text: str) -> dict[str, Rows]:
    return {separator: _rows(text, separator) for separator in SEPARATORS}


def check_quotes(text: str, separator: str) -> None:
    """A quote that is never closed takes in all the rows after it, and so would take in one more."""
    *earlier, (_, last) = _rows(f"{text}\nend", separator)
    if last != ["end"]:
        raise ValueError(f"a quote after line {earlier[-1][0] if earlier else 0} is never closed")


def _rows(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    return [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
