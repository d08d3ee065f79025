"""Figures of a training run: its loss, and its accuracy beside baselines and on fewer genes."""

from collections.abc import Sequence
from itertools import groupby

import pandas as pd
import plotly.graph_objects as go

from cancersubtype_core.figures.style import ACCENT, NEUTRAL, new_figure, plain
from cancersubtype_core.training.folds import AS_MEASURED, MOST_VARIABLE, RANDOM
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


def method_accuracies(comparison: pd.DataFrame) -> go.Figure:
    """A study's comparison: each method's accuracy with its 95% interval, the run's own first."""
    figure = new_figure(
        90 + 38 * len(comparison),
        xaxis={"title": "Cross-validated accuracy", "tickformat": ".0%"},
        yaxis={"type": "category", "autorange": "reversed"},
    )
    return figure.add_scatter(
        x=comparison["accuracy"],
        y=comparison["method"],
        mode="markers",
        marker={"size": 12, "color": [ACCENT, *[NEUTRAL] * (len(comparison) - 1)]},
        error_x={
            "array": comparison["high"] - comparison["accuracy"],
            "arrayminus": comparison["accuracy"] - comparison["low"],
            "color": NEUTRAL,
        },
        hovertemplate="%{y}: %{x:.1%}<extra></extra>",
    )


def accuracy_with_fewer_genes(by_genes: pd.DataFrame) -> go.Figure:
    """A run's `accuracy_by_genes`: a line per way of choosing genes, ending at all of them."""
    counts = sorted(set(by_genes["genes"]))
    figure = new_figure(
        300,
        xaxis={"type": "log", "title": "Genes kept", "tickvals": counts, "tickformat": ",d"},
        yaxis={"range": [0, 1.04], "title": "Accuracy", "tickformat": ".0%"},
    )
    for kept, colour in ((RANDOM, NEUTRAL), (MOST_VARIABLE, ACCENT)):
        rows = by_genes[by_genes["kept"].isin([kept, AS_MEASURED])].sort_values("genes")
        figure.add_scatter(
            x=rows["genes"],
            y=rows["accuracy"],
            name=kept.capitalize(),
            mode="lines+markers",
            line_color=colour,
            hovertemplate="%{x:,} genes: %{y:.1%}",
        )
    return figure
