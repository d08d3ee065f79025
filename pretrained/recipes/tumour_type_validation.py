"""Measure the tumour-type model. What this prints is what docs/tumour-type.md reports."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from cancersubtype_core.card import Validation
from cancersubtype_core.classify import classify
from cancersubtype_core.expression import Expression, read_expression
from cancersubtype_core.genes.table import symbols
from cancersubtype_core.model import Model
from cancersubtype_core.networks.ppi_cnn import PpiClassifier
from cancersubtype_core.profiles.ranks import RankScale
from cancersubtype_core.result import UNCLASSIFIED, Result
from cancersubtype_core.training.evaluation import score
from cancersubtype_core.training.train import CROSS_VALIDATION, TrainingRun
from pretrained.recipes.cohorts import load_cohort

PAIRED, NORMAL = "tumour_type/tcga_paired11", "Normal"
# Title → the cohort, a query for its samples, and their class where the cohort's labels are others.
INDEPENDENT = {
    "TCGA lung adenocarcinoma, GDC FPKM": ("tumour_type/tcga_gdc", "label == 'LUAD'", None),
    "SCAN-B, breast RNA-seq": ("breast/scanb", None, "BRCA"),
    "GSE17536, colorectal arrays": ("colorectal/gse17536", None, "COAD"),
    "GTEx kidney": ("tumour_type/rnaseqdb", "tissue == 'kidney'", None),
    "TCGA rectum, RNAseqDB counts": ("tumour_type/rnaseqdb", "label == 'READ'", "COAD"),
    "GSE183947, breast and adjacent tissue": ("tumour_type/gse183947", None, None),
}
UNSEEN = {
    "UCS": ("tumour_type/rnaseqdb", "label == 'UCS'"),
    "CHOL": ("tumour_type/rnaseqdb", "label == 'CHOL'"),
    "KICH": ("tumour_type/rnaseqdb", "label == 'KICH'"),
    "Glioblastoma": ("glioblastoma/tcga", None),
    "SKCM, TGCT, PCPG, LGG": ("tumour_type/tcga_gdc", "in_scope == 0"),
    "GTEx, other organs": ("tumour_type/rnaseqdb", "study == 'GTEx' and in_scope == 0"),
}
HOSTS = {"liver": ("LIHC",), "lung": ("LUAD", "LUSC")}
REMOVED_GENES, EXPLAINED_PER_CLASS = 50, 10


def linear(expression: Expression) -> pd.DataFrame:
    """Genes × samples, each sample's upper quartile at 1,000."""
    values = pd.DataFrame(np.exp2(expression.log2().T), *expression.values.axes)
    return 1000 * values / values.where(values > 0).quantile(0.75)


def validated(run: TrainingRun, by_fold: list[Model]) -> Model:
    """The run's model with its measured figures in its card. `by_fold` have not seen their fold."""
    model, paired = run.model, load_cohort(PAIRED)
    folds = run.folds[paired.labels.index]
    held_out = [
        classify(paired.expression.select(folds.index[folds == fold]), own, reference="builtin")
        for fold, own in enumerate(by_fold)
    ]
    figures = (*_independent(model), _cross_validation(run, held_out, paired.labels))
    _unseen(model)
    _hosts(held_out, paired.samples)
    _attribution(held_out)
    return replace(model, card=replace(model.card, validation=figures))


def _cross_validation(run: TrainingRun, held_out: list[Result], labels: pd.Series) -> Validation:
    table = pd.concat([result.table for result in held_out]).loc[labels.index]
    every = run.out_of_fold.loc[labels.index]
    familiar = every.where(table["nearest"] != "")
    nearest = {
        "PPI-CNN, unfamiliar counted as wrong": table["nearest"],
        "PPI-CNN, nearest class": every.idxmax(axis=1),
        "PPI-CNN, from the image alone": pd.concat(map(_from_image, held_out)),
        "Logistic regression": _logistic_regression(run),
    }
    rows = {}
    for name, calls in nearest.items():
        calls = calls[labels.index]
        right, same_side = calls == labels, (calls == NORMAL) == (labels == NORMAL)
        rows[name] = (right.mean(), right.groupby(labels).mean().mean(), same_side.mean())
    _show("Cross-validation", rows, ("accuracy", "mean recall", "tumour against normal"))
    evaluation = score(familiar, labels, withheld=table["status"] != "called")
    print(evaluation)
    return evaluation.validation(CROSS_VALIDATION, "builtin", independent=False)


def _from_image(result: Result) -> pd.Series:
    """The nearest classes when the dense layers are cut off from the genes."""
    classifier = result.model.classifier
    assert isinstance(classifier, PpiClassifier)
    network = classifier.network
    dense = (network.dense[0][:, : -len(classifier.genes)], *network.dense[1:])
    cut = replace(classifier, network=replace(network, reads_genes=False, dense=dense))
    model = replace(result.model, classifier=cut)
    return classify(result.expression, model, reference="builtin", anyway=True).table["nearest"]


