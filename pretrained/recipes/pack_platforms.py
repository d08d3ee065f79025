"""Learn per-gene platform offsets from series that no model is ever scored on."""

import numpy as np
import pandas as pd

from cancersubtype_core.profiles.factors import principal_scores
from cancersubtype_core.profiles.platforms import PLATFORMS_FILE
from cancersubtype_core.profiles.profile import Profile
from cancersubtype_core.profiles.ranks import RankScale, expressed_genes
from pretrained.recipes.cohorts import Cohort, load_cohort

# The RNA-seq cohort of the same cancer, and the series whose offset from it is taken.
SERIES = {
    "Affymetrix 3′ arrays": ("colorectal/tcga", ["colorectal/gse27544"]),
    "Affymetrix exon arrays": ("colorectal/tcga", ["colorectal/gse24549", "colorectal/gse24550"]),
    "Affymetrix U95 arrays": ("breast/tcga_full", ["breast/duke_gse3143"]),
    "RSEM against HTSeq": ("breast/tcga_full", ["breast/tcga"]),
}


def scaled(cohort: Cohort) -> tuple[RankScale, pd.DataFrame]:
    profile = Profile.of(cohort.expression, cohort.expression.values.index.to_numpy())
    profile = profile.on(expressed_genes(profile))
    scale = RankScale.fit(profile)
    return scale, pd.DataFrame(scale.transform(profile.log2), cohort.samples.index, scale.genes)


def preparation_axis(cohort: Cohort) -> pd.Series:
    """How libraries of one study differ: the main pattern of its abundant, steady genes.

    Biology barely moves those genes, so the pattern is technical (the idea of RUV, Gagnon-Bartsch
    and Speed 2012). Laboratories differ along it by more than one laboratory's samples do.
    """
    scale, values = scaled(cohort)
    within = (values - values.groupby(cohort.labels).transform("mean")).to_numpy(np.float32)
    steady = (scale.level > np.median(scale.level)) & (
        scale.spread < np.quantile(scale.spread, 0.25)
    )
    axis = principal_scores(within[:, steady] / scale.spread[steady], 1)[:, 0] @ within
    return pd.Series(axis / axis.std(), scale.genes)


def offset(base: Cohort, series: list[Cohort]) -> pd.Series:
    scale, own = scaled(base)
    other = pd.DataFrame(
        np.vstack([scale.transform(cohort.expression.log2(scale.genes)) for cohort in series]),
        columns=scale.genes,
    )
    samples = pd.concat([cohort.samples for cohort in series])
    # Compare like with like, or a series' mix of tumours would pass for its platform.
    stratum = next((column for column in ("msi", "label") if samples.get(column) is not None), None)
    if stratum is None or samples[stratum].isna().all():
        return other.mean() - own.mean()
    strata = samples[stratum].to_numpy()
    gaps = other.groupby(strata).mean() - own.groupby(base.samples[stratum]).mean()
    weights = samples[stratum].value_counts(normalize=True)
    return gaps.loc[weights.index].mul(weights, axis=0).sum(skipna=False)


def main() -> None:
    offsets = pd.DataFrame(
        {
            name: offset(load_cohort(base), [load_cohort(one) for one in series])
            for name, (base, series) in SERIES.items()
        }
        | {"Library preparation": preparation_axis(load_cohort("breast/tcga_full"))}
    ).sort_index()
    np.savez_compressed(
        PLATFORMS_FILE,
        genes=offsets.index.to_numpy(np.int32),
        offsets=offsets.to_numpy(np.float16).T,
    )


if __name__ == "__main__":
    main()
