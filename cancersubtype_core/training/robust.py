"""Fitting the default method."""

import numpy as np
import torch
from torch.nn import functional

from cancersubtype_core.device import choose_device
from cancersubtype_core.networks.inputs import Inputs
from cancersubtype_core.networks.perceptron import Perceptron, forward, xavier_layers
from cancersubtype_core.networks.robust import RobustClassifier
from cancersubtype_core.profiles.factors import SPREAD_DAMPING, FactorModel, principal_scores
from cancersubtype_core.profiles.mix import ClassGeometry
from cancersubtype_core.profiles.normaliser import Normaliser
from cancersubtype_core.profiles.platforms import platform_directions
from cancersubtype_core.profiles.ranks import RankScale, expressed_genes
from cancersubtype_core.profiles.reference import Reference
from cancersubtype_core.spectra.scores import Scorer
from cancersubtype_core.training.augmentation import simulate_laboratory
from cancersubtype_core.training.loop import run_epochs
from cancersubtype_core.training.selection import best, f_statistics, usable_sets
from cancersubtype_core.training.settings import Labelled, Progress, Settings

FACTORS = 64
SAMPLES_PER_FACTOR = 8  # more factors than this allows are mostly noise
INPUT_GENES = 2500
SIGNATURE_SHARE = 0.8  # of the input's variance, for genes by which the classes are defined
INPUT_SETS = 400
SET_SHARE = 0.1  # of the input's variance; spectra alone are less accurate than genes alone
SET_SIZES = (10, 300)
PANEL_GENES, PANEL_SET_SIZE = 2000, 5  # few sets have ten genes on a panel smaller than this
LABORATORIES, SAMPLES_PER_LABORATORY = 40, 48
COMPONENTS = 128  # the network is trained on this many principal components of its inputs
HIDDEN = (64, 32, 10)
STEPS = 1500
BATCH = 256
PENALTY = 0.004
MIXUP = 0.3