def _logistic_regression(run: TrainingRun) -> pd.Series:
    nearest, cohort = pd.Series("", run.labels.index), run.cohort
    for fold in run.folds.unique():
        test = (run.folds == fold).to_numpy()
        values = np.nan_to_num(RankScale.fit(cohort.profile.take(~test)).residuals(cohort.profile))
        regression = LogisticRegression(C=0.02, class_weight="balanced", max_iter=1000)
        nearest[test] = regression.fit(values[~test], run.labels[~test]).predict(values[test])
    return nearest


def _samples(name: str, query: str | None) -> tuple[Expression, pd.Series]:
    cohort = load_cohort(name)
    samples = cohort.samples.query(query) if query else cohort.samples
    return cohort.expression.select(samples.index), samples["label"]


def _independent(model: Model) -> list[Validation]:
    rows, figures, random = {}, [], np.random.default_rng(0)
    for title, (name, query, label) in INDEPENDENT.items():
        expression, labels = _samples(name, query)
        labels = pd.Series(label, labels.index) if label else labels
        result = classify(expression, model, reference="builtin")
        calls, withheld = result.table["call"], result.table["status"] != "called"
        evaluation = score(result.probabilities, labels, withheld=withheld)
        figures.append(evaluation.validation(title, "builtin", independent=True))
        fewer = replace(expression, values=expression.values.sample(frac=0.5, random_state=random))
        fewer = replace(fewer, values=fewer.values.sort_index())
        halved = classify(fewer, model, reference="builtin").table["call"]
        rows[title] = (len(labels), *_outcomes(calls, labels), evaluation.calibration_error)
        rows[f"  {title}, half the genes"] = (len(labels), *_outcomes(halved, labels), np.nan)
    _show("Each sample alone", rows, ("samples", "right", "no call", "wrong", "calibration error"))
    return figures


def _unseen(model: Model) -> None:
    rows = {}
    for title, source in UNSEEN.items():
        table = classify(_samples(*source)[0], model, reference="builtin").table
        unfamiliar = (table["status"] == "out_of_scope").mean()
        rows[title] = (len(table), unfamiliar, *_outcomes(table["call"], NORMAL))
    _show("Unseen types", rows, ("samples", "unfamiliar", "Normal", "no call", "one of the 11"))


def _hosts(held_out: list[Result], samples: pd.DataFrame) -> None:
    """Each held-out colon tumour with each held-out normal sample of the host organ."""
    rows = {}
    for organ, cancers in HOSTS.items():
        for share in (0.3, 0.5, 0.7):
            calls = []
            for result in held_out:
                values, own = linear(result.expression), samples.loc[result.findings.index]
                tumours = values.loc[:, own["label"] == "COAD"]
                hosts = values.loc[:, (own["label"] == NORMAL) & own["tissue"].isin(cancers)]
                mixed = {
                    f"{tumour} {host}": (1 - share) * tumours[tumour] + share * hosts[host]
                    for tumour in tumours
                    for host in hosts
                }
                expression = read_expression(pd.DataFrame(mixed), scale="linear")
                calls.append(classify(expression, result.model, reference="builtin").table["call"])
            every = pd.concat(calls)
            outcomes = (*_outcomes(every, "COAD"), every.isin(cancers).sum())
            rows[f"{share:.0%} {organ}"] = (len(every), *outcomes)
    _show("Colon in a host", rows, ("mixtures", "COAD", "no call", "wrong", "the host's cancer"))


def _attribution(held_out: list[Result]) -> None:
    """Give the leading genes their values in the average other cancer, and as many at random."""
    rows, leaders, random = [], {}, np.random.default_rng(0)
    for result in held_out:
        model, table = result.model, result.table
        classifier, names = model.classifier, model.card.class_names
        assert isinstance(classifier, PpiClassifier)
        tumours = table[~table["call"].isin([NORMAL, UNCLASSIFIED])]
        for sample, call in tumours.groupby("call").head(EXPLAINED_PER_CLASS)["call"].items():
            values, target = result.fold_changes.loc[sample].to_numpy(), names.index(call)
            attribution = classifier.attribute(values, target).genes
            leaders.setdefault(call, []).append(pd.Series(attribution, symbols(model.genes)))
            trials = np.tile(values, (5, 1))
            for row, order in enumerate(
                [np.argsort(-attribution), random.permutation(len(values))]
            ):
                removed = order[:REMOVED_GENES]
                trials[1 + row, removed] = np.nan
                trials[3 + row, removed] = classifier.average_rival(target)[removed]
            found = classifier.predict_from(trials)
            rows.append(model.calibration.probabilities(found.logits, found.doubt)[:, target])
    trials = ("all", "top missing", "random missing", "top replaced", "random replaced")
    _show(f"Probability of the call, {len(rows)} tumours", {"mean": np.mean(rows, axis=0)}, trials)
    for name in sorted(leaders):
        print(name, *pd.concat(leaders[name], axis=1).mean(axis=1).nlargest(8).index)


def _outcomes(calls: pd.Series, truth: pd.Series | str) -> tuple[float, float, float]:
    """The shares that are right, without a call, and wrong."""
    right, none = calls == truth, calls == UNCLASSIFIED
    return right.mean(), none.mean(), (~right & ~none).mean()


def _show(title: str, rows: dict, columns: tuple[str, ...]) -> None:
    table = pd.DataFrame.from_dict(rows, "index", columns=columns)
    print(f"\n{title}\n{table.round(3).to_string()}", flush=True)
