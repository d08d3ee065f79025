"""Fit the PPI-network CNN: genes, layout, network and limits, all from the given samples."""

import math
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch.nn import functional

from cancersubtype_core.device import choose_device
from cancersubtype_core.errors import InputError
from cancersubtype_core.networks.ppi_cnn import PpiClassifier
from cancersubtype_core.networks.ppi_image import SIDE, Layout
from cancersubtype_core.networks.ppi_network import Network, network_inputs
from cancersubtype_core.networks.ppi_templates import Templates
from cancersubtype_core.networks.ppi_torch import TorchNetwork
from cancersubtype_core.profiles.profile import Profile
from cancersubtype_core.profiles.ranks import RankScale, expressed_genes, relative_levels
from cancersubtype_core.training.loop import run_epochs
from cancersubtype_core.training.ppi_genes import differential_genes, lay_out
from cancersubtype_core.training.ppi_specimens import Specimens, as_inputs
from cancersubtype_core.training.settings import Labelled, Progress, Settings

NORMAL_NAMES = ("normal", "normal tissue", "healthy")  # a class so named is not a tumour
KERNEL_SIZES = (5, 3, 3)
STEADY_GENES = 1000  # kept beside the selected genes: they anchor the ranks and show the platform
SAMPLES_PER_KIND = 60  # at most, for the scale and the t-tests: no class may outweigh the others
POOLED_SAMPLES = 25  # the weight of all kinds' variance in each kind's own
SPECIMENS_PER_EPOCH = 1024
FALSE_ALARMS = 0.01  # the share of simulated specimens that the limit calls unfamiliar


@dataclass(frozen=True)
class Design:
    kernels: tuple[int, ...] = (16, 32, 32)
    stride: int = 2
    dense: tuple[int, ...] = (128, 60)
    epochs: int = 20
    batch_size: int = 64
    rate: float = 2e-3
    decay: float = 1.0
    smoothing: float = 0.02
    image_only: float = 0.25
    # Simulated specimens, tissue markers among the genes, and the genes read beside the image.
    robust: bool = True
    strangers: float = 0.0  # the share of made-up tumour types; for classes from different organs


SLIM = Design()
ORGANS = Design(epochs=120, strangers=0.15)
PUBLISHED = Design((64, 64, 64), 1, (1000, 800, 60), epochs=100, rate=1e-3, robust=False)


def fit_published_ppi_cnn(cohort: Labelled, settings: Settings) -> PpiClassifier:
    return fit_ppi_cnn(cohort, settings, PUBLISHED)


def fit_ppi_cnn(cohort: Labelled, settings: Settings, design: Design = SLIM) -> PpiClassifier:
    if cohort.profile.centred.any():
        raise InputError(
            "These values are centred (log ratios or z-scores), and the PPI-CNN draws expression "
            "levels. Use the default method, or upload the values from before centring."
        )
    settings.progress(Progress("Selecting genes", 0))
    random = np.random.default_rng(settings.seed)
    kinds, codes, organs, is_normal = _kinds(cohort)
    even = np.concatenate(
        [
            random.permutation(np.flatnonzero(kinds == k))[:SAMPLES_PER_KIND]
            for k in np.unique(kinds)
        ]
    )
    contrasts = _contrasts(kinds[even], organs, is_normal, design.robust)
    genes, selected = _choose_genes(cohort.profile.take(even), kinds[even], contrasts)
    settings.progress(Progress("Laying out the protein network", 0))
    layout = lay_out(genes, selected)

    profile = cohort.profile.on(genes)
    scale = RankScale.fit(profile.take(even))
    fold_changes = _filled(scale.transform(profile.log2) - scale.level, kinds)
    generator = torch.Generator(choose_device(settings.device)).manual_seed(settings.seed)
    specimens = Specimens(
        _filled(relative_levels(profile.log2), kinds), kinds, organs, is_normal, scale, generator
    )
    network = _untrained(design, layout, len(genes), len(codes) + 1, random)
    network = _train(network, design, settings, specimens, fold_changes, kinds, generator)

    templates = _templates(fold_changes, kinds, codes, is_normal)
    classifier = PpiClassifier(
        scale, network, templates, len(cohort.classes), float(design.strangers > 0), math.inf
    )
    simulated = specimens.draw(SPECIMENS_PER_EPOCH, strangers=0)[0].cpu().numpy()
    outputs = network.forward(network_inputs(simulated))[-1]
    strangeness, _ = classifier.strangeness(simulated, outputs)
    return replace(classifier, strangest=float(np.quantile(strangeness, 1 - FALSE_ALARMS)))


