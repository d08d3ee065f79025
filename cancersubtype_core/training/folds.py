"""Cross-validation by patient, with each held-out tumour also seen in harder situations."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cancersubtype_core.networks.classifier import Classifier, coverage
from cancersubtype_core.profiles.profile import Profile
from cancersubtype_core.profiles.ranks import RankScale
from cancersubtype_core.profiles.reference import Reference
from cancersubtype_core.training.augmentation import foreign_study
from cancersubtype_core.training.labelled import FOLDS
from cancersubtype_core.training.selection import most_variable
from cancersubtype_core.training.settings import Labelled, Progress, Settings

AS_MEASURED, FOREIGN = "as measured", "foreign platform"
MOST_VARIABLE, RANDOM = "most variable genes", "random genes"
GENE_COUNTS = (5000, 2000, 1000, 500, 300, 200, 100, 50)
FOREIGN_STUDIES = 12  # per fold
SAMPLES_PER_STUDY = 40


@dataclass(frozen=True)
class Trials:
    """Held-out predictions, a row per tumour and situation."""

    cases: pd.DataFrame  # row (in the cohort), fold, situation, genes, coverage, doubt, code
    logits: np.ndarray

    def take(self, mask: pd.Series | np.ndarray) -> Trials:
        return Trials(self.cases[np.asarray(mask)], self.logits[np.asarray(mask)])

    @classmethod
    def join(cls, parts: list[Trials]) -> Trials:
        cases = pd.concat([part.cases for part in parts], ignore_index=True)
        return cls(cases, np.vstack([part.logits for part in parts]))


def assign_folds(cohort: Labelled, seed: int) -> np.ndarray:
    """Each sample's fold. Whole patients are dealt out class by class, the rarest class first."""
    counts = pd.crosstab(cohort.groups, cohort.codes)
    counts = counts.sample(frac=1, random_state=seed)
    shares = (counts / counts.sum()).to_numpy()
    held, folds = np.zeros((FOLDS, shares.shape[1])), np.empty(len(shares), int)
    for group in np.argsort(-shares.max(axis=1), kind="stable"):
        folds[group] = np.lexsort((held.sum(axis=1), held @ shares[group]))[0]
        held[folds[group]] += shares[group]
    return folds[counts.index.get_indexer(cohort.groups)]


def try_held_out(
    classifier: Classifier, cohort: Labelled, folds: np.ndarray, fold: int, settings: Settings
) -> Trials:
    """Predict one fold's tumours, each alone: as measured, on other platforms, on fewer genes."""
    whole = cohort.profile.on(classifier.genes)
    rows, training = np.flatnonzero(folds == fold), whole.take(folds != fold)
    scale = RankScale.fit(training)
    residuals = np.nan_to_num(scale.residuals(training))
    random = np.random.default_rng([settings.seed, fold])

    def attempt(situation: str, profile: Profile, tried: np.ndarray, genes: int = 0) -> Trials:
        settings.progress(Progress("Testing on held-out patients", 1))
        found = classifier.predict(profile, Reference(), settings.device)
        cases = {
            "row": tried,
            "fold": fold,
            "situation": situation,
            "genes": genes or len(whole.genes),
            "coverage": coverage(classifier, found.fold_changes),
            "doubt": found.doubt,
            "code": cohort.codes[tried],
        }
        return Trials(pd.DataFrame(cases), found.logits)

    held_out = whole.take(rows)
    trials = [attempt(AS_MEASURED, held_out, rows)]
    for _ in range(FOREIGN_STUDIES):
        some = random.permutation(rows)[:SAMPLES_PER_STUDY]
        foreign = foreign_study(whole.take(some), scale, residuals, random)
        trials.append(attempt(FOREIGN, foreign, some))
    by_variability = most_variable(residuals)
    for count in (count for count in GENE_COUNTS if count < len(whole.genes)):
        orders = {MOST_VARIABLE: by_variability, RANDOM: random.permutation(by_variability)}
        for situation, order in orders.items():
            values = held_out.log2.copy()
            values[:, order[count:]] = np.nan
            trials.append(attempt(situation, replace(held_out, log2=values), rows, count))
    return Trials.join(trials)
