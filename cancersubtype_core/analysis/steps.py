"""What can be read off a Kaplan–Meier step table."""

import numpy as np
import pandas as pd

from cancersubtype_core.cohort import SurvivalCurve, SurvivalCurves

_ROUNDING = 1e-8  # a product of fractions that should be one half may miss it by this much


def median(time: np.ndarray, survival: np.ndarray) -> float:
    """When the steps fall to one half; NaN if never. As in R, the middle of a step at one half."""
    reached, passed = time[survival <= 0.5 + _ROUNDING], time[survival < 0.5 - _ROUNDING]
    if not len(reached):
        return np.nan
    return float((reached[0] + passed[0]) / 2 if len(passed) else reached[0])


def at_risk(curve: SurvivalCurve, months: np.ndarray) -> np.ndarray:
    """How many patients are followed, and free of the event, up to each of `months`."""
    return np.append(curve.at_risk, 0)[np.searchsorted(curve.time, months)]


def medians(curves: SurvivalCurves) -> pd.DataFrame:
    """Patients, events and median survival in months, with its 95% interval, by group."""
    return pd.DataFrame(
        [
            (c.patients, c.events, *(median(c.time, s) for s in (c.survival, c.lower, c.upper)))
            for c in curves.curves
        ],
        index=pd.Index([curve.group for curve in curves.curves], name="group"),
        columns=["patients", "events", "median_months", "lower", "upper"],
    )


def step_table(curves: SurvivalCurves) -> pd.DataFrame:
    """Every step of every curve, for drawing them elsewhere."""
    columns = ("at_risk", "censored", "survival", "lower", "upper")
    tables = {
        curve.group: pd.DataFrame({name: getattr(curve, name) for name in columns}, curve.time)
        for curve in curves.curves
    }
    return pd.concat(tables, names=["group", "months"])
