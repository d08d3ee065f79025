"""Tables as text that a spreadsheet opens without running any of it."""

import pandas as pd

# A spreadsheet evaluates a cell that starts with one of these; an apostrophe makes it text.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(table: pd.DataFrame, *, index: bool = True) -> bytes:
    """With a byte-order mark, without which Excel garbles names that are not ASCII."""
    return _delimited(table, ",", index).encode("utf-8-sig")


def to_tsv(table: pd.DataFrame, *, index: bool = True) -> bytes:
    return _delimited(table, "\t", index).encode()


def _delimited(table: pd.DataFrame, separator: str, index: bool) -> str:
    safe = table.rename(index=_as_text, columns=_as_text).rename_axis(
        index=[_as_text(name) for name in table.index.names]
    )
    for place, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(place, safe.iloc[:, place].map(_as_text))
    return safe.to_csv(sep=separator, index=index, lineterminator="\n")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
