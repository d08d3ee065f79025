"""Where the shipped models, knowledge and examples lie."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# The wheel carries the folder inside the package; a checkout has it beside the package.
PRETRAINED = (_PACKAGE if (_PACKAGE / "pretrained").is_dir() else _PACKAGE.parent) / "pretrained"
KNOWLEDGE = PRETRAINED / "knowledge"
EXAMPLES = PRETRAINED / "examples"
