"""The typical profile of each class, and how badly a sample fits the one that it is given.

A platform shifts all genes about equally far, the steady housekeeping genes included. Another
kind of tumour leaves those alone and shifts the genes that tell tissues apart. So the residual
on steady genes measures the platform, and what exceeds it on telling genes measures strangeness.
"""

from dataclasses import dataclass

import numpy as np

STEADY_SHARE = 0.4  # of the genes, those that vary least
TELLING_SHARE = 0.2  # of the genes, those that differ most between kinds
HOST_SHARES = (0.03, 0.1, 0.3, 0.55, 0.8)  # even a little liver lifts albumin many times over
FEWEST_GENES = 10  # steady and telling genes each; fewer say nothing of the fit


@dataclass(frozen=True)
class Templates:
    """One row per kind: a tumour class, or the normal tissue that lies beside one."""

    codes: np.ndarray  # the kind's class
    is_normal: np.ndarray
    typical: np.ndarray  # kinds × genes: mean fold change
    scatter: np.ndarray  # kinds × genes: variance within the kind

    def misfit(
        self, fold_changes: np.ndarray, kinds: np.ndarray, level: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Per sample, the misfit (near 1 for a member of its kind) and its platform's variance."""
        scatter = self.scatter.astype(np.float32)
        between, within = self.typical.var(axis=0, dtype=np.float32), scatter.mean(axis=0)
        steady = between + within <= np.quantile(between + within, STEADY_SHARE)
        telling = between >= np.quantile(between, 1 - TELLING_SHARE)
        misfit, platform = np.ones(len(kinds)), np.zeros(len(kinds))
        for kind in np.unique(kinds):
            candidates, expected = self._with_hosts(kind), scatter[kind]
            for row in np.flatnonzero(kinds == kind):
                measured = ~np.isnan(fold_changes[row])
                quiet, loud = steady & measured, telling & measured
                if min(quiet.sum(), loud.sum()) < FEWEST_GENES:
                    continue
                values = np.nan_to_num(fold_changes[row])
                squares = _residual(values, candidates, level, measured / (within + 0.5)) ** 2
                platform[row] = max(np.mean(squares[quiet] - expected[quiet]), 0)
                misfit[row] = np.mean(squares[loud] / (expected[loud] + platform[row]))
        return misfit, platform

    def _with_hosts(self, kind: int) -> np.ndarray:
        """The kind's typical profile: pure, and diluted with each normal tissue."""
        typical = self.typical.astype(np.float32)
        pure, hosts = np.exp2(typical[[kind]]), np.exp2(typical[self.is_normal])
        return np.log2(np.vstack([pure, *(pure + (hosts - pure) * share for share in HOST_SHARES)]))


def _residual(
    values: np.ndarray, candidates: np.ndarray, level: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """What is left after the best weighted fit of one candidate and a trend in gene level."""
    weights = weights.astype(np.float32)
    trends = np.stack([level, np.ones_like(level)])
    hat = np.linalg.pinv(trends * weights @ trends.T) @ (trends * weights)
    values, candidates = values - hat @ values @ trends, candidates - candidates @ hat.T @ trends
    products = candidates @ (values * weights)
    gains = np.maximum(products, 0) / (np.square(candidates) @ weights + 1e-6)
    best = np.argmax(gains * products)
    return values - gains[best] * candidates[best]
