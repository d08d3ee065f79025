"""The shipped example data, as pretrained/examples/examples.toml lists it."""

from dataclasses import dataclass
from functools import cache

import msgspec

from cancersubtype_core.resources import EXAMPLES


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    model: str
    credit: str
    expression: str  # a file in `EXAMPLES`
    clinical: str | None = None
    labelled: bool = False  # the clinical table has published classes


@cache
def examples() -> dict[str, Example]:
    return msgspec.toml.decode((EXAMPLES / "examples.toml").read_bytes(), type=dict[str, Example])
