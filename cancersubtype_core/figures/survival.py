"""Kaplan–Meier curves, with bands, censor marks, medians and numbers at risk."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from cancersubtype_core.analysis.steps import at_risk, median
from cancersubtype_core.cohort import SurvivalCurve, SurvivalCurves
from cancersubtype_core.figures.style import NEUTRAL, new_figure, plain, translucent

SCORE_COLOURS = {"Low": "#4393C3", "Middle": NEUTRAL, "High": "#D6604D"}
_TICK_STEPS = (1, 3, 6, 12, 24, 36, 60, 120)  # months that a reader can turn into years
_MOST_TICKS = 7  # numbers at risk still fit side by side in half a page
# Pixels for the curves, their time axis and a row of numbers at risk: on a screen, and on one page.
_ROOMY, _COMPACT = (280, 72, 18), (115, 58, 12)


def p_text(p: float) -> str:
    return "p < 0.0001" if p < 1e-4 else f"p = {p:.2g}"


def survival_figure(
    curves: SurvivalCurves,
    colours: Mapping[str, str],
    marked: str | None = None,
    compact: bool = False,
) -> go.Figure:
    """With `marked`, that group is named as this sample's and the others step back."""
    end = max(float(curve.time[-1]) for curve in curves.curves) or 1.0
    step = next((s for s in _TICK_STEPS if end / s < _MOST_TICKS), np.ceil(end / _MOST_TICKS))
    ticks, names = np.arange(0, end + 1e-9, step), [curve.group for curve in curves.curves]
    plot, axis, row_height = _COMPACT if compact else _ROOMY
    table = row_height * len(names)
    height = plot + axis + table
    time_axis = {"range": [-0.04 * end, 1.04 * end], "tickvals": ticks, "zeroline": False}
    figure = new_figure(
        height + 70,
        xaxis={**time_axis, "title": {"text": "Months", "standoff": 4}, "showgrid": False},
        yaxis={
            "title": plain(curves.endpoint),
            "domain": [1 - plot / height, 1],
            "range": [0, 1.03],
            "tickformat": ".0%",
        },
        yaxis2={
            "domain": [0, table / height],
            "range": [len(names) - 0.5, -0.5],
            "tickvals": list(range(len(names))),
            "ticktext": [plain(name) for name in names],
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
            "automargin": True,
        },
    )
    for row, curve in enumerate(curves.curves):
        colour = colours.get(curve.group, NEUTRAL)
        faded = marked in names and curve.group != marked
        figure.add_traces(_curve_traces(curve, colour, faded, curve.group == marked))
        figure.add_scatter(
            x=ticks,
            y=[row] * len(ticks),
            text=at_risk(curve, ticks).astype(str),
            yaxis="y2",
            mode="text",
            hoverinfo="skip",
            showlegend=False,
        )
    notes = {"Number at risk": table / height}
    if curves.log_rank_p is not None:
        notes[f"Log-rank {plain(p_text(curves.log_rank_p))}"] = 1 - plot / height
    for text, y in notes.items():
        place = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        figure.add_annotation(text=text, x=0.01, y=y, showarrow=False, **place)
    return figure


def reference_survival_figure(
    curves: SurvivalCurves,
    colours: Mapping[str, str],
    marked: str | None = None,
    compact: bool = False,
) -> go.Figure:
    """A model's reference cohort. The figure itself says what it is, since it may be copied."""
    patients = sum(curve.patients for curve in curves.curves)
    figure = survival_figure(curves, colours, marked, compact)
    title = f"Months · {patients:,} historical patients, not this patient's outlook"
    return figure.update_layout(xaxis_title_text=title)


def reference_caption(curves: SurvivalCurves) -> str:
    patients = sum(curve.patients for curve in curves.curves)
    events = sum(curve.events for curve in curves.curves)
    return (
        f"{curves.endpoint} of a historical cohort ({patients:,} patients, {events:,} events), by "
        "predicted subtype. This is not this patient's outlook: stage, age and treatment are not "
        "taken into account."
    )


def _curve_traces(curve: SurvivalCurve, colour: str, faded: bool, marked: bool) -> list[go.Scatter]:
    name, middle = plain(curve.group), median(curve.time, curve.survival)
    reached = "not reached" if np.isnan(middle) else f"{middle:.0f} mo"
    shared = {"legendgroup": name, "opacity": 0.55 if faded else 1}
    quiet = {**shared, "hoverinfo": "skip", "showlegend": False}
    edge = {**quiet, "x": curve.time, "mode": "lines", "line": {"width": 0, "shape": "hv"}}
    censored = curve.censored > 0
    traces = [
        go.Scatter(y=curve.lower, **edge),
        go.Scatter(
            y=curve.upper,
            fill="tonexty",
            fillcolor=translucent(colour, 0.06 if faded else 0.13),
            **edge,
        ),
        go.Scatter(
            x=curve.time[censored],
            y=curve.survival[censored],
            mode="markers",
            marker={"symbol": "line-ns", "size": 6, "line": {"color": colour, "width": 1}},
            **quiet,
        ),
        go.Scatter(
            x=curve.time,
            y=curve.survival,
            mode="lines",
            line={"color": colour, "width": 3.5 if marked else 2, "shape": "hv"},
            name=(f"<b>{name}, as this sample</b>" if marked else name) + f" (median {reached})",
            customdata=np.column_stack([curve.lower, curve.upper, curve.at_risk]),
            hovertemplate=f"{name}, month %{{x:.0f}}: %{{y:.0%}} (%{{customdata[0]:.0%}} to "
            "%{customdata[1]:.0%}), %{customdata[2]} at risk<extra></extra>",
            **shared,
        ),
    ]
    if not (faded or np.isnan(middle)):
        drop = {"color": colour, "width": 1, "dash": "dot"}
        traces.append(go.Scatter(x=[middle] * 2, y=[0, 0.5], mode="lines", line=drop, **quiet))
    return traces
