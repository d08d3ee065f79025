"""Whether a sample may be called at all. Each sample is judged alone."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cancersubtype_core.expression import Expression
from cancersubtype_core.profiles.profile import Profile

MIN_LIKENESS = 0.2  # shuffled genes and noise stay near 0; other platforms reach 0.5


@dataclass(frozen=True)
class Assessment:
    """Both frames have a row per sample, in the upload's order."""

    findings: pd.DataFrame  # status, reason, warnings, is_normal, likely_type
    quality: pd.DataFrame


@dataclass(frozen=True)
class Screening:
    genes: np.ndarray
    level: np.ndarray
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)

    def assess(self, expression: Expression) -> Assessment:
        profile = Profile.of(expression, self.genes)
        samples = expression.values.columns
        ranks = pd.DataFrame(profile.log2.T, columns=samples).rank()
        with np.errstate(invalid="ignore", divide="ignore"):
            likeness = ranks.corrwith(pd.Series(self.level).rank()).fillna(0)
        noise = (likeness < MIN_LIKENESS) & ~profile.centred
        findings = {
            "status": np.where(noise, "out_of_scope", "called"),
            "reason": np.where(noise, "The values do not follow those of any human tissue.", ""),
            "warnings": "",
            "is_normal": False,
            "likely_type": "",
        }
        quality = {"detected_genes": np.isfinite(profile.log2).sum(axis=1)}
        return Assessment(pd.DataFrame(findings, samples), pd.DataFrame(quality, samples))
