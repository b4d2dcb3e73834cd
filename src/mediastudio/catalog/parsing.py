"""Reading typed text as the value that a field wants. What cannot be read comes back as `Unparsed`."""

import json
import re
import unicodedata
from decimal import Decimal
from typing import Any

from mediastudio.catalog.fields import Field, Kind
from mediastudio.catalog.labels import choice_labels
from mediastudio.catalog.validation import MAX_CHARACTERS, Unparsed, check, unparsed, unsendable

MAX_DIGITS = 4000  # Python reads and writes no more than 4,300.

_YES_OR_NO = {"true": True, "yes": True, "on": True, "1": True}
_YES_OR_NO |= {"false": False, "no": False, "off": False, "0": False}


def parse_text(field: Field, text: str) -> Any:
    if field.kind not in (Kind.TEXT, Kind.FILE) and field.nullable and text.strip() == "null":
        return None
    match field.kind:
        case Kind.TEXT | Kind.FILE:
            return text
        case Kind.INTEGER | Kind.NUMBER:
            return parse_number(text, whole=field.kind is Kind.INTEGER)
        case Kind.BOOLEAN:
            return _YES_OR_NO.get(text.strip().lower(), unparsed(text, "Must be true or false."))
        case Kind.CHOICE:
            return _parse_choice(field, text)
        case Kind.UNION:
            return _parse_union(field, text)
        case Kind.LIST if not text.lstrip().startswith("["):
            return [parse_text(field.children[0], text)]
    return parse_json(text)


def parse_number(text: str, whole: bool) -> Any:
    typed = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", typed) and not whole:
        return unparsed(
            text, f"Write {typed.replace(',', '')} or {typed.replace(',', '.')}: a comma could mean either."
        )
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([, _']\d{3})+(\.\d*)?", typed):
        typed = re.sub(r"[, _']", "", typed)
    typed = typed.replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?", typed):
        return unparsed(text, "Must be a whole number." if whole else "Must be a number.")
    number = Decimal(typed)
    if number.adjusted() >= MAX_DIGITS:
        return unparsed(text, f"Can have at most {MAX_DIGITS} digits.")
    if whole:
        return (
            int(number) if number == number.to_integral_value() else unparsed(text, "Must be a whole number.")
        )
    return int(number) if typed.lstrip("+-").isdigit() else float(number)


def parse_json(text: str) -> Any:
    if len(text) > 6 * MAX_CHARACTERS:  # Escapes take up to six characters for one.
        return unparsed(text, f"The input is over {MAX_CHARACTERS:,} characters.")
    try:
        value = json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        return unparsed(
            text, f"Not valid JSON: {error.msg.lower()} at line {error.lineno}, column {error.colno}."
        )
    except (ValueError, RecursionError):
        return unparsed(text, "This JSON is nested too deeply, or has a number too long, to read.")
    return unparsed(text, problems[0].message) if (problems := unsendable(value)) else value


def _parse_choice(field: Field, text: str) -> Any:
    choices = field.choices
    spellings = [choice if isinstance(choice, str) else json.dumps(choice) for choice in choices]
    if text in spellings:
        return choices[spellings.index(text)]
    wanted = text.strip().casefold()
    number = parse_number(text, whole=False)
    for choice, *names in zip(choices, spellings, choice_labels(choices), strict=True):
        if wanted in (name.strip().casefold() for name in names) or (
            choice == number and type(choice) is not bool
        ):
            return choice
    return text


def _parse_union(field: Field, text: str) -> Any:
    # Text fits anything, and a list takes a lone item, so the more particular branches go first.
    rank = {Kind.TEXT: 1, Kind.FILE: 1} | ({} if text.lstrip().startswith("[") else {Kind.LIST: 2})
    readings = [
        parse_text(branch, text) for branch in sorted(field.children, key=lambda b: rank.get(b.kind, 0))
    ]
    valid = (reading for reading in readings if not check(field.schema, reading))
    structured = (reading for reading in readings if isinstance(reading, dict | list | int | float))
    broken = (reading for reading in readings if isinstance(reading, Unparsed) and text.lstrip()[:1] in "[{")
    return next(valid, next(structured, next(broken, text)))
