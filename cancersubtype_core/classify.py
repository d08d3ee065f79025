"""`classify`: the steps from a file to calls, in order."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd

from cancersubtype_core import references
from cancersubtype_core.checks.admixture import MIN_CONTENT, admixture_warnings
from cancersubtype_core.checks.duplicates import first_of_replicates
from cancersubtype_core.device import choose_device
from cancersubtype_core.errors import InputError
from cancersubtype_core.expression import Expression, Source, read_expression
from cancersubtype_core.findings import Findings, check_coverage
from cancersubtype_core.library import AUTO, shipped_cards
from cancersubtype_core.model import Model, ModelSource, load_model
from cancersubtype_core.predictions import Predictions, chunks, predict, profile_of
from cancersubtype_core.profiles.reference import Reference
from cancersubtype_core.references import ReferenceSource
from cancersubtype_core.result import DEFAULT_THRESHOLD, Result

MAX_DOUBT = 1.0  # beyond this, a score's error is larger than the differences between tumours
OVERRULED_DOUBT = 0.5  # out of scope, a sample's scores may be off by most of their own spread


def classify(
    expression: Expression | Source | Iterable[Source],
    model: ModelSource = AUTO,
    *,
    reference: ReferenceSource = "auto",
    threshold: float = DEFAULT_THRESHOLD,
    batches: pd.Series | None = None,
    anyway: bool = False,
    scale: str | None = None,
    device: str = "auto",
) -> Result:
    """Call each sample's class, or say why not.

    `reference` is "auto" (learned from each batch where that is more accurate), "builtin" (each
    sample alone), or a saved one. `batches` names each sample's batch; others are found anyway.
    `anyway` also calls samples that are out of the model's scope, and marks them.
    """
    run = partial(
        _classify, threshold=threshold, batches=batches, anyway=anyway, device=choose_device(device)
    )
    if model != AUTO:
        loaded = load_model(model)
        fixed = references.resolve_reference(reference, loaded)
        return run(read_expression(expression, scale=scale), loaded, fixed=fixed)

    from cancersubtype_core.auto import classify_auto

    if reference not in ("auto", "builtin"):
        raise InputError("A saved reference belongs to one model. Choose that model, not auto.")
    fixed = Reference() if reference == "builtin" else None
    return classify_auto(read_expression(expression, scale=scale), partial(run, fixed=fixed))


def _classify(
    expression: Expression,
    model: Model,
    *,
    fixed: Reference | None,
    threshold: float,
    batches: pd.Series | None,
    anyway: bool,
    device: str,
) -> Result:
    samples = expression.values.columns
    centred = np.array([scale.centred for scale in expression.scales])
    found = predict(expression, np.arange(len(samples)), model, Reference(), device)
    alone = model.calibration.probabilities(found.logits, found.doubt)
    trusted_alone = found.doubt <= MAX_DOUBT

    screened = model.screening.assess(expression)
    findings = Findings(screened.findings)
    check_coverage(findings, model, found.fold_changes, found.coverage)
    findings.withhold(
        found.unfamiliar,
        "out_of_scope",
        f"Unfamiliar: it resembles none of this model's {len(model.card.classes)} classes.",
    )
    overruled = findings.overrule_scope() if anyway else np.zeros(len(samples), bool)
    first = _flag_duplicates(findings, model, found)

    if fixed is None:
        declared = references.declared_batches(batches, samples)
        kind = np.where(findings.having("called", "low_quality"), overruled, -1)
        batch = references.name_batches(declared, centred, found.platform, kind)
        teaches = findings.having("called") & (first == np.arange(len(samples)))
        used = _apply_learned(expression, model, found, batch, kind >= 0, teaches, device)
    else:
        batch, used = np.full(len(samples), "", object), {"": fixed}
        if fixed.offset is not None:
            _apply_saved(expression, model, found, findings, fixed, centred, device)
    names = np.array([_describe(name, used.get(name, Reference())) for name in batch], object)
    if fixed is None:
        names[kind < 0] = "builtin"
    findings.withhold(
        (names == "builtin") & ~centred & model.card.trained_on_centred,
        "out_of_scope",
        "This model was trained on centred values, so it knows no gene's level and cannot call "
        "absolute values alone. Upload the sample's whole cohort, or use a saved reference.",
    )

    findings.withhold(
        (names == "builtin") & centred & (found.doubt > MAX_DOUBT) & findings.having("called"),
        "low_confidence",
        "These are log ratios, and one sample does not show what it was compared with. Upload it "
        "with at least seven others from the same study, or use that study's saved reference.",
    )

    doubt = found.doubt + OVERRULED_DOUBT * overruled
    probabilities = model.calibration.probabilities(found.logits, doubt)
    scored = findings.having("called", "low_quality", "low_confidence")
    _flag_disagreement(findings, model, alone, probabilities, scored & trusted_alone)
    normal_content = screened.quality["normal_content"].where(scored).to_numpy()
    for name in dict.fromkeys(batch[scored]):
        members = np.flatnonzero((batch == name) & (normal_content >= MIN_CONTENT))
        reference = used.get(name, Reference())
        _flag_admixture(findings, expression, members, model, reference, normal_content, found)
    in_training = scored & model.cohort.fingerprints.match(found.identity)
    findings.warn(
        in_training, "It matches a tumour that the model was trained on, so it is no test of it."
    )
    probabilities[~scored] = found.deep_features[~scored] = np.nan

    routes = {kind: card.name for card in shipped_cards().values() for kind in card.tumour_types}
    table = findings.table.assign(
        reference=names,
        batch=batch,
        in_training=in_training,
        overruled=overruled,
        duplicate_of=np.where(first == np.arange(len(samples)), "", samples[first]),
        likely_model=[routes.get(kind, "") for kind in findings.table["likely_type"]],
    )
    classes = [f"p_{name}" for name in model.card.class_names]
    return Result(
        model,
        expression,
        table.join(pd.DataFrame(probabilities, samples, classes)).rename_axis("sample"),
        pd.DataFrame(found.deep_features, samples).rename(columns=lambda i: f"DF{i + 1}"),
        pd.DataFrame(found.fold_changes, samples, model.genes, copy=False),
        screened.quality.assign(genes_covered=found.coverage),
        {name: one for name, one in used.items() if one.offset is not None} or {"": Reference()},
        threshold,
    )


def _apply_learned(
    expression: Expression,
    model: Model,
    found: Predictions,
    batch: np.ndarray,
    scored: np.ndarray,
    teaches: np.ndarray,
    device: str,
) -> dict[str, Reference]:
    used = {}
    for name in dict.fromkeys(batch[scored]):
        members = scored & (batch == name)
        teachers = np.flatnonzero(members & teaches)
        reference = references.learn_reference(expression, teachers, model)
        if reference.offset is not None:
            predict(expression, np.flatnonzero(members), model, reference, device, into=found)
            used[name] = references.finished(reference, model, found, teachers)
    return used


def _apply_saved(
    expression: Expression,
    model: Model,
    found: Predictions,
    findings: Findings,
    reference: Reference,
    centred: np.ndarray,
    device: str,
) -> None:
    builtin_scatter = found.scatter.copy()
    predict(expression, np.arange(len(centred)), model, reference, device, into=found)
    check_coverage(findings, model, found.fold_changes, found.coverage)
    findings.withhold(
        references.misfits(reference, centred, found.scatter, builtin_scatter),
        "out_of_scope",
        "It does not fit the saved reference, so it seems to come from another platform or "
        "pipeline than the samples that made it. Use the built-in reference, or its own cohort's.",
    )


def _describe(batch: str, reference: Reference) -> str:
    if reference.offset is None:
        return reference.name
    return f"{reference.name} ({reference.samples} samples{batch and ' of '}{batch})"


def _flag_duplicates(findings: Findings, model: Model, found: Predictions) -> np.ndarray:
    """For each sample, the row of the first one that is nearly identical to it."""
    first = np.arange(len(found.identity))
    rows = np.flatnonzero(findings.having("called", "low_quality"))
    if len(rows) > 1:
        usual = model.cohort.fingerprints.usual_distance
        first[rows] = rows[first_of_replicates(found.identity[rows], usual)]
    repeats = first != np.arange(len(first))
    # No name here: a patient's report must not name another sample.
    findings.warn(
        repeats | np.isin(np.arange(len(first)), first[repeats]),
        "It is nearly identical to another sample of this upload: a replicate, or a mix-up.",
    )
    return first


def _flag_admixture(
    findings: Findings,
    expression: Expression,
    diluted: np.ndarray,
    model: Model,
    reference: Reference,
    normal_content: np.ndarray,
    found: Predictions,
) -> None:
    if model.screening.normal_contrast is None:
        return
    warnings = np.full(len(normal_content), "", object)
    for rows in chunks(diluted):
        warnings[rows] = admixture_warnings(
            model.screening,
            profile_of(expression, rows, model),
            normal_content[rows],
            model.card.class_names,
            found.logits[rows].argmax(axis=1),
            lambda pure: model.classifier.predict(pure, reference, "cpu").logits,
        )
    findings.warn(warnings != "", warnings[warnings != ""])


def _flag_disagreement(
    findings: Findings, model: Model, alone: np.ndarray, final: np.ndarray, scored: np.ndarray
) -> None:
    differs = scored & (alone.argmax(axis=1) != final.argmax(axis=1))
    findings.warn(
        differs,
        (
            "The call depends on the reference: against the built-in one, the nearest class is "
            f"{model.card.class_names[row.argmax()]} ({row.max():.0%})."
            for row in alone[differs]
        ),
    )
