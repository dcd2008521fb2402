"""Reads a recipe from each line, and answers with the seconds that a grid of its heights takes."""

import sys
import time

from landform import World

SIDE: int = 2048

for recipe in sys.stdin:
    world: World = World.from_ron(recipe)
    start: float = time.perf_counter()
    world.heights((0, 0), 1, (SIDE, SIDE))
    print(time.perf_counter() - start, flush=True)
