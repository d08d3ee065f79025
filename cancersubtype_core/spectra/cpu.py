"""Enrichment scores on the CPU, with one gene set in each lane of a vector.

Sets of like size share a tile, one set per column. For each sample a tile is filled with its
genes' ranks and every column is sorted at once by a sorting network, which has no branches. The
running sum turns only at a hit, so one walk down the tile finds its extremes.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

LANES = 32  # 16-bit ranks in a 512-bit vector; LLVM splits it on narrower processors
CHUNK = 4  # samples per task: enough to hide Python's overhead, few enough to share out evenly
# The score is the lowest point unless the highest is further from zero by more than rounding.
TIE = 1e-9


class CpuScorer:
    """Scores sets given as `columns[offsets[i]:offsets[i + 1]]` of the fold changes."""

    def __init__(self, offsets: np.ndarray, columns: np.ndarray, gene_count: int) -> None:
        sizes = np.diff(offsets)
        self._sets = np.argsort(-sizes, kind="stable")
        self._starts = np.insert(np.cumsum(sizes[self._sets[::LANES]]), 0, 0)
        # Short columns are padded with one more gene, which is never measured.
        self._tiles = np.full((self._starts[-1], LANES), gene_count, _rank_type(gene_count))
        _fill_tiles(self._tiles, self._starts, self._sets, offsets, columns)

    def __call__(self, fold_changes: np.ndarray, threads: int) -> np.ndarray:
        scores = np.empty((len(fold_changes), len(self._sets)), np.float32)

        def score(first: int) -> None:
            chunk = slice(first, first + CHUNK)
            values = np.ascontiguousarray(fold_changes[chunk], np.float32)
            _score(values, ranking(values), self._tiles, self._starts, self._sets, scores[chunk])

        # Numba's own parallel layer aborts when two threads call it, as two visitors would.
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(score, range(0, len(scores), CHUNK)))
        return scores


def ranking(values: np.ndarray) -> np.ndarray:
    """Each row's columns from its highest float32 value down: ties in column order, NaN last.

    Sorting value and column as one integer is many times faster than a stable argsort.
    """
    bits = (0 - values).view(np.int32)
    ordered = np.where(np.isnan(values), 0x7FFFFFFF, bits ^ (bits >> 31 & 0x7FFFFFFF))
    keys = ordered.astype(np.int64) << 32 | np.arange(values.shape[-1])
    keys.sort()
    return keys.astype(np.uint32)


def _rank_type(gene_count: int) -> type:
    return np.uint16 if gene_count < 2**16 else np.uint32


@numba.njit(nogil=True, cache=True)
def _fill_tiles(
    tiles: np.ndarray, starts: np.ndarray, sets: np.ndarray, offsets: np.ndarray, columns: Any
) -> None:
    for place, index in enumerate(sets):
        for row in range(offsets[index + 1] - offsets[index]):
            tiles[starts[place // LANES] + row, place % LANES] = columns[offsets[index] + row]


@intrinsic
def _order_rows(_: Any, tile: Any, upper: Any, lower: Any) -> Any:
    """Put each lane's smaller value in row `upper` and its larger in row `lower`.

    The compiler cannot tell that two rows do not overlap, so this is written as vectors.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        row = ir.VectorType(ir.IntType(tile.dtype.bitwidth), LANES)
        data = context.make_array(tile)(context, builder, arguments[0]).data
        rows = builder.bitcast(data, row.as_pointer())
        places = [builder.gep(rows, [index]) for index in arguments[1:]]
        a, b = (builder.load(place, align=2) for place in places)
        in_order = builder.icmp_unsigned("<", a, b)
        builder.store(builder.select(in_order, a, b), places[0], align=2)
        builder.store(builder.select(in_order, b, a), places[1], align=2)

    return numba.void(tile, upper, lower), generate


@numba.njit(nogil=True, cache=True)
def _sort_lanes(tile: np.ndarray, rows: int) -> None:
    """Batcher's merge exchange (Knuth, The Art of Computer Programming, algorithm 5.2.2M)."""
    top = 1
    while 2 * top < rows:
        top *= 2
    p = top
    while p:
        q, r, d = top, 0, p
        while d:
            i = r
            while i < rows - d:
                _order_rows(tile, i, i + d)
                i += 1 + ((i + 1) & p ^ r)  # the next i with i & p == r
            q, r, d = q // 2, p, q - p
        p //= 2


@numba.njit(nogil=True, cache=True, error_model="numpy", fastmath={"nnan", "nsz"})
def _walk(tile: np.ndarray, rows: int, weights: np.ndarray, measured: int, hit: Any, state: Any):
    total, step, gained, missed, high, low = (
        state[0],
        state[1],
        state[2],
        state[3],
        state[4],
        state[5],
    )
    state[:] = 0
    for row in range(rows):
        for lane in range(LANES):
            hit[row, lane] = weights[tile[row, lane]]
    for row in range(rows):
        for lane in range(LANES):
            total[lane] += hit[row, lane]
            step[lane] += tile[row, lane] < measured
    for lane in range(LANES):
        total[lane] = 1 / total[lane] if total[lane] else 0
        step[lane] = 1 / max(measured - step[lane], 1) if total[lane] else 0
    for row in range(rows):
        for lane in range(LANES):
            missed[lane] = max(missed[lane], (np.int32(tile[row, lane]) - row) * step[lane])
            low[lane] = min(low[lane], gained[lane] - missed[lane])
            gained[lane] += hit[row, lane] * total[lane]
            high[lane] = max(high[lane], gained[lane] - missed[lane])
    for lane in range(LANES):
        total[lane] = high[lane] if high[lane] + low[lane] > TIE else low[lane]


@numba.njit(nogil=True, cache=True)
def _score(values: Any, order: Any, tiles: Any, starts: Any, sets: Any, scores: Any) -> None:
    genes = values.shape[1]
    ranks, weights = np.empty(genes + 1, tiles.dtype), np.empty(genes + 1, np.float32)
    longest = starts[1] if len(sets) else 0
    tile, hit = np.empty((longest, LANES), tiles.dtype), np.empty((longest, LANES), np.float32)
    state = np.empty((6, LANES))
    for sample in range(len(values)):
        measured = genes - np.isnan(values[sample]).sum()
        ranks[:], weights[measured] = measured, 0
        for rank in range(measured):
            ranks[order[sample, rank]] = rank
            weights[rank] = abs(values[sample, order[sample, rank]])
        for index in range(len(starts) - 1):
            members = tiles[starts[index] : starts[index + 1]]
            for row in range(len(members)):
                for lane in range(LANES):
                    tile[row, lane] = ranks[members[row, lane]]
            _sort_lanes(tile, len(members))
            _walk(tile, len(members), weights, measured, hit, state)
            for lane, place in enumerate(sets[index * LANES : (index + 1) * LANES]):
                scores[sample, place] = state[0, lane]
