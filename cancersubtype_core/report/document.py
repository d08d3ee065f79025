"""Templates and figures → one HTML file. Every value is escaped on its way in."""

from datetime import date
from functools import cache
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from cancersubtype_core import __version__
from cancersubtype_core.figures.style import percent

WHOLE, HALF = 718, 349  # pixels: 190 mm, which fits A4 and Letter, and one of its two columns
_AXIS = {
    "gridcolor": "#E6EBEF",
    "zerolinecolor": "#C5CED6",
    "title": {"standoff": 6, "font": {"size": 10}},
}
_PAPER = {
    "font": {"family": "system-ui, Helvetica, Arial, sans-serif", "size": 10, "color": "#17232E"},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


def render(template: str, **values: Any) -> str:
    page = _environment().get_template(template)
    return page.render(today=date.today().isoformat(), version=__version__, **values)


def on_paper(figure: go.Figure, width: int = HALF, height: int | None = None) -> dict[str, Any]:
    """A figure at a fixed size, so that the page is laid out before it is drawn."""
    figure.layout.template = {"layout": _PAPER}
    figure.update_layout(width=width, height=height or figure.layout.height)
    return {"json": figure.to_json(), "width": width, "height": figure.layout.height}


def _number(value: float, form: str, missing: str = "–") -> str:
    return missing if pd.isna(value) else format(value, form)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "number": _number}
    environment.globals["plotly_js"] = get_plotlyjs
    return environment
