"""Gene symbols that a spreadsheet turned into dates (SEPT2 → 2-Sep), turned back."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np

from cancersubtype_core.genes.table import symbols

# Month names as English, German, French, Spanish and Dutch spreadsheets shorten them.
_MONTH_NAMES = {
    3: ("MAR", "MRZ", "MÄR", "MRT"),
    9: ("SEP", "SET"),
    12: ("DEC", "DEZ", "DÉC", "DIC"),
}
_MONTHS = {name: month for month, names in _MONTH_NAMES.items() for name in names}
# (month, day) → the genes that end up as that date, the likelier first.
_GENES = {
    **{(3, day): (f"MARCHF{day}",) for day in range(3, 12)},
    **{(3, day): (f"MARCHF{day}", f"MTARC{day}") for day in (1, 2)},
    **{(9, day): (f"SEPTIN{day}",) for day in (*range(1, 13), 14)},
    (9, 15): ("SELENOF",),
    (12, 1): ("DELEC1",),
}
_DAY_FIRST = re.compile(r"(\d\d?)[-./ ]+([^\W\d]{3})[^\W\d]*\.?(?:[-./ ]+\d+)?")
_MONTH_FIRST = re.compile(r"([^\W\d]{3})[^\W\d]*[-./ ]+(\d\d?)")
_ISO = re.compile(r"\d{4}[-/](\d\d?)[-/](\d\d?)(?:[ T][\d:]+)?")
_NUMERIC = re.compile(r"(\d\d?)[-./](\d\d?)[-./](?:\d\d){1,2}(?: [\d:]+)?")
_SERIAL = re.compile(r"[34]\d{4}")  # days since 1900: the years 1982 to 2036
_SERIAL_EPOCH = date(1899, 12, 30)


def restore_dates(names: Sequence[str], present: np.ndarray) -> list[str | None]:
    """The symbol behind each upper-case name that is a date; None for the others.

    `present` holds the Entrez IDs of the genes that the same list names in other ways.
    """
    candidates = [_genes(name) for name in names]
    repeats = Counter(candidates)
    named = set(symbols(present[present > 0])) if any(candidates) else set()
    restored: list[str | None] = []
    for genes in candidates:
        absent = [gene for gene in genes if gene not in named] or genes
        # MARC1 and MARCH1 both become 1-Mar, and nothing says which row was which.
        ambiguous = len(absent) > 1 and repeats[genes] > 1
        restored.append(absent[0] if absent and not ambiguous else None)
    return restored


def _genes(name: str) -> tuple[str, ...]:
    readings: list[tuple[int, int]] = []
    if found := _DAY_FIRST.fullmatch(name):
        readings = [(_MONTHS.get(found[2], 0), int(found[1]))]
    elif found := _MONTH_FIRST.fullmatch(name):
        readings = [(_MONTHS.get(found[1], 0), int(found[2]))]
    elif found := _ISO.fullmatch(name):
        readings = [(int(found[1]), int(found[2]))]
    elif found := _NUMERIC.fullmatch(name):
        readings = [(int(found[1]), int(found[2])), (int(found[2]), int(found[1]))]
    elif _SERIAL.fullmatch(name):
        day = _SERIAL_EPOCH + timedelta(days=int(name))
        readings = [(day.month, day.day)]
    possible = {_GENES[reading] for reading in readings if reading in _GENES}
    return possible.pop() if len(possible) == 1 else ()
