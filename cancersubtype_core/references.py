"""Which reference a sample is measured against: the built-in one, its batch's, or a saved one."""

from __future__ import annotations

import os
from dataclasses import replace

import numpy as np
import pandas as pd

from cancersubtype_core import storage
from cancersubtype_core.checks.batches import find_batches
from cancersubtype_core.errors import InputError
from cancersubtype_core.expression import Expression, Upload
from cancersubtype_core.model import Model
from cancersubtype_core.predictions import Predictions, profile_of
from cancersubtype_core.profiles.reference import Reference, load_reference

ReferenceSource = Reference | Upload | str | os.PathLike[str]

MAX_TEACHERS = 500  # a gene's offset is known to within 5% of its spread by then
# A sample fits a saved reference while its unexplained variance stays under this many times that
# of the samples that made the reference, and not much above its own under the built-in one.
MAX_SCATTER, MAX_OVER_BUILTIN = 3.0, 1.5


def resolve_reference(source: ReferenceSource, model: Model) -> Reference | None:
    """The reference for all samples, or None where each batch is to learn its own."""
    if source == "auto":
        return None
    if source == "builtin":
        return Reference()
    reference = source if isinstance(source, Reference) else load_reference(source)
    if reference.offset is None:
        return Reference()
    if reference.model_digest != model.digest:
        raise InputError(
            f"This reference was saved for another model than {model.card.name}, or for another "
            "version of it. Classify its cohort with this model and save the reference again."
        )
    if reference.gain is None or {reference.offset.shape, reference.gain.shape} != {
        model.genes.shape
    }:
        raise storage.damaged("reference")
    return replace(reference, name="saved")


def misfits(
    reference: Reference, centred: np.ndarray, scatter: np.ndarray, builtin_scatter: np.ndarray
) -> np.ndarray:
    """The samples that do not come from the platform on which `reference` was learned."""
    # The reference's gains scale the noise too, so compare on the sample's own scale.
    assert reference.gain is not None
    better_without = scatter / np.nanmean(reference.gain**2) > MAX_OVER_BUILTIN * builtin_scatter
    return (
        (centred != reference.centred)
        | (scatter > MAX_SCATTER * reference.scatter)
        | (better_without & ~centred)
    )


def name_batches(
    declared: pd.Series, centred: np.ndarray, platform: np.ndarray, kind: np.ndarray
) -> np.ndarray:
    """Each sample's batch: the declared one, split wherever its samples are not of one platform.

    `kind` sets apart samples that must not share a reference; those of kind -1 get no batch.
    """
    names = np.full(len(declared), "", object)
    keys = pd.DataFrame({"declared": declared.to_numpy(), "centred": centred, "kind": kind})
    for label, members in keys[kind >= 0].groupby("declared", sort=False):
        found = [
            rows[numbers == number]
            for rows in (part.index.to_numpy() for _, part in members.groupby(["centred", "kind"]))
            for numbers in [find_batches(platform[rows])]
            for number in range(numbers.max() + 1)
        ]
        for number, rows in enumerate(sorted(found, key=min), start=1):
            split = f"{label}, part {number}" if label else f"batch {number}"
            names[rows] = label if len(found) == 1 else split
    return names


def declared_batches(batches: pd.Series | None, samples: pd.Index) -> pd.Series:
    if batches is None:
        return pd.Series("", samples)
    given = pd.Series(batches).dropna()
    given = given[~given.index.duplicated()].rename(index=str).reindex(samples)
    if given.isna().all():
        raise InputError(
            "The batch column names none of the samples. Give one batch for each sample name."
        )
    return given.astype(object).where(given.notna(), "no batch").astype(str)


def learn_reference(expression: Expression, teachers: np.ndarray, model: Model) -> Reference:
    if not len(teachers):
        return Reference()
    # Chosen by name, so that the order of a file's columns changes nothing.
    teachers = teachers[expression.values.columns[teachers].argsort()]
    teachers = teachers[:: (len(teachers) - 1) // MAX_TEACHERS + 1]
    return model.classifier.learn_reference(profile_of(expression, teachers, model))


def finished(reference: Reference, model: Model, own: Predictions, rows: np.ndarray) -> Reference:
    """A learned reference, tied to its model and knowing how well its own samples fit it."""
    # A sample pulls its own reference towards itself; a later one will not.
    optimism = (reference.samples + 1) / max(reference.samples - 1, 1)
    scatter = float(np.median(own.scatter[rows])) * optimism
    return replace(reference, model_digest=model.digest, scatter=scatter)
