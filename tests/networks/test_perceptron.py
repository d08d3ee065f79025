import numpy as np
import pytest
import torch

import cancersubtype_core as cs
from cancersubtype_core.networks.perceptron import Perceptron
from cancersubtype_core.training.loop import xavier_layers


@pytest.fixture(params=["tanh", "selu"])
def network(request):
    return Perceptron.of(xavier_layers((20, 16, 10, 3), seed=0, device="cpu"), request.param)


def test_numpy_gives_what_torchs_own_layers_give(network):
    inputs = np.random.default_rng(0).normal(size=(5, 20)).astype(np.float32)
    values = torch.tensor(inputs)
    for weight, bias in zip(network.weights, network.biases, strict=True):
        logits = torch.nn.functional.linear(
            values, torch.tensor(weight).float(), torch.tensor(bias)
        )
        values = getattr(torch, network.activation)(logits)
    assert network.run(inputs, "cpu")[-1] == pytest.approx(logits.numpy(), abs=1e-5)


def test_integrated_gradients_sum_to_the_change_in_log_odds(network):
    inputs = np.random.default_rng(1).normal(size=20)
    start, end = network.run(np.stack([0 * inputs, inputs]), "cpu")[-1]
    change = end[0] - np.logaddexp(*end[1:]) - start[0] + np.logaddexp(*start[1:])
    assert network.mean_gradient(inputs, 0) @ inputs == pytest.approx(change, abs=0.01)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_the_gpu_gives_the_same_calls(colon):
    cpu, gpu = (cs.classify(colon, "colorectal", device=device) for device in ("cpu", "cuda"))
    assert np.allclose(cpu.probabilities, gpu.probabilities, atol=1e-3, equal_nan=True)
