"""`read_expression`: the files that people have → one table of Entrez genes × samples."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import islice
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cancersubtype_core.errors import InputError
from cancersubtype_core.profiles.detection import check_scale_name
from cancersubtype_core.profiles.samples import Samples, extract_samples
from cancersubtype_core.profiles.scale import Scale
from cancersubtype_core.reading import limits, sample_names
from cancersubtype_core.reading.formats import read_table
from cancersubtype_core.reading.frames import read_frame, table_digest
from cancersubtype_core.reading.sources import (
    FileSource,
    Upload,
    joint_digest,
    naming,
    source_digest,
    source_name,
    unpack,
)
from cancersubtype_core.reading.table import NotExpressionError, Table
from cancersubtype_core.summary import FileSummary, Summary, listed

__all__ = ["Expression", "Source", "Upload", "read_expression"]


@dataclass(frozen=True, eq=False)
class Expression:
    """`values` is float32, sorted Entrez genes × samples, on the file's scale, NaN if not measured.

    `scales` has one entry for each sample. `digest` is the SHA-256 of the input.
    """

    values: pd.DataFrame = field(repr=False)
    scales: tuple[Scale, ...] = field(repr=False)
    digest: str
    summary: Summary = field(repr=False)

    def log2(self, genes: ArrayLike | None = None, samples: slice = slice(None)) -> np.ndarray:
        """Samples × genes as `Scale.log2` gives them: −inf if undetected, NaN if not measured."""
        matrix = self.values.to_numpy().T[samples]
        index = self.values.index
        positions = np.arange(len(index)) if genes is None else index.get_indexer(pd.Index(genes))
        logged = np.empty((len(matrix), len(positions)), np.float32)
        for row, (values, scale) in enumerate(zip(matrix, self.scales[samples], strict=True)):
            logged[row] = scale.log2(values[positions])
        logged[:, positions < 0] = np.nan
        return logged

    def select(self, samples: Iterable[str]) -> Self:
        """These samples, in this order."""
        names = [samples] if isinstance(samples, str) else list(samples)
        positions = self.values.columns.get_indexer(names)
        if unknown := [str(name) for name, at in zip(names, positions, strict=True) if at < 0]:
            raise InputError(
                f"There is no sample {listed(unknown)}. The samples are "
                f"{listed(self.values.columns)}."
            )
        return replace(
            self,
            values=_frame(self.values.to_numpy().T[positions], self.values.index, names),
            scales=tuple(self.scales[position] for position in positions),
            summary=self.summary.select(set(names)),
        )

    def facts(self, model_genes: ArrayLike | None = None) -> list[tuple[str, str]]:
        """The summary's facts, with the share of a model's genes that are in the table."""
        facts = self.summary.facts()
        if model_genes is not None:
            measured = self.values.index[~np.isnan(np.fmax.reduce(self.values.to_numpy(), axis=1))]
            covered = np.isin(model_genes, measured)
            share = f"{covered.mean():.0%} ({covered.sum():,} of {len(covered):,})"
            facts.append(("Model's genes covered", share))
        return facts


Source = FileSource | pd.DataFrame | pd.Series


def read_expression(
    source: Source | Expression | Iterable[Source], *, scale: str | None = None
) -> Expression:
    """Read one or several files, folders, uploads or data frames as one cohort.

    Layout, identifiers and scale are recognised; `scale`, one of `SCALE_NAMES`, overrules the last.
    """
    scale = check_scale_name(scale)
    if isinstance(source, Expression):
        if scale is None:
            return source
        return replace(
            read_expression(source.values.rename_axis("entrez"), scale=scale), digest=source.digest
        )
    one = isinstance(source, str | os.PathLike | Upload | pd.DataFrame | pd.Series)
    cohort = _Cohort(scale)
    for each in [source] if one else source:
        cohort.add(each)
    return cohort.join()


@dataclass(frozen=True)
class _File:
    path: str
    name: str
    source: int  # the position of the source that it came in
    content: Samples


@dataclass
class _Cohort:
    """The files read so far."""

    scale: str | None
    files: list[_File] = field(default_factory=list)
    sheet: dict[str, str] = field(default_factory=dict)
    skipped: list[InputError] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    sample_count: int = 0

    def add(self, source: Source) -> None:
        if isinstance(source, pd.DataFrame | pd.Series):
            table = read_frame(pd.DataFrame(source))
            self._keep("", "data frame", table)
            self.digests.append(table_digest(table))
            return
        with naming(source_name(source)):
            for file in unpack(source):
                try:
                    with naming(file.member):
                        self._keep(file.path, file.member or source_name(source), read_table(file))
                except NotExpressionError as error:
                    if not file.member:
                        raise
                    self.skipped.append(error)
            self.digests.append(source_digest(source))

    def _keep(self, path: str, name: str, table: Table) -> None:
        if sheet := sample_names.gdc_sample_sheet(table):
            self.sheet |= sheet
            return
        content = extract_samples(table, self.scale)
        self.sample_count += len(content.names)
        limits.check_samples(self.sample_count)
        self.files.append(_File(path, name, len(self.digests), content))

    def join(self) -> Expression:
        paths = {file.path for file in self.files}
        files = [f for f in self.files if not sample_names.has_gene_level_twin(f.path, paths)]
        if not files and self.skipped:
            raise self.skipped[0]
        if not files:
            raise InputError(
                "No expression file was given, or the archive or folder holds none. A sample sheet "
                "only names samples: give it together with the files that it lists."
            )
        given = sample_names.name_samples([(f.path, f.content.names) for f in files], self.sheet)
        names = sample_names.make_unique(given)
        parts = [file.content for file in files]

        notes = [note for part in parts for note in part.notes]
        notes += [f"Left out: {error}" for error in self.skipped]
        if renamed := [new for old, new in zip(given, names, strict=True) if old != new]:
            notes.append(f"Repeated sample names were kept apart: {listed(renamed)}.")
        shares = zip(names, (share for part in parts for share in part.mouse_share), strict=True)
        remaining = iter(names)
        summary = Summary(
            files=tuple(self._summarise(file, remaining) for file in files),
            notes=tuple(dict.fromkeys(notes)),
            mouse_share={name: share for name, share in shares if not np.isnan(share)},
            scale_was_stated=self.scale is not None,
        )
        scales = tuple(scale for part in parts for scale in part.scales)
        values = _frame(*_stack(parts), names)
        return Expression(values, scales, joint_digest(self.digests), summary)

    def _summarise(self, file: _File, names: Iterator[str]) -> FileSummary:
        content = file.content
        return FileSummary(
            name=file.name,
            digest=self.digests[file.source],
            layout=content.layout,
            samples=tuple(islice(names, len(content.names))),
            scales=content.scales,
            id_type=content.id_type,
            matched=content.matched,
            genes=len(content.genes),
            dropped=content.dropped,
        )


def _stack(parts: list[Samples]) -> tuple[np.ndarray, np.ndarray]:
    """All samples over all genes; a gene that a file lacks is not measured in its samples."""
    if len(parts) == 1:
        return parts[0].values, parts[0].genes
    genes = reduce(np.union1d, (part.genes for part in parts))
    starts = np.cumsum([0, *(len(part.names) for part in parts)])
    limits.check_shape(len(genes), int(starts[-1]))
    values = np.full((starts[-1], len(genes)), np.nan, np.float32)
    for start, part in zip(starts, parts, strict=False):
        values[start : start + len(part.names), np.searchsorted(genes, part.genes)] = part.values
    return values, genes


def _frame(by_sample: np.ndarray, genes: ArrayLike, names: list[str]) -> pd.DataFrame:
    """Genes × samples without a copy, so that each sample's values lie together in memory."""
    index, columns = pd.Index(genes, name="entrez"), pd.Index(names, name="sample", dtype=object)
    return pd.DataFrame(by_sample.T, index=index, columns=columns, copy=False)
