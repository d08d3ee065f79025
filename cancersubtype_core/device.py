"""Which processor does the work: the GPU when there is one, unless the user says otherwise."""

import ctypes
import os
import sys
from functools import cache

from cancersubtype_core.errors import InputError

DEVICES = ("auto", "cpu", "cuda")
DEVICE_VARIABLE = "CANCERSUBTYPE_DEVICE"


def requested_device(name: str = "auto") -> str:
    """What the caller asked for or, failing that, the environment. May still be "auto"."""
    if name == "auto":
        name = os.environ.get(DEVICE_VARIABLE) or "auto"
    if name not in DEVICES:
        raise InputError(f"There is no device {name!r}. Choose one of: {', '.join(DEVICES)}.")
    return name


def choose_device(name: str = "auto", *, small: bool = False) -> str:
    """Resolve a request to "cpu" or "cuda". A `small` job would be done before a GPU started."""
    name = requested_device(name)
    if name == "auto":
        return "cuda" if not small and _has_gpu() else "cpu"
    if name == "cuda" and not _has_gpu():
        raise InputError(
            "The device 'cuda' was asked for, but PyTorch finds no NVIDIA GPU on this machine. "
            "Use 'auto' or 'cpu', which give the same calls."
        )
    return name


def describe_device(name: str = "auto") -> str:
    """Such as "CPU, 8 cores" or "GPU, NVIDIA H100 80GB HBM3"."""
    if choose_device(name) == "cuda":
        import torch

        return f"GPU, {torch.cuda.get_device_name()}"
    cores = cpu_cores()
    return f"CPU, {cores} core{'s' * (cores > 1)}"


def cpu_cores() -> int:
    """The cores that this process may use, which on a cluster are fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@cache
def _has_gpu() -> bool:
    # Importing torch takes seconds, so first see whether there is a driver at all.
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
