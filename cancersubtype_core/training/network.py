"""Training the default network.

A few hundred tumours cannot hold a deep network still: left to the labels it is less accurate than
a well-penalised logistic regression. So that regression teaches it. The network learns to give the
teacher's probabilities for a tumour as measured, from a simulated laboratory's view of it, and
from blends of two tumours.
"""

import numpy as np
import torch
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from torch.nn import functional

from cancersubtype_core.device import choose_device
from cancersubtype_core.networks.perceptron import Perceptron, forward
from cancersubtype_core.profiles.factors import principal_axes
from cancersubtype_core.training.loop import run_epochs, xavier_layers
from cancersubtype_core.training.settings import Settings

COMPONENTS = 128  # of the inputs; training on these is many times faster, and as accurate
FREEDOMS = (1.0, 5.0, 25.0, 125.0)  # the teacher's C, for inputs whose variances sum to one
TOLERANCE = 0.01  # the stiffest teacher within this share of the best held-out loss is taken
BALANCE = 0.5  # samples weigh as their class's share to the minus this: cohorts' mixes differ
HIDDEN = (64, 32, 10)
STEPS, BATCH, RATE = 1000, 256, 0.01
PENALTY = 1e-4
TEACHER_SPREAD = 2.0  # s.d. of the teacher's logits: soft enough to show how near each class is
MIXUP = 0.5


def choose_freedom(splits: list[tuple[np.ndarray, np.ndarray]], codes: np.ndarray) -> float:
    """The teacher's C, from inner folds given as (inputs of all samples, mask of the held-out)."""
    logits = np.zeros((len(FREEDOMS), len(codes), codes.max() + 1))
    for inputs, held_out in splits:
        scores = inputs @ principal_axes(inputs[~held_out], COMPONENTS)
        for row, freedom in zip(logits, FREEDOMS, strict=True):
            row[held_out] = _teach(scores[~held_out], codes[~held_out], freedom, scores[held_out])
    # Confidence is calibrated later, so each teacher is judged at its best temperature.
    tempered = log_softmax(logits / np.geomspace(0.1, 10, 21)[:, None, None, None], axis=-1)
    losses = -tempered[:, :, np.arange(len(codes)), codes].mean(axis=-1).max(axis=0)
    return FREEDOMS[np.argmax(losses <= losses.min() * (1 + TOLERANCE) + 1e-3)]


def fit_network(
    clean: np.ndarray,
    codes: np.ndarray,
    simulated: np.ndarray,
    sources: np.ndarray,
    freedom: float,
    settings: Settings,
) -> Perceptron:
    """`simulated[i]` is another laboratory's view of `clean[sources[i]]`."""
    device, axes = choose_device(settings.device), principal_axes(clean, COMPONENTS)
    scores = clean @ axes
    taught = _teach(scores, codes, freedom, scores)
    taught *= TEACHER_SPREAD / max(taught.std(), 1e-6)
    repeats = max(len(simulated) // len(clean), 1)  # half of what it sees is as measured
    features, targets = (
        torch.tensor(np.vstack(parts), dtype=torch.float32, device=device)
        for parts in (
            [*[scores] * repeats, simulated @ axes],
            [*[taught] * repeats, taught[sources]],
        )
    )
    layers = xavier_layers((axes.shape[1], *HIDDEN, targets.shape[1]), settings.seed, device)
    random = np.random.default_rng(settings.seed)

    def loss_of(rows: torch.Tensor) -> torch.Tensor:
        share = torch.tensor(random.beta(MIXUP, MIXUP, (len(rows), 1)), device=device).float()
        blend, wanted = (torch.lerp(t[rows], t[rows.roll(1)], share) for t in (features, targets))
        logits = forward(blend, layers, "tanh", torch)[-1]
        loss = functional.kl_div(logits.log_softmax(1), wanted.softmax(1), reduction="batchmean")
        return loss + PENALTY * sum(weight.square().sum() for weight, _ in layers)

    run_epochs(
        loss_of,
        torch.optim.Adam([tensor for layer in layers for tensor in layer], RATE, fused=True),
        samples=len(features),
        batch_size=BATCH,
        epochs=settings.epochs or max(STEPS * BATCH // max(len(features), BATCH), 1),
        settings=settings,
        one_cycle=True,
    )
    first = (layers[0][0] @ torch.tensor(axes.T, device=device), layers[0][1])
    return Perceptron.of([first, *layers[1:]], "tanh")


def _teach(known: np.ndarray, codes: np.ndarray, freedom: float, asked: np.ndarray) -> np.ndarray:
    weights = (np.bincount(codes) / len(codes))[codes] ** -BALANCE
    teacher = LogisticRegression(C=freedom, max_iter=2000)
    teacher.fit(known.astype(np.float64), codes, weights / weights.mean())
    logits = teacher.decision_function(asked)
    return np.stack([-logits, logits], axis=1) / 2 if logits.ndim == 1 else logits
