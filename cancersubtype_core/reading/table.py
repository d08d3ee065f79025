"""A file's content as numbers and labels, before anything is known about genes."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from cancersubtype_core.errors import InputError


class NotExpressionError(InputError):
    """The file is whole, but holds something other than gene expression."""


class Labels(NamedTuple):
    """A column of text: identifiers or annotation."""

    name: str
    cells: list[str]


class Stray(NamedTuple):
    """Text that stood where a number was expected."""

    row: int
    column: int
    text: str


@dataclass(frozen=True)
class Table:
    """`values` is float32, rows × `columns`, NaN where missing. An unnamed column is "".

    `platform` is the array's name where the file gives one.
    """

    layout: str
    columns: list[str]
    values: np.ndarray
    labels: list[Labels]
    strays: tuple[Stray, ...] = ()
    notes: tuple[str, ...] = ()
    platform: str = ""

    def transposed(self, names: list[str]) -> Self:
        """The table the other way round, with `names` for what were its rows."""
        return replace(
            self,
            layout=f"{self.layout}, genes in columns",
            columns=names,
            values=self.values.T,
            labels=[Labels("", self.columns)],
            strays=tuple(Stray(stray.column, stray.row, stray.text) for stray in self.strays),
        )