def fit_robust(cohort: Labelled, settings: Settings) -> RobustClassifier:
    settings.progress(Progress("Learning the cohort's scale", 0))
    profile = cohort.profile.on(expressed_genes(cohort.profile))
    scale = RankScale.fit(profile)
    residuals = scale.residuals(profile)
    count = int(np.clip(len(profile) // SAMPLES_PER_FACTOR, len(cohort.classes), FACTORS))
    factors = FactorModel.fit(residuals, scale.spread, platform_directions(scale), count)
    biology = factors.restore(residuals).biology

    settings.progress(Progress("Choosing genes and gene sets", 0))
    inputs = _choose_inputs(biology, cohort.codes, scale, settings)
    class_means = _class_means(biology, cohort.codes)
    geometry = _geometry(biology, cohort.codes, inputs)
    normaliser = Normaliser(scale, factors, geometry, class_means.astype(np.float16))

    clean = inputs(biology, settings.device)
    random = np.random.default_rng(settings.seed)
    simulated, sources = [], []
    for _ in range(LABORATORIES):
        settings.progress(Progress("Simulating other platforms", 0))
        rows = random.permutation(len(profile))[:SAMPLES_PER_LABORATORY]
        foreign = simulate_laboratory(profile.take(rows), scale, random)
        restored, _doubt = normaliser.transform(foreign, Reference())
        simulated.append(inputs(restored.biology, settings.device))
        sources.append(rows)
    network = _fit_network(
        clean, np.vstack(simulated), np.concatenate(sources), cohort.codes, settings
    )
    return RobustClassifier(normaliser, inputs, network)


def _choose_inputs(
    biology: np.ndarray, codes: np.ndarray, scale: RankScale, settings: Settings
) -> Inputs:
    """Weight each input by how well it separates the classes; the variances sum to one."""
    weights = f_statistics(biology, codes) ** POWER / (scale.spread + SPREAD_DAMPING)
    weights = _to_share(weights, biology, 1)
    signature = np.isin(scale.genes, settings.signature)
    if signature.any():
        even = _to_share(signature / (scale.spread + SPREAD_DAMPING), biology, SIGNATURE_SHARE)
        weights = np.hypot(weights * np.sqrt(1 - SIGNATURE_SHARE), even)
    columns = best(weights * scale.spread, INPUT_GENES)
    gene_weights = _to_share(weights[columns], biology[:, columns], 1 - SET_SHARE)

    smallest = SET_SIZES[0] if len(scale.genes) >= PANEL_GENES else PANEL_SET_SIZE
    candidates = usable_sets(settings.gene_sets, scale.genes, smallest, SET_SIZES[1])
    spectra = Scorer(candidates, scale.genes)(biology, settings.device)
    # Each class gets its own best sets, or the most distinct class would take them all.
    classes = np.unique(codes)
    per_class = [
        best(f_statistics(spectra, codes == c), INPUT_SETS // len(classes)) for c in classes
    ]
    hallmarks = np.flatnonzero(np.array(candidates.collections) == "H")
    chosen = np.unique(np.concatenate([hallmarks, *per_class]))
    set_weights = _to_share(np.ones(len(chosen)), spectra[:, chosen], SET_SHARE)
    return Inputs(scale.genes, columns, gene_weights, candidates.take(chosen), set_weights)


POWER = 1


def _to_share(weights: np.ndarray, values: np.ndarray, share: float) -> np.ndarray:
    total = max(weights**2 @ values.var(axis=0), 1e-12)
    return (weights * np.sqrt(share / total)).astype(np.float32)


def _class_means(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return np.stack([values[codes == code].mean(axis=0) for code in np.unique(codes)])


def _axes(values: np.ndarray, components: int) -> np.ndarray:
    """Columns × components: orthonormal principal axes."""
    axes = values.T @ principal_scores(values, components)
    return axes / np.linalg.norm(axes, axis=0)


def _geometry(biology: np.ndarray, codes: np.ndarray, inputs: Inputs) -> ClassGeometry:
    """Linear discriminants of the leading components: few, so that they hold on new samples."""
    weighted = biology[:, inputs.columns] * inputs.gene_weights
    classes = len(np.unique(codes))
    axes = _axes(weighted, int(np.clip(len(codes) // 20, classes - 1, 12)))
    scores = weighted @ axes
    means = _class_means(scores, codes)
    within = np.atleast_2d(np.cov(scores - means[codes], rowvar=False))
    whiten = np.linalg.inv(np.linalg.cholesky(within + 1e-4 * np.eye(len(within)))).T
    turn = whiten @ np.linalg.svd(means @ whiten)[2][: classes - 1].T
    readout = np.zeros((biology.shape[1], turn.shape[1]), np.float32)
    readout[inputs.columns] = inputs.gene_weights[:, None] * (axes @ turn)
    return ClassGeometry(readout, means @ turn, np.bincount(codes) / len(codes))


def _fit_network(
    clean: np.ndarray,
    simulated: np.ndarray,
    sources: np.ndarray,
    codes: np.ndarray,
    settings: Settings,
) -> Perceptron:
    """Train on principal components, which is many times faster, then fold them into layer one."""
    device = choose_device(settings.device)
    repeats = max(len(simulated) // len(clean), 1)  # half of what it sees is as measured
    axes = _axes(clean, COMPONENTS)
    values = np.vstack([np.tile(clean @ axes, (repeats, 1)), simulated @ axes])
    labels = np.concatenate([np.tile(codes, repeats), codes[sources]])
    features = torch.tensor(values, device=device)
    targets = functional.one_hot(torch.tensor(labels, device=device).long()).float()
    balance = torch.tensor((np.bincount(codes) / len(codes)) ** -BALANCE, device=device).float()
    balance /= (targets @ balance).mean()
    layers = xavier_layers((axes.shape[1], *HIDDEN, targets.shape[1]), settings.seed, device)
    random = np.random.default_rng(settings.seed)

    def loss_of(rows: torch.Tensor) -> torch.Tensor:
        # Blends of two tumours teach it to give a mixed tumour both subtypes.
        share = torch.tensor(random.beta(MIXUP, MIXUP, (len(rows), 1)), device=device).float()
        blend, wanted = (torch.lerp(t[rows], t[rows.roll(1)], share) for t in (features, targets))
        loss = functional.cross_entropy(forward(blend * GAIN, layers, "tanh")[-1], wanted, balance)
        return loss + PENALTY * sum(weight.square().sum() for weight, _ in layers)

    run_epochs(
        loss_of,
        torch.optim.Adam([tensor for layer in layers for tensor in layer], lr=0.01),
        samples=len(values),
        batch_size=BATCH,
        epochs=settings.epochs or max(STEPS * BATCH // max(len(values), BATCH), 1),
        settings=settings,
        one_cycle=True,
    )
    first = (layers[0][0] @ torch.tensor(axes.T * GAIN, device=device), layers[0][1])
    return Perceptron.of([first, *layers[1:]], "tanh")


GAIN = 3.0
BALANCE = 0.0
