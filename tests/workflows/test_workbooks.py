"""Reading rows from a workbook, with numbers and dates as they are shown."""

import datetime
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font
from openpyxl.styles.numbers import BUILTIN_FORMATS

from mediastudio.errors import StudioError
from mediastudio.workflows.number_formats import shown
from mediastudio.workflows.row_files import read_rows
from mediastudio.workflows.workbooks import MOST_MARKUP_BYTES

EPOCH = datetime.datetime(1899, 12, 30)
MOMENT = datetime.datetime(2026, 3, 3, 14, 5, 9)
SHOWN = [
    (49.9, "0.00", "49.90"),
    (0.12, "0%", "12%"),
    (7, "000", "007"),
    (0.1 + 0.2, "General", "0.3"),
    (4006381333931, "General", "4006381333931"),
    (2.675, "0.00", "2.68"),
    (0.5, "#.##", ".5"),
    (1234567.5, "#,##0", "1,234,568"),
    (1234567, '0.0,,"M"', "1.2M"),
    (-1234.5, '"$"#,##0.00', "-$1,234.50"),
    (-5, "#,##0.00_);[Red](#,##0.00)", "(5.00)"),
    (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$-"),
    (49.9, BUILTIN_FORMATS[44], "$49.90"),
    (49.9, "#,##0.00\\ [$€-407]", "49.90 €"),
    (2025550123, "[<=9999999]###-####;(###) ###-####", "(202) 555-0123"),
    (12345, "0.00E+00", "1.23E+04"),
    (1.75, "# ?/?", "1 3/4"),
    (12, '0" kg"', "12 kg"),
    (True, "General", "TRUE"),
    ("007", "@", "007"),
    (MOMENT, "d mmm yyyy", "3 Mar 2026"),
    (MOMENT, "[$-409]dddd, mmmm d, yyyy;@", "Tuesday, March 3, 2026"),
    (MOMENT, "dd.mm.yy hh:mm:ss", "03.03.26 14:05:09"),
    (MOMENT, "mm-dd-yy", "2026-03-03"),
    (MOMENT.time(), "h:mm AM/PM", "2:05 PM"),
    (datetime.time(0, 1, 2, 500_000), "mm:ss.0", "01:02.5"),
    (datetime.timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
]


def saved_book(tmp_path, rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(path := tmp_path / "rows.xlsx")
    return path


def test_numbers_and_dates_read_as_they_are_shown(tmp_path):
    def set_formats(book):
        for number, (_, number_format, _) in enumerate(SHOWN, 2):
            book.active.cell(number, 1).number_format = number_format

    table = read_rows(saved_book(tmp_path, [["value"], *([value] for value, _, _ in SHOWN)], set_formats))

    assert [row.cells[0] for row in table.rows] == [text for _, _, text in SHOWN]


def test_a_title_margins_other_sheets_and_stray_styles_are_passed_over(tmp_path):
    def clutter(book):
        book.active["XFD5"].font = book.active["A900000"].font = Font(bold=True)
        book.create_sheet("Notes", 0).append(["Read me"])
        book.active = 1

    rows = [[None, "Products"], [], [None, "name", None, "price"], [None, "Mug", None, 5]]

    table = read_rows(saved_book(tmp_path, rows, clutter))

    assert (table.source, table.columns) == ("rows.xlsx (Sheet)", ("name", "price"))
    assert [row.cells for row in table.rows] == [("Mug", "5")]


def test_the_sheet_with_the_workflows_columns_is_read_before_the_one_that_was_showing(tmp_path):
    def add_products(book):
        sheet = book.create_sheet("Products")
        sheet.append(["Name"])
        sheet.append(["Mug"])

    path = saved_book(tmp_path, [["step"], ["Read me"]], add_products)

    assert (read_rows(path).columns, read_rows(path, wanted=["name"]).columns) == (("step",), ("Name",))


def test_a_formula_that_was_never_worked_out_is_not_read_as_empty(tmp_path):
    with pytest.raises(StudioError, match="the formula in B2 has not been worked out"):
        read_rows(saved_book(tmp_path, [["a", "b"], [1, "=A2*2"]]))


def test_a_damaged_or_swollen_workbook_is_refused(tmp_path):
    path = saved_book(tmp_path, [["a"], [1]])
    whole = path.read_bytes()
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/padding.xml", bytes(MOST_MARKUP_BYTES))
    with pytest.raises(StudioError, match="unpacks to over 60 MB"):
        read_rows(path)
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(StudioError, match="it is damaged"):
        read_rows(path)


@given(st.integers(-(10**12), 10**12))
def test_any_amount_is_shown_to_the_cent(cents):
    assert shown(cents / 100, "#,##0.00", EPOCH) == f"{cents / 100:,.2f}"


@given(
    st.floats(allow_nan=False, allow_infinity=False) | st.datetimes(EPOCH, MOMENT) | st.times(),
    st.text('0#?.,%/E+-;"\\_*[]<=1$@ ymdhs', max_size=12),
)
def test_no_format_stops_a_value_from_being_shown(value, number_format):
    assert isinstance(shown(value, number_format, EPOCH), str)
