"""The linear model that teaches the default network: a logistic regression blended with an LDA.

The regression follows the training cohort's class boundaries closely. The discriminant analysis
sees only the few strongest components, which carry over best to other platforms.
"""

import numpy as np
from scipy.special import log_softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from cancersubtype_core.profiles.factors import principal_axes
from cancersubtype_core.training.settings import Labelled

COMPONENTS = 128  # of the inputs; training on these is many times faster, and as accurate
FREEDOMS = (1.0, 5.0, 25.0, 125.0)  # the regression's C, for inputs whose variances sum to one
TOLERANCE = 0.01  # the stiffest teacher within this share of the best held-out loss is taken
LDA_SHARE, LDA_COMPONENTS_PER_CLASS = 0.4, 2


def teach(scores: np.ndarray, codes: np.ndarray, known: np.ndarray, freedom: float) -> np.ndarray:
    """Logits of about unit spread for every row of principal `scores`, from the `known` rows."""
    scores, codes = scores.astype(np.float64), codes[known]
    # Halfway between the training mix and an even one, since other cohorts' mixes differ.
    counts = np.bincount(codes)
    priors = np.sqrt(counts) / np.sqrt(counts).sum()
    regression = LogisticRegression(C=freedom, max_iter=2000)
    regression.fit(scores[known], codes, (priors / counts)[codes] * len(codes))
    leading = scores[:, : LDA_COMPONENTS_PER_CLASS * len(counts)]
    lda = LinearDiscriminantAnalysis("lsqr", shrinkage=0.01, priors=priors)
    lda.fit(leading[known], codes)
    fine = _unit_logits(regression.decision_function(scores), known)
    coarse = _unit_logits(lda.decision_function(leading), known)
    return (1 - LDA_SHARE) * fine + LDA_SHARE * coarse


def choose_freedom(splits: list[tuple[np.ndarray, np.ndarray]], cohort: Labelled) -> float:
    """The regression's C, from inner folds: (inputs of all samples, mask of the held-out)."""
    codes = cohort.codes
    logits = np.zeros((len(FREEDOMS), len(codes), len(cohort.classes)))
    for inputs, held_out in splits:
        scores = inputs @ principal_axes(inputs[~held_out], COMPONENTS)
        for row, freedom in zip(logits, FREEDOMS, strict=True):
            row[held_out] = teach(scores, codes, ~held_out & cohort.certain, freedom)[held_out]
    # Confidence is calibrated later, so each teacher is judged at its best temperature.
    tempered = log_softmax(logits / np.geomspace(0.05, 5, 21)[:, None, None, None], axis=-1)
    losses = -tempered[:, :, np.arange(len(codes)), codes].mean(axis=-1).max(axis=0)
    return FREEDOMS[np.argmax(losses <= losses.min() * (1 + TOLERANCE) + 1e-3)]


def _unit_logits(decisions: np.ndarray, known: np.ndarray) -> np.ndarray:
    logits = np.stack([-decisions, decisions], axis=1) if decisions.ndim == 1 else decisions
    logits = logits - logits.mean(axis=1, keepdims=True)
    return logits / max(logits[known].std(), 1e-9)
