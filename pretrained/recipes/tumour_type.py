"""Rebuild and validate the tumour-type model: `python -m pretrained.recipes.tumour_type`."""

import argparse
import tomllib
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from cancersubtype_core.card import Card
from cancersubtype_core.expression import read_expression
from cancersubtype_core.library import model_path
from cancersubtype_core.networks.ppi_cnn import PpiClassifier
from cancersubtype_core.training.ppi import ORGANS, fit_ppi_cnn
from cancersubtype_core.training.settings import Labelled, Settings
from cancersubtype_core.training.train import run_training
from pretrained.recipes.cohorts import Cohort, load_cohort
from pretrained.recipes.tumour_type_validation import PAIRED, linear, validated

EXTRA_TUMOURS = {
    "BRCA": "breast/tcga_full",
    "COAD": "colorectal/tcga",
    "LUAD": "lung_adenocarcinoma/tcga",
}
TEST_COHORTS = ("tumour_type/tcga_gdc", "tumour_type/rnaseqdb")  # those with TCGA patients
TEST_FILE_PATIENTS = ("TCGA-A8-A085",)  # the single GDC file of a breast tumour


def training_cohort() -> Cohort:
    """The tumour and normal pairs, and the other cohorts' tumours of patients never tested on."""
    paired = load_cohort(PAIRED)
    tested = [load_cohort(name).samples["patient"] for name in TEST_COHORTS]
    taken = {*pd.concat([paired.samples["patient"], *tested]), *TEST_FILE_PATIENTS}
    own = linear(paired.expression)
    values, samples = [own], [paired.samples]
    for label, name in EXTRA_TUMOURS.items():
        extra = load_cohort(name)
        theirs, patients = linear(extra.expression).reindex(own.index), extra.samples["patient"]
        tumours = paired.samples.loc[paired.samples["label"] == label, "patient"]
        # Tumours that are in both cohorts show what the other pipeline and unit do to each gene.
        # Left in, that would give the class away.
        ratios = theirs.rename(columns=patients) / own[tumours.index].rename(columns=tumours)
        ratio = ratios.where(np.isfinite(ratios) & (ratios > 0)).median(axis=1).fillna(1)
        new = patients.index[~patients.isin(taken)]
        values.append(theirs[new].div(ratio, axis=0))
        samples.append(extra.samples.loc[new].assign(label=label))
    expression = read_expression(pd.concat(values, axis=1), scale="linear")
    return Cohort(expression, pd.concat(samples)[["patient", "label"]])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pretrained.recipes.tumour_type")
    parser.add_argument("--epochs", type=int, help=f"{ORGANS.epochs} unless given")
    settings = Settings(epochs=parser.parse_args().epochs)
    described = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    card, cohort = msgspec.convert(described, Card), training_cohort()
    fitted: list[PpiClassifier] = []

    def fit(part: Labelled, settings: Settings) -> PpiClassifier:
        fitted.append(fit_ppi_cnn(part, settings, ORGANS))
        return fitted[-1]

    patients = cohort.samples["patient"]
    run = run_training(
        cohort.expression, cohort.labels, patients=patients, settings=settings, card=card, fit=fit
    )
    print(*run.notes, run.model.calibration, sep="\n")
    by_fold = [replace(run.model, classifier=classifier) for classifier in fitted[:-1]]
    validated(run, by_fold).save(model_path(card.name))


if __name__ == "__main__":
    main()
