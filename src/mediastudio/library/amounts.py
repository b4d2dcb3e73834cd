"""Sizes and counts in words."""

from collections.abc import Sequence


def size_text(size: int) -> str:
    for unit, length in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= length * 0.9995:
            return f"{size / length:.{1 if size < length * 99.95 else 0}f} {unit}"
    return counted(size, "byte")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
