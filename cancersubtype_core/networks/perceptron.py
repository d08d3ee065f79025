"""The dense network behind every method but the CNN, in torch, on the GPU when there is one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import torch
from torch.nn import functional

from cancersubtype_core.device import choose_device

Layer = tuple[torch.Tensor, torch.Tensor]  # weight (out × in) and bias
ACTIVATIONS = {"tanh": torch.tanh, "selu": functional.selu}
PATH_STEPS = 32  # integrated gradients sum to within 1% of the change in score by then


@dataclass(frozen=True)
class Perceptron:
    weights: tuple[np.ndarray, ...]  # half precision
    biases: tuple[np.ndarray, ...]
    activation: Literal["tanh", "selu"]

    @classmethod
    def of(cls, layers: Sequence[Layer], activation: Literal["tanh", "selu"]) -> Perceptron:
        weights = tuple(weight.detach().cpu().half().numpy() for weight, _ in layers)
        return cls(weights, tuple(bias.detach().cpu().numpy() for _, bias in layers), activation)

    def run(self, inputs: np.ndarray, device: str = "auto") -> list[np.ndarray]:
        """Each hidden layer's activations, then the logits."""
        device = choose_device(device)
        with torch.no_grad():
            values = torch.tensor(inputs, dtype=torch.float32, device=device)
            outputs = forward(values, self._layers(device), self.activation)
        return [output.cpu().numpy() for output in outputs]

    def mean_gradient(self, inputs: np.ndarray, target: int) -> np.ndarray:
        """The gradient of one class's log odds, averaged on the way from zero to `inputs`.

        Times the inputs, these are integrated gradients.
        """
        steps = (torch.arange(PATH_STEPS) + 0.5) / PATH_STEPS
        path = (steps[:, None] * torch.tensor(inputs, dtype=torch.float32)).requires_grad_()
        logits = forward(path, self._layers("cpu"), self.activation)[-1]
        others = logits[:, torch.arange(logits.shape[1]) != target]
        (gradient,) = torch.autograd.grad((logits[:, target] - others.logsumexp(1)).sum(), path)
        return gradient.mean(0).numpy()

    @cached_property
    def _on_device(self) -> dict[str, list[Layer]]:
        return {}

    def _layers(self, device: str) -> list[Layer]:
        if device not in self._on_device:
            self._on_device[device] = [
                (torch.tensor(weight, device=device).float(), torch.tensor(bias, device=device))
                for weight, bias in zip(self.weights, self.biases, strict=True)
            ]
        return self._on_device[device]


def forward(values: torch.Tensor, layers: Sequence[Layer], activation: str) -> list[torch.Tensor]:
    outputs = []
    for layer in layers[:-1]:
        values = ACTIVATIONS[activation](functional.linear(values, *layer))
        outputs.append(values)
    return [*outputs, functional.linear(values, *layers[-1])]


def xavier_layers(sizes: Sequence[int], seed: int, device: str) -> list[Layer]:
    """Trainable layers from `sizes[0]` inputs to `sizes[-1]` classes."""
    generator = torch.Generator().manual_seed(seed)
    return [
        (
            torch.nn.init.xavier_uniform_(torch.empty(outputs, inputs), generator=generator)
            .to(device)
            .requires_grad_(),
            torch.zeros(outputs, device=device, requires_grad=True),
        )
        for inputs, outputs in zip(sizes, sizes[1:], strict=False)
    ]
