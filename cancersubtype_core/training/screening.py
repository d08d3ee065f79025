"""Fit a model's scope check to its training cohort."""

import numpy as np
import pandas as pd

from cancersubtype_core.card import Card
from cancersubtype_core.checks.screening import Screening
from cancersubtype_core.expression import Expression
from cancersubtype_core.profiles.profile import Profile


def fit_screening(expression: Expression, labels: pd.Series, card: Card) -> Screening:
    genes = np.sort(expression.values.index.to_numpy())
    ranks = pd.DataFrame(Profile.of(expression, genes).log2.T).rank(pct=True)
    return Screening(genes, ranks.mean(axis=1).to_numpy(np.float32))
