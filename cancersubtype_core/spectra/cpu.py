"""Enrichment scores on the CPU: a tile's row is a vector, and a branch-free network sorts it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
import numpy as np

from cancersubtype_core.spectra.lanes import double, load, lookup, network, spread, store
from cancersubtype_core.spectra.tiles import BLOCK, LANES, TIE, Tiles

CHUNK = 8  # samples per task: enough to hide Python's overhead, few enough to share out evenly
_CACHE_LINE = 64
_MAGNITUDE = 0x7FFFFFFF  # a float32's bits without its sign


def score(tiles: Tiles, fold_changes: np.ndarray, threads: int) -> np.ndarray:
    """Float32 samples × genes → samples × sets."""
    scores = np.empty((len(fold_changes), len(tiles.sets)), np.float32)

    def run(first: int) -> None:
        chunk = slice(first, first + CHUNK)
        values = np.ascontiguousarray(fold_changes[chunk]).take(tiles.by_id, axis=1)
        _score(values, ranking(values), tiles.members, tiles.starts, tiles.sets, scores[chunk])

    # Numba's own parallel layer aborts when two threads call it, as two visitors would.
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(run, range(0, len(scores), CHUNK)))
    return scores


def ranking(values: np.ndarray) -> np.ndarray:
    """Each row's columns from its highest float32 value down: ties in column order, NaN last.

    Sorting value and column as one integer is many times faster than a stable argsort.
    """
    bits = (0 - values).view(np.int32)  # unlike -values, this makes one zero of 0.0 and -0.0
    ordered = np.where(np.isnan(values), _MAGNITUDE, bits ^ (bits >> 31 & _MAGNITUDE))
    keys = ordered.astype(np.int64) << 32 | np.arange(values.shape[-1])
    keys.sort()
    return keys.astype(np.uint32)


def _kernel(function: Callable) -> Any:
    try:
        return numba.njit(function, nogil=True, cache=True)
    except RuntimeError:  # neither the install nor the home folder can be written to
        return numba.njit(function, nogil=True)


def _merging_pairs(rows: range) -> list[tuple[int, int]]:
    """Batcher's odd-even merge of two sorted halves."""
    if len(rows) == 2:
        return [(rows[0], rows[1])]
    neighbours = zip(rows[1:-1:2], rows[2::2], strict=True)
    return [*_merging_pairs(rows[::2]), *_merging_pairs(rows[1::2]), *neighbours]


def _sorting_pairs(rows: range) -> list[tuple[int, int]]:
    half = len(rows) // 2
    if not half:
        return []
    return _sorting_pairs(rows[:half]) + _sorting_pairs(rows[half:]) + _merging_pairs(rows)


_sort_block = network(_sorting_pairs(range(BLOCK)), BLOCK)
_merge_blocks = network(_merging_pairs(range(2 * BLOCK)), BLOCK)


@_kernel
def _sorted_ranks(members: np.ndarray, ranks: np.ndarray, tile: np.ndarray) -> None:
    """Sort each block, then merge pairs of blocks in the order of Batcher's merge exchange
    (Knuth, The Art of Computer Programming, algorithm 5.2.2M, whose letters these are)."""
    for first in range(0, len(members), BLOCK):
        for row in range(first, first + BLOCK):
            store(tile, row, lookup(ranks, members, row))
        _sort_block(tile, (first,))
    top = BLOCK
    while 2 * top < len(members):
        top *= 2
    p = top
    while p >= BLOCK:
        q, r, d = top, 0, p
        while d:
            i = r
            while i + d < len(members):
                _merge_blocks(tile, (i, i + d))
                i += BLOCK + ((i + BLOCK) & p ^ r)  # the next block with i & p == r
            q, r, d = q // 2, p, q - p
        p //= 2


@_kernel
def _walk(
    tile: np.ndarray, weights: np.ndarray, unmeasured: int, hits: np.ndarray, extremes: np.ndarray
) -> None:
    """The highest and lowest running sum of each lane, before division by its total weight."""
    end = spread(unmeasured)
    total, count = spread(0.0), end - end
    for row in range(len(tile)):
        weight = lookup(weights, tile, row)
        store(hits, row, weight)
        total, count = total + double(weight), count + (load(tile, row) < end)
    miss = total / max(double(end - count), spread(1.0))
    gained = high = low = spread(0.0)
    count = end - end
    for row in range(len(tile)):
        rank = load(tile, row)
        lost = double(rank - count) * miss
        low = min(low, gained - lost)
        gained, count = gained + double(load(hits, row)), count + (rank < end)
        high = max(high, gained - lost)
    store(extremes, 0, high)
    store(extremes, 1, low)
    store(extremes, 2, total)


@_kernel
def _aligned_rows(count: int, like: np.ndarray) -> np.ndarray:
    """Rows that start on a cache line, so that no vector straddles two."""
    cells = np.empty(count * LANES + _CACHE_LINE, like.dtype)
    first = -np.int64(cells.ctypes.data) % _CACHE_LINE // like.itemsize
    return cells[first : first + count * LANES].reshape(count, LANES)


@_kernel
def _score(
    values: np.ndarray,
    order: np.ndarray,
    tiles: np.ndarray,
    starts: np.ndarray,
    sets: np.ndarray,
    scores: np.ndarray,
) -> None:
    genes = values.shape[1]
    ranks, weights = np.empty(genes + 1, tiles.dtype), np.empty(genes + 1, np.float32)
    tallest = starts[1] if len(sets) else 0
    tile, hits = _aligned_rows(tallest, ranks), _aligned_rows(tallest, weights)
    extremes = np.empty((3, LANES))
    for sample in range(len(values)):
        # Unmeasured genes share the rank after the last measured one, and have no weight.
        measured = 0
        for gene in order[sample]:
            weights[measured] = abs(values[sample, gene])
            ranks[gene] = measured
            measured += not np.isnan(values[sample, gene])
        ranks[genes], weights[measured] = measured, 0
        for index in range(len(starts) - 1):
            members = tiles[starts[index] : starts[index + 1]]
            _sorted_ranks(members, ranks, tile)
            _walk(tile[: len(members)], weights, ranks[genes], hits, extremes)
            for lane, place in enumerate(sets[index * LANES : (index + 1) * LANES]):
                high, low, total = extremes[0, lane], extremes[1, lane], extremes[2, lane]
                furthest = high if high + low > TIE * total else low
                scores[sample, place] = furthest / total if total else 0
