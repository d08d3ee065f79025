"""Split a sample's deviation from the training mean into biology, platform and noise.

    residual = loadingsᵀ z + directionsᵀ c + e,   z ~ N(0, I),   e_g ~ N(0, noise_g + misfit)

`z` is the tumour's biology and `c` the known platform effects. `misfit`, the variance of the
offsets that no known platform explains, is estimated from the sample itself. The posterior mean of
the biology fills in missing genes and evens out an unfamiliar platform's probes.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cancersubtype_core.profiles.profile import by_measured_genes

# Genes are weighted as if every sample had this misfit (log2²), between RNA-seq's and an array's.
# One weighting for all lets samples with the same genes share one factorisation.
TYPICAL_MISFIT = 0.5
MIN_NOISE = 0.01  # a gene that the factors explain fully in training still varies elsewhere
SPREAD_DAMPING = 0.2  # log2; keeps nearly constant genes from being scaled up to equals


@dataclass(frozen=True)
class Restored:
    biology: np.ndarray  # samples × genes: the expected fold changes on the training platform
    fold_changes: np.ndarray  # as measured, less the known platform effects; NaN if not measured
    leftover: np.ndarray  # what neither the factors nor the known platforms explain; NaN likewise
    effects: np.ndarray  # samples × directions: how much of each known platform effect was found
    misfit: np.ndarray  # per sample
    lost: np.ndarray  # per sample: the share of the readout's variance that its genes leave unknown


@dataclass(frozen=True)
class FactorModel:
    loadings: np.ndarray  # factors × genes
    directions: np.ndarray  # platform directions × genes
    noise: np.ndarray  # per gene: the variance that the factors leave

    @classmethod
    def fit(
        cls, residuals: np.ndarray, spread: np.ndarray, directions: np.ndarray, factors: int
    ) -> FactorModel:
        filled = np.nan_to_num(residuals)
        scores = principal_scores(filled / (spread + SPREAD_DAMPING), factors)
        loadings = scores.T @ filled
        left = ((filled - scores @ loadings) ** 2).sum(axis=0) / (len(filled) - len(loadings))
        loadings = (loadings / np.sqrt(len(filled))).astype(np.float16)
        return cls(loadings, directions.astype(np.float16), left + np.float32(MIN_NOISE))

    @cached_property
    def _basis(self) -> np.ndarray:
        return np.vstack([self.loadings, self.directions]).astype(np.float32)

    @cached_property
    def _weighted(self) -> np.ndarray:
        return np.ascontiguousarray((self._basis / np.sqrt(self.noise + TYPICAL_MISFIT)).T)

    @cached_property
    def _full_information(self) -> np.ndarray:
        return (self._weighted.T @ self._weighted).astype(np.float64)

    def information(self, measured: np.ndarray) -> np.ndarray:
        """What these genes tell about (z, c), summed over them or over the missing, if fewer."""
        few = measured.mean() < 0.5
        rows = self._weighted[measured if few else ~measured]
        return (rows.T @ rows).astype(np.float64) if few else self._full_information - rows.T @ rows

    def restore(self, residuals: np.ndarray, readout: np.ndarray | None = None) -> Restored:
        """`readout` (genes × scores) says which scores' uncertainty `lost` should report."""
        biology, fold_changes, leftover = np.empty((3, *residuals.shape), np.float32)
        effects = np.empty((len(residuals), len(self.directions)), np.float32)
        misfit, lost = np.zeros((2, len(residuals)))
        factors, basis = len(self.loadings), self._basis
        for rows, measured in by_measured_genes(residuals):
            values = np.where(measured, residuals[rows], 0)
            posterior = _Posterior(self, measured, values)
            explained = posterior.mean[:, :factors] @ basis[:factors]
            effects[rows] = posterior.mean[:, factors:]
            cleaned = values - effects[rows] @ basis[factors:]
            left = cleaned - explained
            biology[rows] = explained + posterior.trust * left
            fold_changes[rows] = np.where(measured, cleaned, np.nan)
            leftover[rows] = np.where(measured, left, np.nan)
            misfit[rows] = posterior.misfit
            if readout is not None:
                loaded = basis[:factors] @ readout
                own = self.noise * (readout**2).sum(axis=1)
                unknown = posterior.variance_along(loaded) + (1 - posterior.trust) @ own
                lost[rows] = unknown / ((loaded**2).sum() + own.sum())
        return Restored(biology, fold_changes, leftover, effects, misfit, lost)

    def pull_back(self, gradient: np.ndarray, residual: np.ndarray) -> np.ndarray:
        """A gradient on one sample's restored biology → the gradient on its measured genes."""
        measured = ~np.isnan(residual)
        posterior = _Posterior(self, measured, np.nan_to_num(residual)[None])
        direct = posterior.trust[0] * gradient
        through = -self._basis @ direct
        through[: len(self.loadings)] += self._basis[: len(self.loadings)] @ gradient
        solved = posterior.axes @ (through @ posterior.axes / posterior.precision[0])
        return direct + solved @ self._basis * posterior.weights


class _Posterior:
    """(z, c) for samples that measured the same genes; `values` are 0 elsewhere."""

    def __init__(self, model: FactorModel, measured: np.ndarray, values: np.ndarray) -> None:
        basis, noise = model._basis, model.noise
        self.weights = measured / (noise + np.float32(TYPICAL_MISFIT))
        information, self.axes = np.linalg.eigh(model.information(measured))
        information = information.clip(0)
        evidence = (values * self.weights) @ basis.T @ self.axes
        # The weighted residual sum of squares of a first fit, against its degrees of freedom.
        squares = values**2 @ self.weights
        squares = squares - (evidence**2 * (information + 2) / (information + 1) ** 2).sum(axis=1)
        freedom = max(measured.sum() - (information / (information + 1)).sum(), 1)
        weight = max(self.weights.sum() / max(measured.sum(), 1), 1e-9)
        expected = noise @ self.weights / max(measured.sum(), 1)
        self.misfit = ((squares / freedom - expected) / weight).clip(0)
        self._scatter = (expected + self.misfit * weight).clip(1e-6)
        self.precision = information + self._scatter[:, None]
        self.mean = (evidence / self.precision @ self.axes.T).astype(np.float32)
        # How much of a gene's own deviation is the tumour's rather than the platform's.
        self.trust = noise * measured / (noise + self.misfit[:, None].astype(np.float32))

    def variance_along(self, loaded: np.ndarray) -> np.ndarray:
        """Per sample, the summed posterior variance of scores given as factors × scores."""
        turned = ((self.axes[: len(loaded)].T @ loaded) ** 2).sum(axis=1)
        return (self._scatter[:, None] / self.precision) @ turned


def principal_scores(values: np.ndarray, components: int) -> np.ndarray:
    """Samples × components, orthonormal, strongest first; fewer if the data have fewer."""
    if len(values) <= values.shape[1]:
        variance, scores = np.linalg.eigh((values @ values.T).astype(np.float64))
    else:
        variance, axes = np.linalg.eigh((values.T @ values).astype(np.float64))
        scores = values @ axes[:, -components:] / np.sqrt(variance[-components:].clip(1e-12))
    real = int((variance > variance[-1] * 1e-6).sum())
    return scores[:, ::-1][:, : min(components, real)].astype(np.float32)


def principal_axes(values: np.ndarray, components: int) -> np.ndarray:
    """Columns × components, orthonormal, strongest first."""
    axes = values.T @ principal_scores(values, components)
    return axes / np.linalg.norm(axes, axis=0)
