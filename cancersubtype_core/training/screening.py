"""Fit a model's scope and quality checks to its training cohort and the shipped atlas."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from cancersubtype_core.card import Card
from cancersubtype_core.checks.atlas import Atlas, load_atlas, scale_on
from cancersubtype_core.checks.noise import Coexpression
from cancersubtype_core.checks.screening import Screening
from cancersubtype_core.checks.tissues import Tissue, TissueMap
from cancersubtype_core.checks.verdict import MIN_POWER, MOSTLY_NORMAL, Scope
from cancersubtype_core.expression import Expression
from cancersubtype_core.profiles.profile import Profile, regene
from cancersubtype_core.profiles.ranks import FLOOR
from cancersubtype_core.training.screening_genes import (
    filled,
    fit_markers,
    fit_panels,
    marker_limit,
    normal_contrast,
)

MAX_SAMPLES = 600  # means and limits settle long before this
MIN_MAP_COVERAGE = 0.3  # with less, a class's place on the map is mostly filled-in genes
# An array cohort's tumours match their own type this well; types that the atlas lacks do not.
KIN_FIT, KIN_STRENGTH = 0.7, 0.55
KIN_SHARE = 0.2  # of one class: more than mislabelled or ambiguous tumours make up
POSSIBLE_SHARE = 0.4  # of a cohort with few genes; chance scatters its votes more widely
NORMAL_CLASS_SHARE = 0.75  # a normal-like class of tumours stays well below this
# Genes near this level draw about three reads in a million, and these vary little between tumours.
STEADY_LEVEL, STEADY_SPREAD = -4.0, 0.75
PATTERN_GENES, PATTERNS = 3000, 8
SAMPLES_PER_PATTERN = 3  # patterns from fewer are single samples


def fit_screening(
    expression: Expression, labels: pd.Series, card: Card, atlas: Atlas | None = None
) -> Screening:
    atlas = atlas or load_atlas()
    labels = labels.reindex(expression.values.columns).dropna()
    labels = labels.sample(min(len(labels), MAX_SAMPLES), random_state=0)
    expression = expression.select(labels.index)
    classes = pd.factorize(labels)[0]
    scale = scale_on(atlas.scale, expression.values.index.to_numpy())
    profile = Profile.of(expression, scale.genes)
    absolute = not profile.centred.any()

    panels = [panel.genes for panel in (atlas.stroma, *atlas.lineages)]
    checked = scale_on(atlas.scale, np.concatenate([atlas.tissue_map.genes, *panels]))
    log2 = profile.on(checked.genes).log2
    scaled = checked.transform(log2)
    on_map = regene(scaled, checked.genes, atlas.tissue_map.genes)
    kin, accepts_normal = set(card.tumour_types), any(not c.is_tumour for c in card.classes)
    possible: set[str] = set()
    if card.finds_tumour_type:
        kin, accepts_normal = {tissue.code for tissue in atlas.tissue_map.tissues}, True
    elif absolute and not kin:
        match = atlas.tissue_map.match(on_map)
        kin = _clear_types(atlas.tissue_map, match, classes)
        if not kin and not _can_be_placed(on_map):
            votes = match["rival_tumour"].value_counts(normalize=True)
            possible = {
                atlas.tissue_map.tissues[i].code for i in votes.index[votes >= POSSIBLE_SHARE]
            }
        normal = (match["rival_share"] >= MOSTLY_NORMAL).groupby(classes).mean()
        accepts_normal |= bool((normal >= NORMAL_CLASS_SHARE).any())
    elif not kin:
        possible = {tissue.code for tissue in atlas.tissue_map.tissues}
    learns_tissue = absolute and not card.finds_tumour_type
    tissue_map = _with_own(atlas.tissue_map, kin, on_map if learns_tissue else None, classes)

    whole = filled(scale.transform(profile.log2) if absolute else profile.log2)
    markers = fit_markers(atlas, kin | possible, scale, profile, classes) if learns_tissue else None
    floored = np.where(np.isneginf(log2), FLOOR, scaled)
    stroma, lineages = fit_panels(atlas, floored, checked.genes) if absolute else (None, ())
    weak = np.abs(atlas.scale.level - STEADY_LEVEL) < 1
    screening = Screening(
        Scope(card.cancer, 0.0, tuple(sorted(possible)), accepts_normal, card.finds_tumour_type),
        checked,
        tissue_map,
        markers,
        stroma,
        lineages,
        _fit_coexpression(scale.genes, whole),
        atlas.scale.genes[weak & (atlas.scale.spread < STEADY_SPREAD)],
        scale.genes,
        whole.mean(axis=0).astype(np.float16) if absolute else None,
        normal_contrast(tissue_map, scale.genes, whole) if learns_tissue else None,
        ranges={},
    )
    evidence = screening.evidence(expression)
    arrays = any(one.unit == "array" for one in expression.scales)
    scope = replace(screening.scope, marker_limit=marker_limit(evidence, arrays=arrays))
    screening = replace(screening, scope=scope)
    ranges = screening.judge(evidence).quality.quantile([0.025, 0.975]).dropna(axis=1)
    return replace(screening, ranges={name: (low, high) for name, (low, high) in ranges.items()})


def _can_be_placed(scaled: np.ndarray) -> bool:
    return bool(np.isfinite(scaled).mean() >= MIN_MAP_COVERAGE)


def _clear_types(atlas: TissueMap, match: pd.DataFrame, classes: np.ndarray) -> set[str]:
    """The atlas's tumour types that a good part of some class clearly is."""
    fits = (match["rival_fit"] >= KIN_FIT) & (match["rival_strength"] >= KIN_STRENGTH)
    types = match["rival_tumour"].where(fits & (match["rival_power"] >= MIN_POWER), -1)
    shares = pd.crosstab(classes, types, normalize="index").max()
    return {atlas.tissues[index].code for index in shares.index[shares >= KIN_SHARE] if index >= 0}


def _with_own(
    atlas: TissueMap, kin: set[str], scaled: np.ndarray | None, classes: np.ndarray
) -> TissueMap:
    """The map with the `kin` types marked as the model's own, and its classes added."""
    tissues = [replace(one, is_own=one.is_tumour and one.code in kin) for one in atlas.tissues]
    if scaled is None or not _can_be_placed(scaled):
        return replace(atlas, tissues=tuple(tissues))
    own = [tissue.is_own for tissue in tissues]
    organs = {tissue.organ for tissue in tissues if tissue.is_own}
    organ = organs.pop() if len(organs) == 1 else ""
    means = pd.DataFrame(scaled).groupby(classes).mean().to_numpy()
    usual = atlas.profiles[own if any(own) else slice(None)].mean(axis=0)
    return replace(
        atlas,
        tissues=(*tissues, *[Tissue("", "", organ, is_own=True)] * len(means)),
        profiles=np.vstack([atlas.profiles, np.where(np.isnan(means), usual, means)]).astype(
            np.float16
        ),
    )


def _fit_coexpression(genes: np.ndarray, values: np.ndarray) -> Coexpression:
    kept = np.sort(np.argsort(-values.std(axis=0), kind="stable")[:PATTERN_GENES])
    centred = values[:, kept] - values[:, kept].mean(axis=0)
    # Halfway between log ratios and z-scores, since an upload may be either.
    centred /= np.sqrt(centred.std(axis=0).clip(1e-3))
    count = min(PATTERNS, max(len(values) // SAMPLES_PER_PATTERN, 1))
    patterns = randomized_svd(centred, count, random_state=0)[2]
    return Coexpression(genes[kept], patterns.astype(np.float16))
