import pytest

from cancersubtype_core import device
from cancersubtype_core.errors import InputError


@pytest.mark.parametrize(
    ("has_gpu", "variable", "asked", "chosen"),
    [
        (False, "", "auto", "cpu"),
        (True, "", "auto", "cuda"),
        (True, "cpu", "auto", "cpu"),
        (True, "cpu", "cuda", "cuda"),
    ],
)
def test_the_gpu_is_used_unless_overruled(monkeypatch, has_gpu, variable, asked, chosen):
    monkeypatch.setattr(device, "_has_gpu", lambda: has_gpu)
    monkeypatch.setenv(device.DEVICE_VARIABLE, variable)
    assert device.choose_device(asked) == chosen


@pytest.mark.parametrize(("asked", "message"), [("cuda", "no NVIDIA GPU"), ("tpu", "auto, cpu")])
def test_a_device_that_is_not_there_is_refused(monkeypatch, asked, message):
    monkeypatch.setattr(device, "_has_gpu", lambda: False)
    with pytest.raises(InputError, match=message):
        device.choose_device(asked)


def test_a_small_job_goes_to_the_gpu_only_on_request(monkeypatch):
    monkeypatch.setattr(device, "_has_gpu", lambda: True)
    monkeypatch.delenv(device.DEVICE_VARIABLE, raising=False)
    assert [device.choose_device(name, small=True) for name in ("auto", "cuda")] == ["cpu", "cuda"]


def test_the_cpu_is_described_by_its_cores(monkeypatch):
    monkeypatch.setattr(device, "cpu_cores", lambda: 8)
    assert device.describe_device("cpu") == "CPU, 8 cores"
