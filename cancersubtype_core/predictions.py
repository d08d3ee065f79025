"""Run a model over an upload, a few hundred samples at a time, keeping what later steps need."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from cancersubtype_core.checks.duplicates import sketch
from cancersubtype_core.expression import Expression
from cancersubtype_core.model import Model
from cancersubtype_core.networks.classifier import coverage
from cancersubtype_core.profiles.profile import Profile
from cancersubtype_core.profiles.reference import Reference

CHUNK = 128  # samples; their working copies then stay under 100 MB


@dataclass(frozen=True)
class Predictions:
    """A row per sample."""

    logits: np.ndarray
    doubt: np.ndarray
    deep_features: np.ndarray
    fold_changes: np.ndarray
    unfamiliar: np.ndarray
    coverage: np.ndarray
    identity: np.ndarray  # a sketch of the fold changes
    platform: (
        np.ndarray
    )  # a sketch of what biology leaves unexplained; zeros if the model cannot tell
    scatter: np.ndarray  # the mean square of that: how badly the sample fits its reference

    def update(self, rows: np.ndarray, other: Predictions) -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(other, field.name)


def predict(
    expression: Expression,
    rows: np.ndarray,
    model: Model,
    reference: Reference,
    device: str,
    into: Predictions | None = None,
) -> Predictions:
    """Predict the samples at `rows`, writing over those rows of `into` if it is given."""
    for chunk in chunks(rows):
        part = _predict(profile_of(expression, chunk, model), model, reference, device)
        if into is None:
            columns = (getattr(part, field.name) for field in fields(part))
            count = len(expression.scales)
            into = Predictions(*(np.empty((count, *c.shape[1:]), c.dtype) for c in columns))
        into.update(chunk, part)
    assert into is not None
    return into


def chunks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + CHUNK] for start in range(0, len(rows), CHUNK)]


def profile_of(expression: Expression, rows: np.ndarray, model: Model) -> Profile:
    return Profile.of(expression.select(expression.values.columns[rows]), model.genes)


def _predict(profile: Profile, model: Model, reference: Reference, device: str) -> Predictions:
    found = model.classifier.predict(profile, reference, device)
    identity = sketch(found.fold_changes, model.genes)
    left = found.fold_changes if found.leftover is None else found.leftover
    return Predictions(
        found.logits,
        found.doubt.astype(np.float64),
        found.deep_features,
        found.fold_changes,
        np.zeros(len(profile), bool) if found.unfamiliar is None else found.unfamiliar,
        coverage(model.classifier, found.fold_changes),
        identity,
        np.zeros_like(identity) if found.leftover is None else sketch(left, model.genes),
        np.nansum(left**2, axis=1) / (~np.isnan(left)).sum(axis=1).clip(1),
    )
