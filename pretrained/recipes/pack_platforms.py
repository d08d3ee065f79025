"""Learn per-gene platform offsets from series that no model is ever scored on."""

import numpy as np
import pandas as pd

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


def offset(base: Cohort, series: list[Cohort]) -> pd.Series:
    profile = Profile.of(base.expression, base.expression.values.index.to_numpy())
    profile = profile.on(expressed_genes(profile))
    scale = RankScale.fit(profile)
    own = pd.DataFrame(scale.transform(profile.log2), base.samples.index, scale.genes)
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
    ).sort_index()
    np.savez_compressed(
        PLATFORMS_FILE,
        genes=offsets.index.to_numpy(np.int32),
        offsets=offsets.to_numpy(np.float16).T,
    )


if __name__ == "__main__":
    main()
