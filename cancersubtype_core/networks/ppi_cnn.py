"""The PPI-network CNN of Chuang et al. 2021, as a classifier that knows its own limits."""

from dataclasses import dataclass

import numpy as np

from cancersubtype_core.device import choose_device, requested_device
from cancersubtype_core.networks.classifier import Attribution, Prediction, coverage
from cancersubtype_core.networks.ppi_network import Network, network_inputs
from cancersubtype_core.networks.ppi_templates import Templates
from cancersubtype_core.profiles.profile import Profile
from cancersubtype_core.profiles.ranks import RankScale
from cancersubtype_core.profiles.reference import Reference

GPU_FROM = 100  # samples; fewer are done on the CPU long before a GPU has started
PATH_STEPS = 32  # of the integrated gradients
MISFIT_WEIGHT = 6.0  # twice the misfit counts as much as e⁶ times the odds of being a stranger
LEAST_AGREEMENT = 0.3  # of genes' levels with the training cohort's: noise has 0, arrays over 0.5
# Doubt per log2² of platform variance: an array, with about 4, then has that of other models.
DOUBT_PER_VARIANCE, NOISE_VARIANCE = 0.035, 0.3


@dataclass(frozen=True)
class PpiClassifier:
    """The network has an output for each kind of `templates`, then one for strangers."""

    scale: RankScale
    network: Network
    templates: Templates
    classes: int
    stranger_weight: float  # 0 if the network was shown no strangers
    strangest: float  # a sample of greater `strangeness` is unfamiliar

    @property
    def genes(self) -> np.ndarray:
        return self.scale.genes

    @property
    def importance(self) -> np.ndarray:
        return self.templates.typical.std(axis=0, dtype=np.float32)

    @property
    def gene_sets(self) -> None:
        return None

    def learn_reference(self, profile: Profile) -> Reference:
        """Always the built-in one: centring a batch would take out the very tissue to be named."""
        return Reference()

    def predict(self, profile: Profile, reference: Reference, device: str = "auto") -> Prediction:
        profile, level = profile.on(self.genes), self.scale.level
        scaled = self.scale.transform(profile.log2 + np.outer(profile.centred, level))
        return self.predict_from(scaled - level, device)

    def predict_from(self, fold_changes: np.ndarray, device: str = "auto") -> Prediction:
        *_, deep_features, outputs = self._forward(fold_changes, device)
        strangeness, platform = self.strangeness(fold_changes, outputs)
        # Noise fits no template, but so evenly that it passes for a very foreign platform.
        noise = _agreement(fold_changes, self.scale.level) < LEAST_AGREEMENT
        unfamiliar = (strangeness > self.strangest) | noise
        covered = coverage(self, fold_changes).clip(min=1 / len(self.genes))
        doubt = DOUBT_PER_VARIANCE * (NOISE_VARIANCE + platform) / covered
        return Prediction(self._logits(outputs), deep_features, fold_changes, doubt, unfamiliar)

    def strangeness(
        self, fold_changes: np.ndarray, outputs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Per sample, the evidence that it is of no known class, and its platform's variance.

        The network notices a sample that lies between classes; the templates notice one that
        lies near a class but has genes of its own. Either alone misses some tumour types.
        """
        known = outputs[:, :-1]
        misfit, platform = self.templates.misfit(fold_changes, known.argmax(1), self.scale.level)
        log_odds = outputs[:, -1] - np.logaddexp.reduce(known, axis=1)
        return self.stranger_weight * log_odds + MISFIT_WEIGHT * np.log2(misfit), platform

    def layers(self, fold_changes: np.ndarray) -> list[np.ndarray]:
        return self._forward(fold_changes, "auto")[:-1]

    def typical(self, fold_changes: np.ndarray, target: int) -> np.ndarray:
        """The class's mean fold changes; for normal tissue, those of the sample's likeliest organ."""
        return self.templates.typical[self._kind(fold_changes, target)].astype(np.float32)

    def average_rival(self, target: int) -> np.ndarray:
        return self.templates.typical[self._rivals(target)].mean(axis=0, dtype=np.float32)

    def attribute(self, fold_changes: np.ndarray, target: int) -> Attribution:
        """Integrated gradients (Sundararajan et al. 2017), from the average rival to the sample.

        The rivals are the other tumour classes, and the score is the class's output less their
        mean. Gradients flow from each pixel back to the genes that share it.
        """
        from cancersubtype_core.networks.ppi_torch import TorchNetwork

        rivals, average = self._rivals(target), self.average_rival(target)
        score = np.append(rivals / -rivals.sum(), 0)
        score[self._kind(fold_changes, target)] = 1
        ends = np.stack([np.where(np.isnan(fold_changes), np.nan, average), fold_changes])
        start, end = network_inputs(ends)
        path = start + np.outer((np.arange(PATH_STEPS) + 0.5) / PATH_STEPS, end - start)
        gradients = TorchNetwork(self.network, "cpu").gradients(path, score)
        return Attribution(gradients.mean(axis=0) * (end - start), np.zeros(0))

    def _rivals(self, target: int) -> np.ndarray:
        others = self.templates.codes != target
        tumours = others & ~self.templates.is_normal
        return tumours if tumours.any() else others

    def _kind(self, fold_changes: np.ndarray, target: int) -> int:
        outputs = self._forward(fold_changes[None], "cpu")[-1][0, :-1]
        return int(np.where(self.templates.codes == target, outputs, -np.inf).argmax())

    def _forward(self, fold_changes: np.ndarray, device: str) -> list[np.ndarray]:
        inputs = network_inputs(fold_changes)
        small = requested_device(device) == "auto" and len(inputs) < GPU_FROM
        if small or choose_device(device) == "cpu":
            return self.network.forward(inputs)
        from cancersubtype_core.networks.ppi_torch import TorchNetwork

        return TorchNetwork(self.network, "cuda").forward(inputs)

    def _logits(self, outputs: np.ndarray) -> np.ndarray:
        """A class's odds are the sum of its kinds'; a class never trained on gets next to none."""
        floor = outputs.min(axis=1) - 20
        own = (outputs[:, :-1][:, self.templates.codes == code] for code in range(self.classes))
        return np.stack([np.logaddexp.reduce(np.c_[floor, kinds], axis=1) for kinds in own], axis=1)


def _agreement(fold_changes: np.ndarray, level: np.ndarray) -> np.ndarray:
    """Per sample, the slope of its values on the genes' usual levels: about their correlation."""
    measured = ~np.isnan(fold_changes)
    mean = measured @ level / measured.sum(axis=1).clip(min=1)
    centred = (level - mean[:, None]) * measured
    return 1 + np.nansum(fold_changes * centred, axis=1) / (np.square(centred).sum(axis=1) + 1e-9)
