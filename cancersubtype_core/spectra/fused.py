"""The CPU's algorithm as one Triton kernel: a warp takes a tile, and each thread one of its sets.

A thread sorts its own lane in its own registers, so threads never exchange anything. The barriers
keep the result right should Triton share out the work in another way.
"""

import triton
import triton.language as tl
from torch import Tensor

from cancersubtype_core.spectra import tiles

WARPS_PER_SAMPLE = 256  # more would take more memory and gain under 3%
LANES, BLOCK, TIE = tl.constexpr(tiles.LANES), tl.constexpr(tiles.BLOCK), tl.constexpr(tiles.TIE)


def walk_tiles(ranks: Tensor, weights: Tensor, members: Tensor, starts: Tensor) -> Tensor:
    """Samples × the lanes of all tiles."""
    (samples, genes), count = ranks.shape, len(starts) - 1
    warps = min(WARPS_PER_SAMPLE, count)
    if genes <= 2**15:  # halves the traffic to memory
        ranks = ranks.short()
    # Warp w takes the tiles w, w + warps, …, and works in a space as tall as the first of them.
    space = ranks.new_empty((samples, int(starts[warps]), tiles.LANES))
    scores = weights.new_empty((samples, count * tiles.LANES))
    _score[warps, samples](
        ranks, weights, members, starts, space, scores, genes, count, num_warps=1
    )
    return scores


# Told that rows are aligned, Triton would give a thread several lanes and share out the rows.
@triton.jit(do_not_specialize=["members", "space", "genes", "count"])
def _score(
    ranks: tl.tensor,
    weights: tl.tensor,
    members: tl.tensor,
    starts: tl.tensor,
    space: tl.tensor,
    scores: tl.tensor,
    genes: tl.tensor,
    count: tl.tensor,
) -> None:
    warp, warps, sample = tl.program_id(0), tl.num_programs(0), tl.program_id(1).to(tl.int64)
    lane = tl.arange(0, LANES)
    ranks += sample * genes
    weights += sample * genes
    tile = space + (sample * tl.load(starts + warps) + tl.load(starts + warp)) * LANES + lane
    measured = tl.load(ranks + genes - 1).to(tl.int32)
    for index in range(warp, count, warps):
        first = tl.load(starts + index)
        height = tl.load(starts + index + 1) - first
        _sort_ranks(members + first * LANES + lane, ranks, tile, height)
        score = _walk(tile, height, weights, measured)
        tl.store(scores + (sample * count + index) * LANES + lane, score)


@triton.jit
def _sort_ranks(members: tl.tensor, ranks: tl.tensor, tile: tl.tensor, height: tl.tensor) -> None:
    """Sort each block, then merge pairs of blocks in the order that `cpu` does."""
    for first in range(0, height, BLOCK):
        cells = (first + tl.arange(0, BLOCK))[None, :] * LANES
        block = tl.load(ranks + tl.load(members[:, None] + cells))
        tl.store(tile[:, None] + cells, tl.sort(block.to(tl.int32)))
    tl.debug_barrier()
    row = tl.arange(0, 2 * BLOCK)[None, :]
    top = tl.full((), BLOCK, tl.int32)
    while 2 * top < height:
        top *= 2
    p = top
    while p >= BLOCK:
        q, r, d = top, 0 * p, p
        while d > 0:
            i = r
            while i + d < height:
                # With the second block read backwards, the two are one bitonic sequence.
                rising = i + tl.where(row < BLOCK, row, d + row - BLOCK)
                falling = i + tl.where(row < BLOCK, row, d + 2 * BLOCK - 1 - row)
                pair = tl.load(tile[:, None] + falling * LANES).to(tl.int32)
                tl.store(tile[:, None] + rising * LANES, tl.bitonic_merge(pair))
                tl.debug_barrier()
                i += BLOCK + ((i + BLOCK) & p ^ r)
            q, r, d = q // 2, p, q - p
        p //= 2


@triton.jit
def _walk(tile: tl.tensor, height: tl.tensor, weights: tl.tensor, measured: tl.tensor) -> tl.tensor:
    total, count = tl.zeros([LANES], tl.float64), tl.zeros([LANES], tl.int32)
    for first in range(0, height, BLOCK):
        for row in tl.static_range(BLOCK):
            rank = tl.load(tile + (first + row) * LANES).to(tl.int32)
            total += tl.load(weights + rank).to(tl.float64)
            count += (rank < measured).to(tl.int32)
    miss = total / tl.maximum(measured - count, 1)
    gained = tl.zeros([LANES], tl.float64)
    high, low = gained, gained
    for first in range(0, height, BLOCK):
        for row in tl.static_range(BLOCK):
            rank = tl.load(tile + (first + row) * LANES).to(tl.int32)
            lost = (rank - tl.minimum(first + row, count)) * miss
            low = tl.minimum(low, gained - lost)
            gained += tl.load(weights + rank).to(tl.float64)
            high = tl.maximum(high, gained - lost)
    return tl.where(total > 0, tl.where(high + low > TIE * total, high, low) / total, 0)
