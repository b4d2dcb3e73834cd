"""The form of a file's name by which the database sorts it."""

import re
import unicodedata


def sort_name(filename: str) -> str:
    """Case and accents do not count, `take 2` precedes `take 10`, and `take.png` precedes `take-2.png`.

    It is stored with each asset, so a change here needs a migration.
    """
    plain = "".join(c for c in unicodedata.normalize("NFKD", filename) if not unicodedata.combining(c))
    # A number is led by its count of digits, and the extension by a character below any that a name has.
    numbered = re.sub(r"0*([0-9]{1,99})", lambda digits: f"{len(digits[1]):02}{digits[1]}", plain.casefold())
    return "\x01".join(numbered.rsplit(".", 1))