def _kinds(cohort: Labelled) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each sample's kind, and each kind's class, organ and whether it is normal tissue.

    Normal liver and normal lung share a class and little else. So a normal sample's organ is the
    class of its patient's tumour, where there is one, and each organ's normals are one kind.
    """
    normal_class = np.array([name.casefold() in NORMAL_NAMES for name in cohort.classes])
    normal = normal_class[cohort.codes]
    tumours = dict(zip(cohort.groups[~normal], cohort.codes[~normal], strict=True))
    organs = cohort.codes.copy()
    organs[normal] = [tumours.get(group, -1) for group in cohort.groups[normal]]
    pairs, kinds = np.unique(np.c_[cohort.codes, organs], axis=0, return_inverse=True)
    return kinds, pairs[:, 0], pairs[:, 1], normal_class[pairs[:, 0]]


def _contrasts(
    kinds: np.ndarray, organs: np.ndarray, is_normal: np.ndarray, with_markers: bool
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each tumour class against its normal tissue, as published, or against all other samples."""
    contrasts, normal = [], is_normal[kinds]
    for kind in np.flatnonzero(~is_normal):
        own, matched = kinds == kind, normal & (organs[kinds] == organs[kind])
        if normal.any():
            contrasts.append((own, matched if matched.any() else normal))
        if (with_markers or not normal.any()) and not own.all():
            contrasts.append((own, ~own))
    return contrasts


def _choose_genes(
    profile: Profile, kinds: np.ndarray, contrasts: list[tuple[np.ndarray, np.ndarray]]
) -> tuple[np.ndarray, np.ndarray]:
    """The Entrez IDs of all the classifier's genes, and of those selected for the image."""
    profile = profile.on(expressed_genes(profile))
    values = _filled(RankScale.fit(profile).transform(profile.log2), kinds)
    selected = profile.genes[differential_genes(values, contrasts)]
    steadiest = values.std(axis=0).argsort()
    return np.union1d(selected, profile.genes[steadiest[:STEADY_GENES]]), selected


def _filled(values: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Gaps take their kind's mean, so that a source's missing genes cannot give a class away."""
    filled, overall = values.astype(np.float32), np.nanmean(values, axis=0)
    for kind in np.unique(kinds):
        own = values[kinds == kind]
        measured = np.sum(~np.isnan(own), axis=0)
        mean = np.where(measured, np.nansum(own, axis=0) / np.maximum(measured, 1), overall)
        filled[kinds == kind] = np.where(np.isnan(own), mean, own)
    return filled


def _templates(
    fold_changes: np.ndarray, kinds: np.ndarray, codes: np.ndarray, is_normal: np.ndarray
) -> Templates:
    members = [fold_changes[kinds == kind] for kind in range(len(codes))]
    typical = np.stack([own.mean(axis=0) for own in members])
    variance = np.stack([own.var(axis=0) for own in members])
    sizes = np.bincount(kinds).clip(max=SAMPLES_PER_KIND)[:, None]
    pooled = variance.mean(axis=0) + 0.01
    scatter = (sizes * variance + POOLED_SAMPLES * pooled) / (sizes + POOLED_SAMPLES)
    return Templates(codes, is_normal, typical.astype(np.float16), scatter.astype(np.float16))


def _untrained(
    design: Design, layout: Layout, genes: int, outputs: int, random: np.random.Generator
) -> Network:
    def layer(*shape: int) -> list[np.ndarray]:
        deviation = math.sqrt(2 / math.prod(shape[1:]))  # He's, for ReLU
        return [random.normal(0, deviation, shape), np.zeros(shape[0])]

    convolutions, dense = [], []
    side, channels, stride = SIDE, 1, design.stride
    for kernels, size in zip(design.kernels, KERNEL_SIZES, strict=True):
        convolutions += layer(kernels, channels, size, size)
        side, channels, stride = math.ceil(((side - size) // stride + 1) / 2), kernels, 1
    inputs = side * side * channels + genes * design.robust
    for units in (*design.dense, outputs):
        dense += layer(units, inputs)
        inputs = units
    dense[0] *= 0.3
    return Network(layout, design.stride, design.robust, tuple(convolutions), tuple(dense))


def _train(
    start: Network,
    design: Design,
    settings: Settings,
    specimens: Specimens,
    fold_changes: np.ndarray,
    kinds: np.ndarray,
    generator: torch.Generator,
) -> Network:
    device = generator.device
    network = TorchNetwork(start, device.type)
    weights = [tensor.requires_grad_() for tensor in network.convolutions + network.dense]
    samples = torch.tensor(network_inputs(fold_changes), device=device)
    answers = torch.tensor(kinds, device=device)

    def loss_as_published(rows: torch.Tensor) -> torch.Tensor:
        return functional.cross_entropy(network(samples[rows], samples[rows])[-1], answers[rows])

    def loss_on_specimens(rows: torch.Tensor) -> torch.Tensor:
        drawn, truth = specimens.draw(len(rows), design.strangers)
        inputs = as_inputs(drawn)
        # Some specimens come as the image alone, or the convolutions would learn nothing.
        shown = torch.rand(len(rows), 1, generator=generator, device=device) > design.image_only
        return functional.cross_entropy(
            network(inputs, inputs * shown)[-1], truth, label_smoothing=design.smoothing
        )

    run_epochs(
        loss_on_specimens if design.robust else loss_as_published,
        torch.optim.AdamW(weights, design.rate, weight_decay=design.decay, fused=True),
        samples=SPECIMENS_PER_EPOCH if design.robust else len(kinds),
        batch_size=design.batch_size,
        epochs=settings.epochs or design.epochs,
        settings=settings,
        one_cycle=True,
    )
    return network.frozen()
