"""The default classifier: restored genes and their spectrum → ten deep features → classes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cancersubtype_core.networks.classifier import Attribution, Prediction
from cancersubtype_core.networks.inputs import Inputs
from cancersubtype_core.networks.perceptron import Perceptron
from cancersubtype_core.profiles.normaliser import Normaliser
from cancersubtype_core.profiles.platforms import ARRAYS
from cancersubtype_core.profiles.profile import Profile
from cancersubtype_core.profiles.reference import Reference
from cancersubtype_core.spectra.gene_sets import GeneSets


@dataclass(frozen=True)
class RobustClassifier:
    normaliser: Normaliser
    inputs: Inputs
    network: Perceptron

    @property
    def genes(self) -> np.ndarray:
        return self.normaliser.scale.genes

    @property
    def gene_sets(self) -> GeneSets:
        return self.inputs.gene_sets

    @cached_property
    def importance(self) -> np.ndarray:
        importance = np.zeros(len(self.genes))
        importance[self.inputs.columns] = self.inputs.gene_weights
        return importance * self.normaliser.scale.spread

    def learn_reference(self, profile: Profile) -> Reference:
        return self.normaliser.learn(profile)

    def predict(self, profile: Profile, reference: Reference, device: str = "auto") -> Prediction:
        restored, doubt = self.normaliser.transform(profile, reference)
        *_, deep_features, logits = self.network.run(self.inputs(restored.biology, device), device)
        # An array's known offsets mark its batch too. The other effects vary within one study.
        arrays = self.normaliser.factors.directions[ARRAYS].astype(np.float32)
        leftover = restored.leftover + restored.effects[:, ARRAYS] @ arrays
        return Prediction(logits, deep_features, restored.fold_changes, doubt, leftover=leftover)

    def layers(self, fold_changes: np.ndarray) -> list[np.ndarray]:
        biology = self.normaliser.factors.restore(fold_changes).biology
        return self.network.run(self.inputs(biology))[:-1]

    def attribute(self, fold_changes: np.ndarray, target: int) -> Attribution:
        factors = self.normaliser.factors
        biology = factors.restore(fold_changes[None]).biology[0]
        gradient, by_set = self.inputs.explain(biology, self.network, target)
        by_gene = factors.pull_back(gradient, fold_changes) * np.nan_to_num(fold_changes)
        return Attribution(by_gene, by_set)
