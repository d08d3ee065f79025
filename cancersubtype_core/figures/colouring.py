"""One value per sample → colours: a palette for groups, a scale for numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cancersubtype_core.analysis.variables import is_measurement
from cancersubtype_core.figures.style import (
    NEUTRAL,
    PALETTE,
    SEQUENTIAL,
    class_colours,
    group_colours,
    plain,
)
from cancersubtype_core.result import Result

UNKNOWN = "Not known"
OTHER = "Other values"


@dataclass(frozen=True, eq=False)
class Colouring:
    title: str
    values: pd.Series  # by sample: numbers, or names of groups; missing where not known
    colours: Mapping[str, str] | None = None  # by group, in the legend's order; None for numbers

    def groups(self, samples: pd.Index) -> list[tuple[str, str, pd.Index]]:
        """Name, colour and members of each group among `samples`, then those without a value."""
        values = self.values.reindex(samples)
        found = [(name, hue, samples[values == name]) for name, hue in (self.colours or {}).items()]
        found.append((UNKNOWN, NEUTRAL, samples[values.isna()]))
        return [group for group in found if len(group[2])]

    def labels(self, samples: pd.Index) -> list[str]:
        """Each sample's name and value, for hovering."""
        form = "{}" if self.colours else "{:.3g}"
        return [
            f"<b>{plain(sample)}</b><br>{plain(self.title)}: "
            + (UNKNOWN if pd.isna(value) else plain(form.format(value)))
            for sample, value in self.values.reindex(samples).items()
        ]

    def scale(self) -> dict[str, Any]:
        """A marker's colour scale, which a few extreme values cannot flatten."""
        low, high = self.values.quantile([0.01, 0.99])
        bar = {"title": {"text": plain(self.title), "side": "right"}, "thickness": 12}
        return {"colorscale": SEQUENTIAL, "cmin": low, "cmax": high, "colorbar": bar}


def by_call(result: Result) -> Colouring:
    return Colouring("Call", result.table["call"], class_colours(result.model.card))


def by_number(title: str, values: pd.Series) -> Colouring:
    return Colouring(title, values.astype(float))


def by_column(column: pd.Series, known: Mapping[str, str] | None = None) -> Colouring:
    """One of `variables`. Labels, which hold only `known` groups, keep those groups' colours."""
    title = str(column.name)
    if is_measurement(column):
        return by_number(title, column)
    names = column.dropna().astype(str)
    if known and names.isin(known).all():
        return Colouring(title, names, known)
    counts = names.value_counts()
    if len(counts) <= len(PALETTE):
        return Colouring(title, names, group_colours(sorted(counts.index)))
    common = sorted(counts.index[: len(PALETTE) - 1])
    return Colouring(title, names.where(names.isin(common), OTHER), group_colours([*common, OTHER]))
