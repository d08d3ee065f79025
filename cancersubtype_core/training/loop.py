"""Starting weights, and the one minibatch loop that trains every network."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import torch

from cancersubtype_core.errors import InputError
from cancersubtype_core.networks.perceptron import Layer
from cancersubtype_core.training.settings import Progress, Settings


def xavier_layers(sizes: Sequence[int], seed: int, device: str) -> list[Layer]:
    """Trainable dense layers from `sizes[0]` inputs to `sizes[-1]` classes."""
    generator, layers = torch.Generator().manual_seed(seed), []
    for inputs, outputs in pairwise(sizes):
        weight = torch.nn.init.xavier_uniform_(torch.empty(outputs, inputs), generator=generator)
        bias = torch.zeros(outputs)
        layers.append((weight.to(device).requires_grad_(), bias.to(device).requires_grad_()))
    return layers


def run_epochs(
    loss_of: Callable[[torch.Tensor], torch.Tensor],
    optimiser: torch.optim.Optimizer,
    *,
    samples: int,
    batch_size: int,
    epochs: int,
    settings: Settings,
    one_cycle: bool = False,
) -> None:
    """Minimise `loss_of(rows)` over shuffled batches of nearly equal size, reporting each one."""
    # A generator of its own: the global one is shared with other visitors' runs.
    generator = torch.Generator().manual_seed(settings.seed)
    batches = math.ceil(samples / batch_size)
    rates = [group["lr"] for group in optimiser.param_groups]
    schedule = (
        torch.optim.lr_scheduler.OneCycleLR(optimiser, rates, total_steps=epochs * batches + 1)
        if one_cycle
        else None
    )
    for epoch in range(epochs):
        total = torch.zeros(())
        for rows in torch.randperm(samples, generator=generator).tensor_split(batches):
            optimiser.zero_grad()
            loss = loss_of(rows)
            loss.backward()
            optimiser.step()
            if schedule:
                schedule.step()
            total = total + loss.detach()
            settings.progress(Progress("Training the network", epoch / epochs))
        mean = float(total) / batches
        if not math.isfinite(mean):
            raise InputError("Training did not converge on these values. Try the default method.")
        settings.progress(Progress("Training the network", (epoch + 1) / epochs, mean))
