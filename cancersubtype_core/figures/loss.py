"""The loss of a training run, as it was reported."""

from collections.abc import Sequence
from itertools import groupby

import plotly.graph_objects as go

from cancersubtype_core.figures.style import ACCENT, new_figure, plain
from cancersubtype_core.training.settings import Progress


def loss_curve(history: Sequence[Progress]) -> go.Figure:
    """A line per stage, since each fold of the cross-validation starts from nothing."""
    figure = new_figure(
        260,
        showlegend=False,
        xaxis={"range": [0, 1], "tickformat": ".0%", "title": "Share of the run"},
        yaxis={"rangemode": "tozero", "title": "Training loss"},
    )
    reported = (step for step in history if step.loss is not None)
    for stage, steps in groupby(reported, key=lambda step: step.stage):
        done, loss = zip(*((step.done, step.loss) for step in steps), strict=True)
        figure.add_scatter(x=done, y=loss, name=plain(stage), mode="lines", line_color=ACCENT)
    return figure
