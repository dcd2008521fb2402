"""Erodes with fastscapelib, until it has cut as much on average as Landform did.

Each line of input names a folder with the heights before and after, and is answered in seconds.
"""

import sys
import time
from pathlib import Path

import fastscapelib as fs
import numpy as np

SIDE = 1024
CELL = 24.0
YEARS_PER_STEP = 2e4


def erode(folder: Path) -> float:
    heights, ours = (
        np.fromfile(folder / name, "<f4").reshape(SIDE, SIDE).astype(float)
        for name in ("before", "after")
    )
    start = time.perf_counter()
    grid = fs.RasterGrid([SIDE, SIDE], [CELL, CELL], fs.NodeStatus.FIXED_VALUE)
    graph = fs.FlowGraph(grid, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])
    eroder = fs.SPLEroder(graph, 2e-5, 0.5, 1.0, 1e-5)
    while heights.mean() > ours.mean():
        graph.update_routes(heights)
        heights = heights - eroder.erode(heights, graph.accumulate(1.0), YEARS_PER_STEP)
    return time.perf_counter() - start


for line in sys.stdin:
    print(erode(Path(line.strip())), flush=True)
